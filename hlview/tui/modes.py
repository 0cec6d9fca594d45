"""What takes the keys for a while: a prompt, a list to pick from, or text to read."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

# A command that must wait for text or for a search is a generator, and yields until it can go on.
Task = Iterator[None] | None
# Pieces of text, each with the name of its style.
Styled = list[tuple[str, str]]
T = TypeVar("T")

PAGE = 10
STEPS = {"down": 1, "up": -1, "ctrl+n": 1, "ctrl+p": -1, "pagedown": PAGE, "pageup": -PAGE}
SCROLL_STEPS = STEPS | {"j": 1, "k": -1, " ": PAGE, "f": PAGE, "b": -PAGE, "d": PAGE, "u": -PAGE, "g": -(1 << 30),
                        "home": -(1 << 30), "G": 1 << 30, "end": 1 << 30}  # fmt: skip
CANCEL = ("escape", "ctrl+c", "ctrl+g")


def first_visible(chosen: int, count: int, rows: int) -> int:
    """Where a list starts, so that the chosen entry is near the middle."""
    return max(0, min(chosen - rows // 2, count - rows))


class Mode:
    is_open = True

    def press(self, key: str) -> Task:
        raise NotImplementedError


class Field:
    """One line of typed text."""

    def __init__(self) -> None:
        self.text = ""
        self.cursor = 0

    def set(self, text: str) -> None:
        self.text, self.cursor = text, len(text)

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


class Choice(NamedTuple, Generic[T]):
    """`label` is what typing filters on."""

    label: str
    value: T
    styled: Styled


class Picker(Mode, Generic[T]):
    """A list that typing filters. It stands beside the code, or with no `side_width` below it."""

    def __init__(
        self, title: str, choices: Sequence[Choice[T]], on_enter: Callable[[T], Task], side_width: int = 0
    ) -> None:
        self.title = title
        self.side_width = side_width
        self.field = Field()
        self.matches = self._choices = choices
        self.index = 0
        self.rows = 0  # How many entries were last drawn.
        self.hint = ""
        self.on_enter = on_enter
        self.on_move: Callable[[T], object] = lambda _: None
        self.on_cancel: Callable[[], object] = lambda: None
        self.other_keys: dict[str, Callable[[T], Task]] = {}
        # More to say about the chosen entry.
        self.details: Callable[[T], list[Styled]] = lambda _: []

    def press(self, key: str) -> Task:
        text = self.field.text
        if key in CANCEL:
            self.is_open = False
            self.on_cancel()
        elif key == "enter" or key in self.other_keys:
            if self.matches:
                self.is_open = False
                return self.other_keys.get(key, self.on_enter)(self.matches[self.index].value)
        elif key in STEPS:
            self.move_to(self.index + STEPS[key])
        else:
            self.field.edit(key)
            if self.field.text != text:
                narrows = text and self.field.text.startswith(text)
                self.matches = _filtered(self.matches if narrows else self._choices, self.field.text)
                self.move_to(0)
        return None

    def move_to(self, index: int) -> None:
        self.index = max(0, min(index, len(self.matches) - 1))
        if self.matches:
            self.on_move(self.matches[self.index].value)


def _filtered(choices: Sequence[Choice[T]], query: str) -> Sequence[Choice[T]]:
    """Those with the query's letters in order. Best is a whole name, then its start, then any unbroken run."""
    query = query.lower().replace(" ", "")
    if not query:
        return choices
    in_order = re.compile("".join(f"[^{re.escape(letter)}]*+{re.escape(letter)}" for letter in query)).match
    wanted = query.rpartition("/")[2]

    def rank(choice: Choice[T]) -> tuple[bool, ...]:
        label = choice.label.lower()
        name = label.rpartition("/")[2]
        return name != query, not name.startswith(wanted), wanted not in name, query not in label, not in_order(name)

    return sorted((choice for choice in choices if in_order(choice.label.lower())), key=rank)


class Reading(Mode):
    """Text in a panel. `lines` lays it out for a width. If all of it shows, any key closes it."""

    def __init__(self, title: str, lines: Callable[[int], list[Styled]], fills_screen: bool = False) -> None:
        self.title = title
        self.lines = lines
        self.fills_screen = fills_screen
        self.top = 0
        self.hidden_rows = 0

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
