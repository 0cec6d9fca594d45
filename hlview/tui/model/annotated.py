"""One open text, and what has been attached to it. Any number of panes may show it."""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence

from hlview.base.settings import LineRange
from hlview.render.gutter import Column, Gutter, LineNumbers
from hlview.tui.model.text import Position, Styled, Text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeVar

    from hlview.source.places import Place
    from hlview.structure.symbols import Symbol

    T = TypeVar("T")


class HasState:
    def __init__(self) -> None:
        self._states: dict[type, Any] = {}

    def state(self, kind: type[T]) -> T:
        """Where a feature keeps its own things: the one instance of `kind` here, made on first use."""
        if kind not in self._states:
            self._states[kind] = kind()
        found: T = self._states[kind]
        return found


class Annotated(HasState):
    """A text with all that is drawn on and around it. In the dictionaries, each feature uses a key of its own."""

    def __init__(self, document: Text, title: str) -> None:
        super().__init__()
        self.document = document
        self.title = title
        # Tinted lines: by number, those that the command line named; and by index, those that features mark.
        self.marked: tuple[LineRange, ...] = ()
        self.tints: dict[str, Container[int]] = {}
        # In the gutter: what stands in for the line numbers, and what follows them.
        self.least_digits = 3
        self.has_signs = False  # Keeps their cell free, so that the code does not move when git has answered.
        self.numbers: Sequence[Column] = ()
        self.columns: dict[str, Column] = {}
        # Lines to show under the line with that index, each as its text and its kinds.
        self.notes: dict[int, Sequence[tuple[str, str]]] = {}
        # What the status line says of a line's index, in place of the title and the function.
        self.describe: Callable[[int], Styled] | None = None
        # More rows about a symbol in the outline, a piece each; and a few words after its name.
        self.details: dict[str, Callable[[Symbol], Styled]] = {}
        self.suffixes: dict[str, Callable[[Symbol], str]] = {}
        # For text that quotes files, such as a diff: the place in a file that a position stands for.
        self.place_of: Callable[[Position], Place | None] | None = None

    def gutter(self, has_numbers: bool, more: Sequence[Column] = ()) -> Gutter:
        numbers = self.numbers or [LineNumbers(max(self.least_digits, len(str(len(self.document.text)))))]
        columns = [*self.columns.values(), *more]
        return Gutter(numbers if has_numbers else (), self.document.changes, columns, self.has_signs)
