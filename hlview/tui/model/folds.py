"""The stretches of a text that are folded away in one view."""

from __future__ import annotations

from collections.abc import Iterable

from hlview.base.patterns import escaped, pattern
from hlview.syntax.engine.kinds import SYNC
from hlview.tui.model.text import Text


class Folds:
    """`closed` maps the index of a fold's first line, which still shows, to that of its last. Folds may nest."""

    def __init__(self, hides_inactive: bool = False) -> None:
        self.closed: dict[int, int] = {}
        self.version = 0
        self.hides_inactive = hides_inactive
        # The first lines of the dead branches that were folded for that reason, and the scan that found them dead.
        self.inactive: list[int] = []
        self.inactive_for: object = None

    def copy(self) -> Folds:
        twin = Folds(self.hides_inactive)
        twin.inactive, twin.inactive_for = self.inactive, self.inactive_for
        twin.close(self.closed.items())
        return twin

    def become(self, other: Folds) -> None:
        """Closes just those that `other` has closed."""
        if self.closed != other.closed:
            self.closed = dict(other.closed)
            self.version += 1

    def close(self, folds: Iterable[tuple[int, int]]) -> None:
        self.closed.update(folds)
        self.version += 1

    def open(self, firsts: Iterable[int]) -> None:
        for first in list(firsts):
            del self.closed[first]
            self.version += 1

    def open_over(self, index: int) -> None:
        """Opens those that hide this line."""
        self.open(first for first, last in self.closed.items() if first < index <= last)

    def summary(self, document: Text, first: int) -> tuple[tuple[str, str], ...]:
        """What shows after a fold's first line."""
        last = self.closed[first]
        barriers = len(pattern(f"{escaped(SYNC)}+").findall(document.scan.painted.between(first + 1, last + 1)))
        length = ("gutter.current", f" ⋯ {last - first:,} line{'s' * (last - first > 1)}")
        return (length, ("gpu.sync", f", {barriers} barrier{'s' * (barriers > 1)}")) if barriers else (length,)
