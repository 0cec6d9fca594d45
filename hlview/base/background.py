"""Asks the terminal whether it is dark or light.

An answer that came after hlview had gone would be typed into the shell. So although drawing waits only briefly, the
keyboard is kept until the answer has come or a second has passed. If none comes, what was typed is left for the shell.
"""

from __future__ import annotations

import os
import time
from functools import cache

from hlview.base import terminal
from hlview.base.ending import ENDING
from hlview.base.patterns import pattern

TYPE_CHECKING = False
if TYPE_CHECKING:
    from threading import Thread

# Every terminal answers the second question, so its answer shows that no answer to the first is coming.
_QUESTIONS = b"\x1b]11;?\x1b\\\x1b[c"
_COLOUR = r"\x1b\]11; (?: rgba?: ([\da-fA-F]++) / ([\da-fA-F]++) / ([\da-fA-F]++) )? [^\x07\x1b]*+ (?: \x07 | \x1b\\ )"
_ATTRIBUTES = r"\x1b\[\? [\d;]*+ c"
_LATEST_ANSWER = 1.1
_PRINTING_PATIENCE = 0.05

_listeners: list[Thread] = []


class Question:
    """Asks at once. The keyboard must be in a mode that neither echoes nor waits for a line."""

    def __init__(self, keyboard: int) -> None:
        self.keyboard = keyboard
        self.typed = b""  # The keys that came along with the answer.
        self._asked_at = time.monotonic()
        self._is_answered = not _may_ask()
        self._said: str | None = None
        if not self._is_answered:
            os.write(terminal.STDOUT, _QUESTIONS)

    @property
    def background(self) -> str | None:
        """Either "dark" or "light", or None if the terminal has not said."""
        return self._said or _hinted()

    @property
    def is_open(self) -> bool:
        return not self._is_answered and time.monotonic() - self._asked_at < _LATEST_ANSWER

    def hear(self, data: bytes) -> None:
        """Takes the answer out of `data`, and adds the rest to `typed`."""
        text = (self.typed + data).decode("latin-1")
        if (colour := pattern(_COLOUR).search(text)) and colour[1]:
            red, green, blue = (int(part, 16) / (16 ** len(part) - 1) for part in colour.groups())
            self._said = "light" if 0.299 * red + 0.587 * green + 0.114 * blue > 0.5 else "dark"
        text, count = pattern(_ATTRIBUTES).subn("", pattern(_COLOUR).sub("", text))
        self._is_answered |= bool(count)
        self.typed = text.encode("latin-1")

    def wait(self, seconds_since_asking: float = _LATEST_ANSWER) -> None:
        deadline = self._asked_at + seconds_since_asking
        while self.is_open and terminal.is_readable(self.keyboard, deadline - time.monotonic()):
            if not (data := terminal.read_keys(self.keyboard)):
                return
            self.hear(data)

    def give_back(self, modes: terminal.Modes, drops_keys: bool = False) -> None:
        """Restores the modes once no answer can come any more."""
        self.wait(0)
        if self.is_open and b"\x1b" not in self.typed:
            modes.hold_keys()
            is_coming = terminal.is_readable(self.keyboard, self._asked_at + _LATEST_ANSWER - time.monotonic())
            modes.hide_typing()
            drops_keys = drops_keys and is_coming
        self.wait()
        modes.restore(drops_keys)


def _may_ask() -> bool:
    # When piped, the answer would go to less or fzf. In the background, asking would stop the job.
    try:
        in_foreground = os.tcgetpgrp(terminal.STDOUT) == os.getpgrp()
    except OSError:
        in_foreground = os.isatty(terminal.STDOUT)
    return in_foreground and not terminal.is_dumb() and terminal.colour_depth() != terminal.SIXTEEN


def _hinted() -> str | None:
    hint = os.environ.get("COLORFGBG", "").rpartition(";")[2] if os.isatty(terminal.STDOUT) else ""
    return ("light" if hint in ("7", "15") else "dark") if hint.isdigit() else None


def is_remote() -> bool:
    return "SSH_TTY" in os.environ


@cache
def background() -> str | None:
    """For printing, which cannot change its colours later."""
    keyboard = terminal.open_keyboard() if _may_ask() else None
    return _hinted() if keyboard is None else ENDING.put_off_for(lambda: _ask(keyboard))


def _ask(keyboard: int) -> str | None:
    modes = terminal.Modes(keyboard)
    modes.hide_typing()
    if terminal.is_readable(keyboard, 0):  # Reading the answer would take keys that are meant for the shell.
        modes.restore()
        return _hinted()
    question = Question(keyboard)
    try:
        question.wait(_LATEST_ANSWER if is_remote() else _PRINTING_PATIENCE)
    finally:
        if question.is_open:
            from threading import Thread

            _listeners.append(Thread(target=question.give_back, args=[modes]))  # Python waits for it before leaving.
            _listeners[-1].start()
        else:
            modes.restore()
    return question.background


def wait_for_keyboard() -> None:
    """Call this before anything else reads keys."""
    for listener in _listeners:
        listener.join()
