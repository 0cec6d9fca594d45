"""What takes the keys for a while: a prompt, text to read, or the wait for a second key."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from textwrap import wrap

from hlview.base.stand_ins import one_line
from hlview.tui.model.text import Styled

# A command that must wait for text or for a search is a generator, and yields until it can go on.
Task = Iterator[None] | None

PAGE = 10
STEPS = {"down": 1, "up": -1, "ctrl+n": 1, "ctrl+p": -1, "pagedown": PAGE, "pageup": -PAGE}
SCROLL_STEPS = STEPS | {"j": 1, "k": -1, " ": PAGE, "f": PAGE, "b": -PAGE, "d": PAGE, "u": -PAGE, "g": -(1 << 30),
                        "home": -(1 << 30), "G": 1 << 30, "end": 1 << 30}  # fmt: skip
CANCEL = ("escape", "ctrl+c", "ctrl+g")


class Mode:
    is_open = True

    def press(self, key: str) -> Task:
        raise NotImplementedError


class Typing(Mode):
    """A mode with a line of text. The keys that it does not handle go to the line editor."""

    text = ""

    def handles(self, key: str) -> bool:
        return key == "enter" or key in CANCEL or key in STEPS

    def retype(self, text: str) -> None:
        self.text = text


class Prompt(Typing):
    def __init__(
        self,
        label: str,
        history: list[str],
        on_enter: Callable[[str], Task],
        on_change: Callable[[str], object] = lambda _: None,
        on_cancel: Callable[[], object] = lambda: None,
    ) -> None:
        self.label = label
        self._history = history
        self._recalled = len(history)
        self._on_enter, self._on_change, self._on_cancel = on_enter, on_change, on_cancel

    def handles(self, key: str) -> bool:
        return super().handles(key) or (key == "backspace" and not self.text)

    def press(self, key: str) -> Task:
        if key in STEPS:
            self._recalled = max(0, min(self._recalled + STEPS[key], len(self._history)))
            self.retype([*self._history, ""][self._recalled])
            return None
        self.is_open = False
        if key != "enter":
            self._on_cancel()
            return None
        if self.text:
            self._history[:] = [*(each for each in self._history if each != self.text), self.text]
        return self._on_enter(self.text)

    def retype(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self._on_change(text)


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
            step, shown = SCROLL_STEPS[key], len(self.rows) - self.hidden_rows
            step = step // PAGE * max(1, shown - 1) if abs(step) == PAGE else step
            self.top = max(0, min(self.top + step, self.hidden_rows))
        else:
            self.is_open = False
        return None


class LongError(Reading):
    """A message that the status line cannot hold. Like any message, it goes at the next key, which still acts."""

    def __init__(self, message: str) -> None:
        text = one_line(message)
        super().__init__(
            "Error", lambda width: [[("", row)] for row in wrap(text, max(10, width), break_on_hyphens=False)]
        )


class NextKey(Mode):
    """Takes one key, as after `m`."""

    def __init__(self, label: str, on_key: Callable[[str], Task]) -> None:
        self.label = label
        self._on_key = on_key

    def press(self, key: str) -> Task:
        self.is_open = False
        return None if key in CANCEL else self._on_key(key)
