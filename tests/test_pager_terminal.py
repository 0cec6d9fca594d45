"""The pager in a real pseudo-terminal: when it opens, pipes, signals and what it leaves behind."""

import base64
import os
import re
from pathlib import Path

import pytest
from support import EXAMPLES
from support.terminal import ENTER_SCREEN


def test_what_fits_is_printed(terminal):
    screen = terminal("hlview blur.cl", size=(100, 40))
    assert (screen.exit_status(), ENTER_SCREEN in screen.output) == (0, False)
    assert screen.cell("barrier").fg != "default"


@pytest.mark.parametrize(
    ("command", "pages"),
    [
        ("hlview -P reduce.cu", False), ("hlview -pp reduce.cu", False), ("hlview -r :3 reduce.cu", False),
        ("hlview -k lane_id reduce.cu", False), ("cat reduce.cu | hlview -k lane_id", False),
        ("echo a | hlview", False),
        ("TERM=dumb hlview reduce.cu", False), ("hlview reduce.cu", True), ("echo a | hlview -i", True),
        ("hlview --paging=always -r1 blur.cl", True), ("hlview <(cat reduce.cu)", True),
        ("cat reduce.cu | hlview /dev/stdin", True), ("hlview reduce.cu 2>/dev/null", True),
        ("NO_COLOR=1 hlview reduce.cu", True),
    ],
)  # fmt: skip
def test_when_it_pages(terminal, command, pages):
    screen = terminal(["bash", "-c", command])
    if pages:
        screen.until(lambda _: re.search(r"(CUDA|OpenCL C|Plain text) · 1/", screen.text)).send("q")
    assert (screen.exit_status(), ENTER_SCREEN in screen.output) == (0, pages)
    assert screen.is_as_found()


def test_a_long_pipe_asks_for_the_background_once(terminal):
    screen = terminal("cat reduce.cu | hlview", background="f/f/f", SSH_TTY="slow").until("light")
    assert screen.output.count(b"\x1b]11;?") == 1


def test_a_missing_file_is_reported_and_the_others_paged(terminal):
    screen = terminal("hlview gone.cu reduce.cu").until("CUDA").send("q")
    assert (screen.exit_status(), screen.output.count(b"gone.cu: No such file")) == (1, 1)
    assert terminal("hlview -i gone.cu").exit_status() == 1


@pytest.mark.parametrize("keys", ["/main\r", "\x1b[200~quick\x1b[201~/\x1b[200~main\n\x1b[201~\r", "/x\x1b/main\r"])
def test_keys_typed_ahead_or_pasted(terminal, keys):
    terminal("hlview reduce.cu").send(keys).until("host main")


def test_colours_equal_the_printed_ones_after_a_jump(terminal, write):
    write("a.cu", "/*\n" + "int x;\n" * 30_000 + "*/\n" + (EXAMPLES / "reduce.cu").read_text())

    def colours(screen):
        rows = (screen.screen.buffer[y] for y in range(70) if screen.lines)
        return [(row[x].data, row[x].fg, row[x].bold) for row in rows for x in range(110) if row[x].data != " "]

    printed = terminal("hlview -t dark -r 29988: a.cu", size=(110, 72))
    assert printed.exit_status() == 0
    paged = terminal("hlview -t dark -p a.cu", size=(110, 71)).send("G")
    paged.until(lambda _: colours(paged) == colours(printed))


def test_a_pipe_shows_as_it_arrives(terminal):
    os.mkfifo("pipe")
    screen = terminal("hlview -i -l cuda < pipe")
    with open("pipe", "w", buffering=1) as pipe:
        pipe.write("__global__ void first() {\n")
        screen.until(lambda _: "first" in screen.text and screen.cell("first").bold)
        pipe.write("second();\n")
        screen.until("second")
        assert screen.send("q").exit_status() == 0


def test_an_endless_pipe_is_held_back(terminal):
    screen = terminal("yes 'int x; // a line of some length, of which there is no end' | hlview")
    count = int(re.search(r"1/(\d+)\+", screen.until(lambda _: re.search(r"1/\d{5}\+", screen.text)).text)[1])
    screen.send("o").until("nothing to outline").send("j").until(" 2/")
    assert count <= int(re.search(r"2/(\d+)\+", screen.text)[1]) < 100_000
    assert screen.send("G").until(lambda _: re.search(r"/\d{6,}\+", screen.text)).send("q").exit_status() == 0


def test_a_stuck_lexer_does_not_stop_the_keys(terminal, write):
    write("a.mm", "int" + " " * 40_000 + "x;\n" + "y;\n" * 99 + "last;\n")
    assert terminal("hlview a.mm").send("G").until("last").send("q").exit_status() == 0


def test_following_a_file_that_grows_and_is_truncated(terminal):
    screen = terminal("hlview reduce.cu").send("F").until("following")
    with open("reduce.cu", "a") as file:
        file.write("int grown;\n")
    screen.until("grown")
    Path("reduce.cu").write_text("int anew;\n")
    screen.until("anew").send("\x03").until(lambda _: "following" not in screen.text)
    assert screen.send("\x03").exit_status() == 0


def test_editing_at_the_line(terminal, write):
    write("edit", '#!/bin/sh\necho "// edited at $1" > "$2"\n')
    os.chmod("edit", 0o755)
    terminal("hlview reduce.cu:26", VISUAL="./edit").send("v").until("edited at +26")
    screen = terminal("hlview blur.cl:3", EDITOR="no-such-editor").send("v").until("cannot run the editor")
    assert (screen.send("q").exit_status(), screen.is_as_found()) == (0, True)


def test_suspending_a_pipeline(terminal):
    screen = terminal(["bash", "--norc", "-i"], PS1="ready> ").until("ready>")
    screen.send("(cat reduce.cu; sleep 60) | hlview\r").until("CUDA").send("\x1a").until("Stopped")
    screen.send("fg\r").until(lambda _: screen.output.count(ENTER_SCREEN) == 2).send("43g").until("host main")


def test_resizing(terminal):
    screen = terminal(["hlview", "reduce.cu"], COLUMNS="80").until("CUDA")
    screen.resize(120, 40)
    screen.until(lambda _: len(screen.lines[39]) == 119)


def test_the_mouse_scrolls_selects_and_copies(terminal):
    screen = terminal("hlview -S reduce.cu").until("CUDA").send("\x1b[<65;9;9M")
    screen.until(lambda _: screen.lines[0].split() == ["4"])
    screen.send("\x1b[<0;14;2M\x1b[<32;9;3M\x1b[<0;14;3m").until("copied")
    copied = base64.b64decode(re.search(rb"\x1b\]52;c;([^\x07]*)", screen.output)[1])
    assert copied == b"FULL_MASK 0xffffffffu\nconstexpr"
    assert b"?1000h" not in terminal("hlview --no-mouse reduce.cu").until("CUDA").output


def test_the_folder_being_viewed_is_not_imported_from(terminal, write):
    write("pickle.py", "open('ran', 'w')\n")
    terminal("hlview reduce.cu").until("CUDA")
    assert not Path("ran").exists()


def test_a_key_sends_each_row_at_most_once(terminal, write):
    """The widgets turn off Textual's second layout and its repaint on focus, which would triple the bytes."""
    write("k.cu", "void f() {\n" + "".join(f"int line{number};\n" for number in range(100)) + "}\n")
    screen = terminal("hlview k.cu", size=(160, 24)).until("CUDA")
    screen.send("o").until("Outline").send("\rs").until("┬").send("c").until(lambda _: "┬" not in screen.text)

    def times_sent(keys, shows):
        screen.send("=").until("characters")
        before = len(screen.output)
        screen.send(keys).until(shows)
        return screen.output[before:].count(b"line15")

    assert times_sent("s", "┬") == 2
    times_sent("\t", "CUDA")  # After a new layout, Textual sends everything once more.
    assert times_sent("\t", "CUDA") == 0
