"""Decides who colours each batch of a diff, and when."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress

from hlview.syntax.diff.batch import Batch
from hlview.syntax.diff.colouring import Colouring
from hlview.syntax.diff.hunks import Part
from hlview.syntax.engine.spans import Spans

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hlview.syntax.diff.second_process import SecondProcess

_LINES_ALONE = 2500


class Colourist:
    """Gives each batch's spans: at once, or in a long diff one batch late, from a second process."""

    def __init__(self, new_colouring: Callable[[], Colouring], shows_styles: bool) -> None:
        self._new_colouring = new_colouring
        self.colouring = new_colouring()
        self._shows_styles = shows_styles
        self._lines_until_fork = _LINES_ALONE
        self._second: SecondProcess | None = None
        self._waiting: tuple[Batch, list[Part], list[str]] | None = None

    def add(self, batch: Batch | None) -> Iterator[Spans]:
        """With no batch, gives whatever is waiting."""
        waiting, self._waiting = self._waiting, (batch, *batch.to_colour()) if batch else None
        coloured = self._coloured(*waiting[1:]) if waiting else []
        if self._waiting and self._second:
            with suppress(OSError):  # The missing answer will show it.
                self._second.ask(*self._waiting[1:])
        if waiting:
            yield waiting[0].spans(coloured, self._shows_styles)
        if batch and not self._second:
            yield from self.add(None)
            if self._lines_until_fork > 0 >= self._lines_until_fork - len(batch.lines):
                self._fork()
            self._lines_until_fork -= len(batch.lines)

    def _fork(self) -> None:
        from hlview.syntax.diff.second_process import SecondProcess, is_worth_having

        with suppress(OSError):
            self._second = SecondProcess(self.colouring.colour) if is_worth_having() else None

    def _coloured(self, parts: list[Part], codes: list[str]) -> list[str]:
        if self._second:
            with suppress(OSError, EOFError):
                return self._second.answer()
            self.close()
            self.colouring, self._second = self._new_colouring(), None
        return self.colouring.colour(parts, codes)

    def close(self) -> None:
        if self._second:
            self._second.close()
        self.colouring.close()
