"""Whatever happens, the terminal is left as it was found, and nothing is typed into the shell."""

import os
import signal
import termios
import time

import pytest
from support.terminal import ENTER_SCREEN
from textual import events

from hlview.tui.key_decoder import KeyDecoder

THEN_READ = "; stty -icanon min 0 time 0; echo left: $(head -c 99 | wc -c)."


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT, signal.SIGINT])
@pytest.mark.parametrize("is_ready", [False, True])
def test_a_signal_gives_the_terminal_back(terminal, number, is_ready):
    screen = terminal(["hlview", "reduce.cu"])
    while ENTER_SCREEN not in screen.output:
        screen.read(1)
    if is_ready:
        screen.send("43g").until("host main")
    screen.process.send_signal(number)
    assert (screen.exit_status(), screen.is_as_found()) == (128 + number, True)


def test_a_closed_terminal_ends_it_even_with_sighup_ignored(terminal):
    screen = terminal("trap '' HUP; exec hlview reduce.cu").send("43g").until("host main")
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, screen.master)
    os.close(nothing)
    assert screen.process.wait(20) == 128 + signal.SIGHUP


def test_a_crash_gives_the_terminal_back(terminal):
    broken = "import hlview.__main__ as m, hlview.tui.key_decoder as d; d.XTermParser.feed = None; m.main()"
    screen = terminal(["python", "-c", broken, "reduce.cu"]).until("CUDA").send("j")
    assert (screen.exit_status(), screen.is_as_found()) == (1, True)


@pytest.mark.parametrize(("command", "keys"), [("hlview -P blur.cl", ""), ("hlview reduce.cu", "q")])
def test_a_late_answer_is_not_typed_into_the_shell(terminal, command, keys):
    screen = terminal(command + THEN_READ, is_silent=True)
    while b"\x1b]11;?" not in screen.output:
        screen.read(1)
    screen.send(keys)
    time.sleep(0.3)
    screen.answer("ffff/ffff/ffff").until("left: 0.")
    assert "rgb" not in screen.text


@pytest.mark.parametrize("command", ["hlview -P blur.cl", "hlview reduce.cu"])
def test_keys_typed_while_no_answer_comes_are_left_for_the_shell(terminal, command):
    screen = terminal(command + "; echo over; stty -icanon; echo left: $(head -c 5).", is_silent=True)
    while b"\x1b]11;?" not in screen.output:
        screen.read(1)
    screen.send("q" * ("-P" not in command))
    while b"over" not in screen.output and termios.tcgetattr(screen.master)[6][termios.VEOL] != b"\x1b":
        screen.read(0.005)
    screen.send("ls -l\r").until("left: ls -l.")


def test_a_late_answer_still_sets_the_pagers_theme(terminal):
    screen = terminal("hlview reduce.cu", is_silent=True).send("43g").until("host main")
    screen.send("\x1b]11;rgb:ffff/ff").send("ff/ffff\x07\x1b[?62c").until("light")
    assert "host main" in screen.text


@pytest.mark.parametrize("junk", [b"\xe9", b"\xff\xfe", b"\x1b[M \xc8\xc8\x1b[M#\xc8\xc8", b"\x1b[?1;2c", b"\x1b[9z"])
def test_odd_keys_do_no_harm(terminal, junk):
    screen = terminal("hlview reduce.cu").until("CUDA").send(junk).send("43g").until("host main")
    assert screen.send("q").exit_status() == 0


@pytest.mark.parametrize("how", ["-X", "key"])
def test_leaving_the_last_screen(terminal, write, how):
    write(".config/hlview/config.toml", "keep_screen = true" if how == "key" else "")
    screen = terminal(f"hlview {'-X' * (how == '-X')} reduce.cu; echo done").send("43g").until("host main").send("q")
    assert (screen.exit_status(), screen.is_as_found(), ENTER_SCREEN in screen.output) == (0, True, False)
    assert ("int main(" in screen.text, screen.lines[-2]) == (True, "done")


def test_textuals_private_parser_still_names_keys():
    found, rest = KeyDecoder().events(b"a\x1b\x1b[A\x1bOP\r\x1b[<0;3;4M\x1b[M#$$\x1b[200~q\x1b[B\x1b[201~\x1b[1;")
    assert [event.key for event in found[:5]] == ["a", "escape", "up", "f1", "enter"]
    assert [type(event) for event in found[5:]] == [events.MouseDown, events.MouseUp, events.Paste]
    assert (found[5].screen_offset, found[7].text, rest) == ((2, 3), "q\x1b[B", b"\x1b[1;")
