"""Decides who colours each batch of a diff, and when."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator

from hlview.syntax.diff.batch import Batch
from hlview.syntax.diff.colouring import Colouring
from hlview.syntax.diff.hunks import Part
from hlview.syntax.engine.spans import Spans

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hlview.syntax.diff.helper import Helper

_LINES_ALONE = 2500
# Colouring is about two thirds of the work.
_HELPERS = 2


class Colourist:
    """Gives each batch's spans: at once, or in a long diff a little later, from helpers that take turns."""

    def __init__(self, colouring: Colouring, shows_styles: bool) -> None:
        self.colouring = colouring
        self._shows_styles = shows_styles
        self._lines_seen = 0
        self._last_file = -1
        # The first is the one whose turn it is.
        self._helpers: deque[Helper] = deque()
        self._waiting: deque[tuple[Helper, Batch, list[Part], list[str]]] = deque()

    def add(self, batch: Batch) -> Iterator[Spans]:
        parts, codes = batch.to_colour()
        if not self._helpers:
            yield batch.spans(self.colouring.colour(parts, codes), self._shows_styles)
            if self._lines_seen < _LINES_ALONE <= self._lines_seen + len(batch.lines):
                self._start_helpers()
            self._lines_seen += len(batch.lines)
            return
        if parts:  # A file stays with the helper that has its earlier hunks.
            self._helpers.rotate(parts[0].hunk.file.index != self._last_file)
            self._last_file = parts[-1].hunk.file.index
        helper, answered = self._helpers[0], []
        while any(each is helper for each, *_ in self._waiting):
            answered.append(self._next_answer())
        helper.ask(parts, codes)
        self._waiting.append((helper, batch, parts, codes))
        yield from (each.spans(lines, self._shows_styles) for each, lines in answered)

    def flush(self) -> Iterator[Spans]:
        while self._waiting:
            batch, lines = self._next_answer()
            yield batch.spans(lines, self._shows_styles)

    def _next_answer(self) -> tuple[Batch, list[str]]:
        helper, batch, parts, codes = self._waiting.popleft()
        try:
            return batch, helper.answer()
        except (OSError, EOFError):  # It has been killed.
            return batch, self.colouring.colour(parts, codes)

    def _start_helpers(self) -> None:
        from hlview.syntax.diff.helper import Helper, is_worth_having

        self.colouring.close()  # Each will start a git of its own.
        try:
            for _ in range(_HELPERS * is_worth_having()):
                self._helpers.append(Helper(self.colouring.colour))
        except OSError:  # We do with fewer.
            return

    def close(self) -> None:
        for helper in self._helpers:
            helper.close()
        self.colouring.close()
