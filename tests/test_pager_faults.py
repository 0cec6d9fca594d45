"""The pager in a real pseudo-terminal, when it is asked for too much or its surroundings fail."""

import os
import signal
from pathlib import Path

import pytest


@pytest.mark.parametrize("keys", ["999999999/a\r", "/a\r999999999n"])
def test_a_huge_count_can_be_stopped(terminal, keys):
    screen = terminal("hlview reduce.cu").send(keys)
    while screen.output.count(b"working") < 30:  # The screen never falls quiet meanwhile.
        assert screen.read(20)
    screen.send("\x03").until("stopped")
    assert screen.send("q").exit_status() == 0


@pytest.mark.parametrize("anew", ["int anew;\n" * 900, "int anew;\n" * 30], ids=["longer", "as long"])
def test_following_a_file_that_is_overwritten(terminal, write, anew):
    screen = terminal(["hlview", write("a.cu", "int olds;\n" * 30)]).send("F").until("following")
    with open("a.cu", "r+") as file:
        file.write(anew)
    screen.until("anew").send("\x03g").until(f" 1/{anew.count(';')} ")
    assert "olds" not in screen.text


@pytest.mark.skipif(not os.path.exists("/proc/self/task"), reason="finds the scanner through /proc")
def test_a_killed_scanner_is_reported(terminal):
    os.mkfifo("pipe")
    screen = terminal("exec hlview -i -l cuda < pipe")
    with open("pipe", "w", buffering=1) as pipe:
        pipe.write("int x;\n")
        screen.send("=").until("characters")
        for children in Path(f"/proc/{screen.process.pid}/task").glob("*/children"):
            for child in children.read_text().split():
                os.kill(int(child), signal.SIGKILL)
        screen.until("scanner was killed").send("=").until("characters").send("o").until("scanner was killed")
        assert screen.send("q").exit_status() == 1


def test_another_file_between_press_and_release(terminal, write):
    screen = terminal(["hlview", "reduce.cu", write("b.cu", "short;\n")]).until("CUDA")
    screen.send("\x1b[<0;40;15M:n\x1b[<32;44;16M\x1b[<0;44;16m").until("short;")
    assert screen.send("q").exit_status() == 0


def test_panes_folds_and_context(terminal):
    screen = terminal("hlview reduce.cu", size=(160, 16)).send("{s}33g")
    screen.until(lambda _: "⋯" in screen.text and "reduce(" in screen.lines[1][80:] and "│ 33" in screen.text)
    screen.send("\x1b[<0;20;3M\x1b[<0;20;3mc").until(lambda _: "│" not in screen.text and "⋯" not in screen.text)


def test_lists_show_the_chosen_entry_without_colour(terminal):
    screen = terminal("hlview reduce.cu", NO_COLOR="1").send("owarp").until("Outline warp")
    screen.until(lambda _: screen.cell("device warp_sum").reverse)


def test_a_search_reads_on_in_a_pipe_that_was_held_back(terminal):
    screen = terminal(
        "(yes 'a line of some length, of which there are many' | head -n 300000; echo the end) | hlview -l text"
    )
    screen.send("s/the end\r").until("300001  the end")


def test_an_error_too_long_for_the_status_line_shows_whole_and_takes_no_key(terminal, write):
    screen = terminal(["hlview", "-i", write("notes.txt", "one\ntwo\n")], size=(50, 12))
    screen.send("a").until("otherwise")
    assert screen.send("q").exit_status() == 0
