"""Folds, pinned context and the map of lines, through Textual's pilot."""

import argparse
import ast
import random
from pathlib import Path

import pytest
from rich.cells import cell_len
from support import pilot

from hlview.render import layout
from hlview.syntax.languages.registry import language_named
from hlview.tui.model.indentation import indented_regions
from hlview.tui.model.line_map import LineMap
from hlview.tui.model.lines import Lines
from hlview.tui.model.text import Findings, Text

page = pilot.page

BODY = "".join(f"      sum += p[{number}];\n" for number in range(60))
SOURCE = f"""\
#ifndef GUARD
#define GUARD
/* A comment
   of three
   lines. */
template <int N>
__global__ void first(float* p) {{
  if (N) {{
    __syncthreads();
    __syncthreads();
  }} else {{
    hidden = 1;
  }}
#if 0
  dead();
  dead();
#elif N > 2
  for (int i = 0; i < N; ++i) {{
    {{
{BODY}    }}
  }}
#else
  other();
#endif
}}
__device__ int second() {{
  return 2;
}}
#endif
"""


def test_a_fold_shows_its_first_line_its_length_and_its_barriers(page, write):
    session = page(write("a.cu", SOURCE)).keys("{")
    assert session.numbers == [1, 2, 3, 4, 5, 6, 7, 86, 89]
    assert session.lines[6] == "  7▸ __global__ void first(float* p) { ⋯ 78 lines, 2 barriers"
    assert session.keys("}").numbers[:9] == list(range(1, 10))


def test_blocks_branches_and_comments_fold_by_key_and_by_click(page, write):
    session = page(write("a.cu", SOURCE), context=False)
    assert session.click(20, 8).keys("Z").numbers[7:10] == [8, 11, 12]  # The line with `else` stays.
    assert session.click(1, 2).numbers[:4] == [1, 2, 3, 6]
    assert session.click(22, 2).numbers[:4] == [1, 2, 3, 4]
    assert 18 not in session.keys("17gZ").numbers
    assert 18 in session.keys("Z").numbers
    assert session.keys("30g3Z").cursor == 17
    assert "nothing to fold" in page("n.cu").keys("Z").status


def test_a_narrow_fold_keeps_the_functions_name(page, write):
    assert "first ⋯ 78 lines" in page(write("a.cu", SOURCE), size=(40, 12)).keys("{").text


def test_search_and_jumps_open_folds_and_copying_gives_all(page, write):
    session = page(write("a.cu", SOURCE)).keys("{")
    assert "hidden = 1" not in session.keys("/hidden", "<escape>").text
    assert session.keys("/hidden", "<enter>").cursor == 12
    assert session.keys("{87g").cursor == 87
    assert session.keys("{y").app.clipboard == "__device__ int second() {\n  return 2;\n}\n"
    assert session.keys("gVGy").app.clipboard == SOURCE
    assert session.keys("&hidden", "<enter>").numbers == [12]


def test_dead_branches_fold_and_follow_the_flags(page, write):
    session = page(write("a.cu", SOURCE), hide_inactive=True)
    assert session.lines[13:15] == [" 14▸ #if 0 ⋯ 2 lines", " 17  #elif N > 2"]
    assert "dead();" in session.keys("I").text
    assert page("a.cu:15", hide_inactive=True).cursor == 15
    session = page("reduce.cu", arch="sm_70").keys("I")
    assert "__reduce_add_sync" not in session.text
    session.keys("Asm_90", "<enter>")
    assert "__reduce_add_sync" in session.text and "⋯" not in session.text


def test_folds_are_each_panes_own_and_go_with_a_reload(page, write):
    session = page(write("a.cu", SOURCE), size=(160, 24)).keys("s{")
    assert session.text.count("⋯") == 2
    assert "⋯" not in session.keys("R").text


def test_enclosing_headers_are_pinned(page, write):
    session = page(write("a.cu", SOURCE)).keys("40g")
    assert (session.numbers[:4], session.cursor) == ([7, 17, 18, 40], 40)
    assert [line.split()[0] for line in session.lines[:4]] == ["7↑", "17↑", "18↑", "40"]
    assert page("a.cu", size=(80, 50)).keys("30g").numbers[:4] == [7, 17, 18, 30]
    assert page(write("b.cu", SOURCE + "\n" * 50)).keys("83g").numbers[:4] == [7, 14, 82, 83]
    assert session.keys("P").numbers[0] == 40
    assert session.keys("P").click(10, 0).cursor == 7
    assert page("a.cu", context=False).keys("40g").top == 40


def test_a_function_that_is_all_but_over_is_not_pinned(page, write):
    session = page(write("a.cu", SOURCE + "\n" * 50))
    assert session.keys("o", "second", "<enter>").numbers[:4] == [84, 85, 86, 87]


ADDING = "            x += 1\n" * 40
PYTHON = f'''\
import triton


@triton.jit
def add_kernel(
    x,
):
    """Adds.

Twice.
    """
    for i in range(4):
        if i:
{ADDING}
# A comment at the margin.
            tl.debug_barrier()
        else:
            x -= 1

    # What follows.
    return x
'''


@pytest.mark.parametrize("imports", ["import triton", "import os"])
def test_python_folds_and_is_pinned_by_its_indentation(page, write, imports):
    source = PYTHON if "triton" in imports else PYTHON.replace("triton", "os").replace("tl.debug", "os")
    session = page(write("a.py", source + "\n" * 50))
    assert session.keys("30g").numbers[:4] == [5, 12, 13, 30]
    assert "if i: ⋯ 43 lines" + ", 1 barrier" * ("triton" in imports) in session.keys("Z").text
    assert "range(4): ⋯ 46 lines" in session.keys("2Z").text
    assert '"""Adds. ⋯ 3 lines' in session.keys("8gZ").text
    assert session.keys("}g{").numbers[:6] == [1, 2, 3, 4, 5, 62]


def test_indented_regions_end_where_python_says():
    text = Path(argparse.__file__).read_text()
    painted = "".join(block.painted() for block in language_named("python").stream([text], {}))
    document = Text(text, Findings(painted, "python"))
    kinds = {ast.FunctionDef: "function", ast.ClassDef: "type", ast.For: "loop", ast.While: "loop"}
    nodes = [node for node in ast.walk(ast.parse(text)) if type(node) in kinds and not getattr(node, "orelse", None)]
    assert len(nodes) > 100
    for node in nodes:
        region = indented_regions(document, node.lineno - 1, len(document.text))[-1]
        after = [line for line in text.split("\n")[node.end_lineno : region.end] if line.strip()]
        assert (region.kind, region.start) == (kinds[type(node)], node.lineno)
        assert region.end >= node.end_lineno
        assert all(line.lstrip().startswith("#") for line in after)


def test_paging_skips_no_line_under_the_context(page, write):
    session = page(write("a.cu", SOURCE))
    for key in "fb":
        seen = set(session.numbers)
        for _ in range(4):
            seen |= set(session.keys(key).numbers)
        assert seen == set(range(1, 90))


def test_percent_steps_through_a_conditional(page, write):
    session = page(write("a.cu", SOURCE)).keys("14g")
    assert [session.keys("%").cursor for _ in range(4)] == [17, 82, 84, 14]


def test_the_map_of_lines_agrees_with_a_plain_list():
    chance = random.Random(1)
    for _ in range(2000):
        count = chance.randrange(30)
        pairs = [sorted(chance.sample(range(1, 40), 2)) for _ in range(6)]
        ranges, folds = pairs[: chance.randrange(3)], dict(pairs[3 : 3 + chance.randrange(4)])
        plain = [
            index
            for index in range(count)
            if (not ranges or any(first <= index + 1 <= last for first, last in ranges))
            and not any(first < index <= last for first, last in folds.items())
        ]
        for shown in LineMap.of_ranges(count, ranges, folds), LineMap.of_lines(plain):
            assert list(shown) == plain
            assert all(shown.place_of(index) == sum(each < index for each in plain) for index in range(45))
            assert all(list(shown.onwards_from(index)) == plain[shown.place_of(index) :] for index in range(45))


def test_a_stretch_of_lines_across_chunks():
    lines = Lines()
    for chunk in "a\nb\n", "\n", "c\nd\n", "e":
        lines.append(chunk)
    plain = ["a", "b", "", "c", "d", "e"]
    assert all(lines.between(first, stop) == "\n".join(plain[first:stop]) for first in range(7) for stop in range(8))
    assert all(lines[index] == plain[index] for index in random.Random(1).choices(range(6), k=50))


def test_rich_agrees_on_widths():
    generator = random.Random(1)
    codes = [*range(0x20, 0x7F), *range(0xA0, 0x3100), 0x8BA1, *range(0x1F600, 0x1F650), *[0x200D, 0xFE0F] * 500]
    for _ in range(2000):
        text = "".join(map(chr, generator.choices(codes, k=4)))
        assert layout.width_of(text) == cell_len(text), ascii(text)


def test_rich_agrees_on_what_is_narrow():
    narrow = [each for each in map(chr, range(0x3000)) if each.isprintable() and layout.is_narrow(each)]
    assert {"é", "·", "⋯", "│"} <= set(narrow)
    assert set(map(cell_len, narrow)) == {1}
