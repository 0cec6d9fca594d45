"""The first screen shows before Textual is imported, and Textual takes over without a blink or a shift."""

import os
import re

import pytest
from support import EXAMPLES
from support.terminal import ENTER_SCREEN

from hlview.structure.facts import FactReader, Facts
from hlview.syntax.languages.records import CUDA
from hlview.tui.model.context import pinned_lines
from hlview.tui.model.text import Findings, Text

KERNEL = (EXAMPLES / "reduce.cu").read_text()
# Holds the import of Textual back until the test lets it go on.
GATE = """\
import os, sys, time
def wait(event, details):
    while event == "import" and details[0] == "textual" and not os.path.exists("open"):
        time.sleep(0.01)
sys.addaudithook(wait)
"""
# A busy machine must not make the early screen overdue.
PATIENT = """\
def be_patient(event, details):
    if event == "subprocess.Popen":
        __import__("hlview.tui.opening", fromlist=["open_early"])._MOST_SECONDS = 20
sys.addaudithook(be_patient)
"""
FRAME = re.compile(rb"(?=\x1b\[1;1H)")


@pytest.fixture
def gated(terminal, write, folder):
    write("gate/sitecustomize.py", GATE)
    return lambda command, **options: terminal(command, PYTHONPATH=str(folder / "gate"), **options)


def cells(screen):
    """All but the status line, which goes on to count the lines of a long input."""
    rows = [screen.screen.buffer[y] for y in range(len(screen.lines) - 1)]
    return [[row[x] if row[x].data != " " else row[x].bg for x in range(screen.screen.columns)] for row in rows]


@pytest.mark.parametrize(
    ("command", "shows"),
    [
        ("hlview reduce.cu", "warp_sum"), ("hlview reduce.cu:40:9", "atomicAdd"), ("hlview +G reduce.cu", "main"),
        ("hlview +/atomicAdd reduce.cu", "atomicAdd"), ("cat reduce.cu | hlview", "warp_sum"),
        ("hlview -t light -S -p -H 30 reduce.cu", "__shared__"), ("NO_COLOR=1 hlview reduce.cu", "warp_sum"),
        ("hlview long.cu", "warp_sum"), ("hlview long.cu:11001", "#elif"), ("hlview a.diff", "warp_total"),
        ("hlview unrolled.cu:9000", "unrolled"), ("hlview +G long.cu", "main"),
        ("hlview long.cu:11035", "__shared__"), ("hlview -r 30: reduce.cu", "main"),
        ("hlview --style=changes reduce.cu", "warp_sum"),
    ],
)  # fmt: skip
def test_textual_takes_over_unseen(gated, write, shell, command, shows):
    write("long.cu", "#ifdef FAST\n#elif defined(A) && \\\n  defined(B)\n" + KERNEL * 400 + "#endif\n")
    write("other.cu", KERNEL.replace("warp_sum", "warp_total").replace("float", "double"))
    steps = "    if (p[0]) {\n      p[1] += 2;\n    }\n" * 2000
    write("unrolled.cu", f"__global__ void unrolled(int* p) {{\n{steps}  for (;;) {{\n{steps}  }}\n}}\n")
    shell("diff -u reduce.cu other.cu > a.diff")
    screen = gated(command, HLVIEW_THEME="dark").until(shows)
    screen.until(lambda _: re.search(r"\d/\d", screen.lines[-1]))
    first, status, drawn = cells(screen), screen.lines[-1], len(screen.output)
    write("open", "")
    screen.until(lambda _: len(screen.output) > drawn + 2000 and "%" in screen.lines[-1])
    assert cells(screen) == first
    assert "+ " in status or screen.lines[-1][-24:] == status[-24:]
    # Each of Textual's frames so far has the text too, so none was blank.
    assert b"\x1b[2J" not in screen.output and screen.output.count(b"\x1b[?1049h") == 1
    assert all(shows.encode() in frame for frame in FRAME.split(screen.output[drawn:]) if len(frame) > 2000)


@pytest.mark.parametrize(
    ("command", "shows", "size"),
    [
        ("hlview blur.cl reduce.cu", "(1/2)", (80, 24)), ("hlview .", "enter opens", (80, 24)),
        ("hlview -i -k main reduce.cu", "host main", (80, 24)), ("hlview -i --only sync reduce.cu", "&sync", (80, 24)),
        ("hlview --hide-inactive dead.cu", "⋯ 2 lines", (80, 24)), ("hlview reduce.cu:30 blur.cl:5", "━", (80, 24)),
        ("diff -u reduce.cu other.cu | hlview -i --side-by-side", "┬", (161, 50)),
        ("grep -Hn float reduce.cu | hlview -i", "━", (80, 25)), ("hlview -i errors.log", "┬", (160, 50)),
    ],
)  # fmt: skip
def test_the_pagers_own_screen_is_drawn_early_too(gated, write, command, shows, size):
    write("gate/sitecustomize.py", GATE + PATIENT)
    write("dead.cu", "#if 0\nint a;\nint b;\n#endif\n" + KERNEL)
    write("other.cu", KERNEL.replace("float", "double"))
    write("errors.log", "reduce.cu(30): error: no\nreduce.cu(40): error: nor this\n")
    screen = gated(command, size=size, HLVIEW_THEME="dark").until(shows).until(lambda each: each.lines[-1])
    first, status, drawn = cells(screen), screen.lines[-1], len(screen.output)
    write("open", "")
    screen.until(lambda _: len(screen.output) > drawn + 2000 and screen.lines[-1] == status)
    assert cells(screen) == first


@pytest.mark.parametrize(("keys", "more"), [("q", ""), ("jj\x1b[Bq", ""), ("\x03", ""), ("q", "blur.cl")])
def test_quitting_does_not_wait_for_textual(gated, write, keys, more):
    write("gate/sitecustomize.py", GATE + PATIENT * bool(more))
    screen = gated(f"hlview reduce.cu {more}").until("CUDA").send(keys)
    assert (screen.exit_status(), screen.is_as_found(), os.path.exists("open")) == (0, True, False)


def test_keys_typed_meanwhile_are_kept_in_order(gated, write):
    screen = gated("hlview reduce.cu").until("CUDA").send("/q|lane_id\r").send("n")
    write("open", "")
    screen.until("match 2/")


@pytest.mark.parametrize("arguments", ["reduce.cu", "reduce.cu:30 blur.cl:5"])
def test_a_window_that_is_dragged_while_textual_starts(terminal, arguments):
    screen = terminal(f"exec hlview {arguments}")
    while ENTER_SCREEN not in screen.output:
        screen.read(1)
    for step in range(400):
        screen.resize(60 + step % 40, 24)
        screen.read(0.002)
    screen.resize(110, 30)
    screen.until(lambda _: len(screen.lines[29]) > 100)
    assert (screen.send("q").exit_status(), screen.is_as_found()) == (0, True)


def test_nothing_is_pinned_ahead_of_the_scan():
    document = Text(KERNEL * 2)
    read = "".join(KERNEL.splitlines(keepends=True)[:34])
    block, facts = CUDA.scanner({}).scan(read), Facts()
    facts.take(FactReader().add(block))
    document.scan = Findings(block.painted(), facts=facts)
    document.scan.is_done = False
    assert pinned_lines(document, 33, 40)
    assert not pinned_lines(document, 60, 40)
