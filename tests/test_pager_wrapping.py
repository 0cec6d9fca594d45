"""Where the pager breaks a line that is wider than its pane."""

import random
import re

from support import pilot

from hlview.render.layout import wrapped_between_words

page = pilot.page


def test_a_long_name_moves_whole_to_the_next_row(page, write):
    name = "threads_in_one_physical_warp"
    session = page(write("a.cu", f"    int lanes = 2 * {name}();\n"), size=(45, 6))
    assert [line.rstrip() for line in session.lines[:2]] == ["  1      int lanes = 2 *", f"         {name}();"]


def test_only_a_name_that_no_row_can_hold_is_cut():
    generator = random.Random(1)
    for _ in range(2000):
        width = generator.randint(10, 80)
        names = ("n" * generator.randint(1, 60) for _ in range(6))
        line = " " * generator.randrange(width // 2) + "".join(name + generator.choice(" (,.*+") for name in names)
        starts, indent = wrapped_between_words(line, width)
        lengths = [end - start for start, end in zip(starts, [*starts[1:], len(line)], strict=True)]
        assert min(lengths) > 0 and lengths[0] <= width and max(lengths[1:], default=0) <= width - indent
        for name in re.finditer("n+", line):
            is_cut = any(name.start() < start < name.end() for start in starts)
            assert not is_cut or len(name[0]) > width - indent, (line, width)
