"""bat's options, and the command lines of fzf, ranger and less."""

from pathlib import Path

import pytest
from support import needs


@pytest.mark.parametrize(
    "line",
    [
        "--color=always --style=numbers --line-range=:500 blur.cl",
        "--style=numbers --color=always --pager=never --highlight-line=0 -- blur.cl",
        "--color=always --style=plain -- blur.cl",
        "blur.cl -pp -f -S --tabs 0",
    ],
)
def test_lines_from_other_peoples_scripts(hlview, line):
    result = hlview(*line.split())
    assert (result.status, result.err, "\x1b[" in result.out) == (0, "", True)
    gutter = 8 * ("numbers" in line)
    assert [row[gutter:] for row in result.plain.splitlines()] == Path("blur.cl").read_text().splitlines()


@pytest.mark.parametrize(
    ("ranges", "shown"),
    [("2:3", "23"), (":2", "12"), ("8:", "89"), ("4:+2", "456"), ("5", "5"), ("7:8 2 1:2", "1278"), ("20:", "")],
)
def test_ranges(hlview, ranges, shown):
    options = [f"-r{each}" for each in ranges.split()]
    assert hlview(*options, stdin="".join(f"{n}\n" for n in range(1, 10))).plain.split() == list(shown)


def test_a_range_is_coloured_as_in_the_whole_file(hlview, write):
    write("a.cu", "/*\nint x;\n*/ k\n<<<1, 1>>>();\n")
    assert hlview("-r", "2:3", "a.cu").out.splitlines() == hlview("a.cu").out.splitlines()[1:3]


def test_reading_stops_at_the_end_of_the_range(shell):
    assert shell("yes 'int x;' | hlview -r :2").plain == "int x;\n" * 2


def test_a_highlighted_line_is_padded(hlview):
    lines = hlview("-H2", "--terminal-width=30", "-r:3", "blur.cl")
    assert ["48;5;" in line for line in lines.out.splitlines()] == [False, True, False]
    assert lines.plain.splitlines()[1] == "#define RADIUS 4".ljust(30)


def test_tabs_and_wrapping(hlview):
    assert hlview("--tabs=4", stdin="a\tb核\tc\n").plain == "a   b核 c\n"
    wrapped = hlview("-n", "--wrap=character", "--terminal-width=12", stdin="abcdef\n核核核\n").plain
    assert wrapped == "     1  abcd\n        ef\n     2  核核\n        核\n"


def test_headers(hlview):
    assert hlview("--style=header", "-r1", "blur.cl", "reduce.cu").plain.splitlines()[::3] == ["blur.cl", "reduce.cu"]


def test_the_less_filter_is_silent_without_colours(hlview, write):
    assert hlview("--lessopen", "blur.cl").out == hlview("blur.cl").out
    for name in (write("notes.txt", "hello\n"), write("a.cu", b"\0\0"), "gone.cu", "."):
        result = hlview("--lessopen", name)
        assert (result.status, result.out, result.err) == (1, "", "")


@needs("less")
@pytest.mark.parametrize(
    "command", ["LESSOPEN='|hlview --lessopen -- %s' less -R reduce.cu", "hlview --pager less reduce.cu"]
)
def test_with_less(terminal, command):
    screen = terminal(command).until("__device__")
    assert screen.cell("__device__").fg != "default"
    assert screen.send("q").exit_status() == 0


def test_another_pager(terminal):
    screen = terminal("hlview reduce.cu", HLVIEW_PAGER="wc -l")
    assert (screen.exit_status(), screen.text.split()) == (0, ["55"])
    assert terminal("hlview --pager no-such-pager reduce.cu").until("cannot run the pager").exit_status() == 2
