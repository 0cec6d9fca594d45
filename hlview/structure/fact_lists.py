"""Holds a file's facts as they arrive. It needs none of what reads them, so the pager starts without that."""

from bisect import bisect_right
from typing import NamedTuple

from hlview.structure.symbols import OUTLINE_KINDS, Include, Region, Symbol, function_at


class News(NamedTuple):
    """The records that are new or have ended, by their places in the file's lists."""

    symbols: dict[int, Symbol]
    regions: dict[int, Region]
    includes: list[Include]


class Facts:
    """The lists only grow. A record never changes: one that is still open is replaced when it ends."""

    def __init__(self) -> None:
        self.symbols: list[Symbol] = []  # In the order met, dead ones too.
        self.functions: list[Symbol] = []  # The live ones, in order.
        self.regions: list[Region] = []  # By their first lines, but for headers that `#if` splits.
        self.includes: list[Include] = []
        self._place_of_function: dict[int, int] = {}
        # For each region, the nearest earlier one that it may lie in.
        self._outer_regions: list[int] = []

    def take(self, news: News) -> None:
        for place, symbol in news.symbols.items():
            _put(self.symbols, place, symbol)
            if symbol.is_function and not symbol.is_dead:
                _put(self.functions, self._place_of_function.setdefault(place, len(self.functions)), symbol)
        for place, region in news.regions.items():
            if place == len(self.regions):
                outer = place - 1
                while outer >= 0 and 0 < self.regions[outer].end < region.start:
                    outer = self._outer_regions[outer]
                self._outer_regions.append(outer)
            _put(self.regions, place, region)
        self.includes += news.includes

    def outline(self) -> list[Symbol]:
        shown = (each for each in self.symbols if each.kind in OUTLINE_KINDS and each.name and not each.is_dead)
        return sorted(shown, key=lambda symbol: symbol.line)

    def function_at(self, number: int) -> Symbol | None:
        return function_at(self.functions, number)

    def regions_at(self, number: int) -> list[Region]:
        """Those that hold the line, the outermost first."""
        found = []
        place = bisect_right(self.regions, number, key=lambda region: region.start) - 1
        while place >= 0:
            region = self.regions[place]
            if region.start <= number <= (region.end or number):
                found.append(region)
            place = self._outer_regions[place]
        return found[::-1]


def _put(records: list[Symbol] | list[Region], place: int, record: Symbol | Region) -> None:
    records[place : place + 1] = [record]  # type: ignore[list-item]
