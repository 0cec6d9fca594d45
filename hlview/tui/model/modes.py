"""What takes the keys for a while: a prompt, text to read, or the wait for a second key."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from hlview.tui.model.text import Styled

# A command that must wait for text or for a search is a generator, and yields until it can go on.
Task = Iterator[None] | None

PAGE = 10
STEPS = {"down": 1, "up": -1, "ctrl+n": 1, "ctrl+p": -1, "pagedown": PAGE, "pageup": -PAGE}
SCROLL_STEPS = STEPS | {"j": 1, "k": -1, " ": PAGE, "f": PAGE, "b": -PAGE, "d": PAGE, "u": -PAGE, "g": -(1 << 30),
                        "home": -(1 << 30), "G": 1 << 30, "end": 1 << 30}  # fmt: skip
CANCEL = ("escape", "ctrl+c", "ctrl+g")
_MOST_PASTED = 4000


class Mode:
    is_open = True

    def press(self, key: str) -> Task:
        raise NotImplementedError

    def paste(self, text: str) -> None:
        """Pasted text goes into a field, or nowhere."""


class Field:
    """One line of typed text."""

    def __init__(self) -> None:
        self.text = ""
        self.cursor = 0

    def set(self, text: str) -> None:
        self.text, self.cursor = text, len(text)

    def paste(self, text: str) -> None:
        text = " ".join(text.splitlines())[:_MOST_PASTED]
        self.text, self.cursor = self.text[: self.cursor] + text + self.text[self.cursor :], self.cursor + len(text)

    def edit(self, key: str) -> None:
        before, after = self.text[: self.cursor], self.text[self.cursor :]
        moves = {
            "left": self.cursor - 1,
            "right": self.cursor + 1,
            "home": 0,
            "ctrl+a": 0,
            "end": 1 << 30,
            "ctrl+e": 1 << 30,
        }
        if key in moves:
            self.cursor = max(0, min(moves[key], len(self.text)))
            return
        erased = {"backspace": before[:-1], "ctrl+u": "", "ctrl+w": re.sub(r"\A\W*\w*", "", before[::-1])[::-1]}
        before = before + key if len(key) == 1 else erased.get(key, before)
        self.text, self.cursor = before + (after[1:] if key == "delete" else after), len(before)


class Prompt(Mode):
    def __init__(
        self,
        label: str,
        history: list[str],
        on_enter: Callable[[str], Task],
        on_change: Callable[[str], object] = lambda _: None,
        on_cancel: Callable[[], object] = lambda: None,
    ) -> None:
        self.label = label
        self.field = Field()
        self._history = history
        self._recalled = len(history)
        self._on_enter, self._on_change, self._on_cancel = on_enter, on_change, on_cancel

    def press(self, key: str) -> Task:
        text = self.field.text
        if key == "enter":
            self.is_open = False
            if text:
                self._history[:] = [*(each for each in self._history if each != text), text]
            return self._on_enter(text)
        if key in CANCEL or (key == "backspace" and not text):
            self.is_open = False
            self._on_cancel()
            return None
        if key in STEPS:
            self._recalled = max(0, min(self._recalled + STEPS[key], len(self._history)))
            self.field.set([*self._history, ""][self._recalled])
        else:
            self.field.edit(key)
        if self.field.text != text:
            self._on_change(self.field.text)
        return None

    def paste(self, text: str) -> None:
        self.field.paste(text)
        self._on_change(self.field.text)


class Reading(Mode):
    """Text in a panel. `lines` lays it out for a width. If all of it shows, any key closes it."""

    def __init__(self, title: str, lines: Callable[[int], list[Styled]], fills_screen: bool = False) -> None:
        self.title = title
        self.lines = lines
        self.fills_screen = fills_screen
        self.top = 0
        self.rows: list[Styled] = []
        self.hidden_rows = self._width = 0

    def fit(self, width: int, room: int) -> int:
        """Lays the text out, and returns the panel's height."""
        if width != self._width:
            self.rows, self._width = self.lines(width), width
        height = room if self.fills_screen else min(len(self.rows) + 1, 2 * room // 3)
        self.hidden_rows = max(0, len(self.rows) + 1 - height)
        return height

    def press(self, key: str) -> Task:
        if key in SCROLL_STEPS and self.hidden_rows:
            self.top = max(0, min(self.top + SCROLL_STEPS[key], self.hidden_rows))
        else:
            self.is_open = False
        return None


class NextKey(Mode):
    """Takes one key, as after `m`."""

    def __init__(self, label: str, on_key: Callable[[str], Task]) -> None:
        self.label = label
        self._on_key = on_key

    def press(self, key: str) -> Task:
        self.is_open = False
        return None if key in CANCEL else self._on_key(key)
