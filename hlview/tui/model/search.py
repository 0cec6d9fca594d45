"""Finds every match of a pattern in a thread, starting where the reader is."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from itertools import accumulate, compress, count
from threading import Thread

from hlview.tui.model.lines import Lines
from hlview.tui.model.query import Query
from hlview.tui.model.text import Position

_SECONDS_A_LINE, _SECONDS_TO_DRAW = 1.0, 0.005
_LONG_LINE = 5000


class Search:
    """`lines` is a document's text, or its kinds for a search by feature."""

    def __init__(self, query: Query, lines: Lines, notify: Callable[[], None], origin: int = 0) -> None:
        self.query = query
        self._pattern = query.pattern
        self.lines = lines
        self.total = 0
        self.is_too_slow = False
        # The matching lines from the top, as far as they are known without a hole.
        self.indexes = array("I")
        self._chunks_in_order = 0
        # For each chunk: its matching lines, and the number of matches up to and including each.
        self._found: dict[int, tuple[array[int], array[int]]] = {}
        self._notify = notify
        self._first_chunk = lines.chunk_of(origin)
        self._is_running = self._is_cancelled = False
        self.catch_up()

    @property
    def is_done(self) -> bool:
        return self.is_too_slow or self._chunks_in_order == len(self.lines.chunks)

    def catch_up(self) -> None:
        """Goes on with the lines that have come since."""
        if not (self._is_running or self._is_cancelled or self.is_done):
            self._is_running = True
            Thread(target=self._run, daemon=True).start()

    def cancel(self) -> None:
        self._is_cancelled = True

    def matches_in(self, index: int, near: int = 0) -> list[tuple[int, int]]:
        """Quick enough to call while drawing. In a very long line, only those around `near` are given."""
        if self.is_too_slow or index >= len(self.lines):
            return []
        line = self.lines[index]
        start, end = (
            (0, len(line)) if len(line) < 4 * _LONG_LINE else (max(0, near - _LONG_LINE), near + 3 * _LONG_LINE)
        )
        try:
            return [match.span() for match in self._pattern.finditer(line, start, end, timeout=_SECONDS_TO_DRAW)]
        except TimeoutError:
            return []

    def next_match(self, position: Position, forward: bool) -> Position | None:
        """The nearest match beyond `position`. Raises LookupError if that is not known yet."""
        index, offset = position
        lines = self.lines
        first = lines.chunk_of(index)
        for chunk in range(first, len(lines.chunks)) if forward else range(min(first, len(lines.chunks) - 1), -1, -1):
            matching = self._found[chunk][0]
            candidates = (
                matching[bisect_left(matching, index) :] if forward else matching[: bisect_right(matching, index)][::-1]
            )
            for candidate in candidates:
                if (start := self._start_in(candidate, offset if candidate == index else None, forward)) is not None:
                    return candidate, start
        return None

    def ordinal(self, position: Position) -> int:
        """Which match, counted from 1, starts at `position`; or 0."""
        index, offset = position
        chunk = self.lines.chunk_of(index)
        starts = [start for start, _ in self.matches_in(index)]
        if chunk >= self._chunks_in_order or offset not in starts:
            return 0
        matching, counts = self._found[chunk]
        place = bisect_left(matching, index)
        before = sum(self._found[earlier][1][-1] for earlier in range(chunk))
        return before + counts[place] + starts.index(offset) + 1

    def _start_in(self, index: int, beyond: int | None, forward: bool) -> int | None:
        line = self.lines[index]
        try:
            if forward and len(line) > _LONG_LINE:
                match = self._pattern.search(line, 0 if beyond is None else beyond + 1, timeout=0.2)
                return match.start() if match else None
            starts = [match.start() for match in self._pattern.finditer(line, timeout=0.2)]
        except TimeoutError:
            starts = [0]
        if beyond is not None:
            starts = [start for start in starts if (start > beyond if forward else start < beyond)]
        return (starts[0] if forward else starts[-1]) if starts else None

    def _run(self) -> None:
        known = len(self.lines.chunks)
        try:
            for chunk in (
                *range(max(self._first_chunk, self._chunks_in_order), known),
                *range(self._chunks_in_order, known),
            ):
                if chunk not in self._found:
                    self._search(chunk)
                if self._is_cancelled:
                    return
                while self._chunks_in_order in self._found:
                    self.indexes += self._found[self._chunks_in_order][0]
                    self._chunks_in_order += 1
                self._notify()
        except (TimeoutError, MemoryError):
            self.is_too_slow = True
        self._is_running = False
        self._notify()

    def _search(self, chunk: int) -> None:
        text = self.lines.chunks[chunk]
        find = self._pattern.findall
        lines = text.removesuffix("\n").split("\n") if self._may_match(text) else []
        # `concurrent` lets go of Python's lock while matching, so the screen goes on.
        counts = [len(find(line, concurrent=True, timeout=_SECONDS_A_LINE)) for line in lines if not self._is_cancelled]
        matching = array("I", compress(count(self.lines.starts[chunk]), counts))
        self._found[chunk] = matching, array("I", accumulate(filter(None, counts), initial=0))
        self.total += sum(counts)

    def _may_match(self, text: str) -> bool:
        """One search of a whole chunk rules most of them out."""
        if re.search(r"\\[AZz]|\(\?|[*+?}]\+", self._pattern.pattern):  # These may fail there, and match in a line.
            return True
        try:
            return self._pattern.search(text, concurrent=True, timeout=0.02) is not None
        except TimeoutError:
            return True
