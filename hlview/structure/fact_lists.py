"""Holds a file's facts as they arrive. It needs none of what reads them, so the pager starts without that."""

from __future__ import annotations

from bisect import bisect_right

from hlview.structure.records import Generic, NamedTuple
from hlview.structure.symbols import OUTLINE_KINDS, Include, Region, Symbol, function_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    Extent = TypeVar("Extent", bound=Symbol | Region)

_DEEPEST = 100


class News(NamedTuple):
    """The records that are new or have ended, by their places in the file's lists."""

    symbols: dict[int, Symbol]
    regions: dict[int, Region]
    includes: list[Include]


class Nest(Generic["Extent"]):
    """Finds the records that hold a line. They are in the order of their starts, and the list may grow."""

    def __init__(self, records: list[Extent]) -> None:
        self._records = records
        self._outer: list[int] = []  # For each, the nearest earlier one that it may lie in.

    def around(self, number: int) -> list[Extent]:
        """The outermost first."""
        records = self._records
        for place in range(len(self._outer), len(records)):
            outer = place - 1
            while outer >= 0 and 0 < records[outer].end < records[place].start:
                outer = self._outer[outer]
            self._outer.append(outer)
        found: list[Extent] = []
        place = bisect_right(records, number, hi=len(self._outer), key=lambda record: record.start) - 1
        while place >= 0 and len(found) < _DEEPEST:
            if records[place].start <= number <= (records[place].end or number):
                found.append(records[place])
            place = self._outer[place]
        return found[::-1]


class Facts:
    """The lists only grow. A record never changes: one that is still open is replaced when it ends."""

    def __init__(self) -> None:
        self.symbols: list[Symbol] = []  # In the order met, dead ones too.
        self.functions: list[Symbol] = []  # The live ones, in order.
        self.regions: list[Region] = []  # By their first lines, but for headers that `#if` splits.
        self.includes: list[Include] = []
        self._place_of_function: dict[int, int] = {}
        self._nested_regions = Nest(self.regions)

    def take(self, news: News) -> None:
        for place, symbol in news.symbols.items():
            _put(self.symbols, place, symbol)
            if symbol.is_function and not symbol.is_dead:
                _put(self.functions, self._place_of_function.setdefault(place, len(self.functions)), symbol)
        for place, region in news.regions.items():
            _put(self.regions, place, region)
        self.includes += news.includes
        self._nested_regions.around(0)  # So that no question has a whole file's regions to catch up with.

    def outline(self) -> list[Symbol]:
        shown = (each for each in self.symbols if each.kind in OUTLINE_KINDS and each.name and not each.is_dead)
        return sorted(shown, key=lambda symbol: symbol.line)

    def function_at(self, number: int) -> Symbol | None:
        return function_at(self.functions, number)

    def regions_at(self, number: int) -> list[Region]:
        """Those that hold the line, the outermost first."""
        return self._nested_regions.around(number)


def _put(records: list[Extent], place: int, record: Extent) -> None:
    records[place : place + 1] = [record]
