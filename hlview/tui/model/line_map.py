"""Which lines show. Ranges, folds and filters all come down to this one map."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate

from hlview.base.settings import LineRange


class LineMap:
    """The indexes of the lines that show, in order. A *place* counts only those.

    They are kept as runs: `firsts` has the index at which each begins, and `places` its place, and then the total.
    """

    def __init__(self, firsts: Sequence[int], places: Sequence[int]) -> None:
        self._firsts = firsts
        self._places = places

    @staticmethod
    def of_lines(indexes: Sequence[int]) -> LineMap:
        """`indexes` may grow later, and the map does not."""
        return LineMap(indexes, range(len(indexes) + 1))

    @staticmethod
    def of_ranges(count: int, ranges: Iterable[LineRange], folds: Mapping[int, int]) -> LineMap:
        """Those of `count` lines that are in a range, if there is any, and not under a fold's first line."""
        hidden = [(first + 1, last + 1) for first, last in folds.items()]
        reached = 0
        for first, last in sorted(ranges) or [(1, count)]:
            hidden.append((reached, first - 1))
            reached = max(reached, last)
        firsts, lengths, index = [], [], 0
        for start, stop in sorted([*hidden, (reached, count)]):
            if start >= stop and start != reached:
                continue
            if index < min(start, count):
                firsts.append(index)
                lengths.append(min(start, count) - index)
            index = max(index, start, stop)
        return LineMap(firsts, list(accumulate(lengths, initial=0)))

    def __len__(self) -> int:
        return self._places[-1]

    def __getitem__(self, place: int) -> int:
        place = range(len(self))[place]
        run = bisect_right(self._places, place) - 1
        return self._firsts[run] + place - self._places[run]

    def __contains__(self, index: int) -> bool:
        place = self.place_of(index)
        return place < len(self) and self[place] == index

    def place_of(self, index: int) -> int:
        """The place of that line, or else of the next that shows, or else the length."""
        run = bisect_right(self._firsts, index, hi=len(self._places) - 1) - 1
        return min(self._places[run] + index - self._firsts[run], self._places[run + 1]) if run >= 0 else 0

    def onwards_from(self, index: int) -> Iterator[int]:
        """That line if it shows, and those after it."""
        runs = len(self._places) - 1
        for run in range(max(0, bisect_right(self._firsts, index, hi=runs) - 1), runs):
            first = self._firsts[run]
            yield from range(max(first, index), first + self._places[run + 1] - self._places[run])

    def nearest(self, index: int) -> int:
        """That line, or else the next that shows, or else the last. Some line must show."""
        return self[min(self.place_of(index), len(self) - 1)]
