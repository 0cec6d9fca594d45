"""One file in memory: its spans, its facts, and the passage around any line."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from functools import cached_property

from hlview.project.fit import SameNamed
from hlview.structure.fact_lists import Nest
from hlview.structure.facts import Facts, facts_of
from hlview.structure.passage import Passage
from hlview.structure.stamps import HeaderMacros
from hlview.structure.symbols import Region, Symbol
from hlview.syntax.engine.spans import Spans

_LINES_AROUND = 40
_USING = re.compile(r"using\s+namespace\s+(?:\w*\s*::\s*)*(\w+)")
Named = dict[str, list[Symbol]]


def by_name(symbols: Iterable[Symbol]) -> Named:
    named: Named = {}
    for symbol in symbols:
        if symbol.kind != "launch":
            named.setdefault(symbol.name, SameNamed()).append(symbol)
            if symbol.mangled:
                named.setdefault(symbol.mangled, SameNamed()).append(symbol)
    return named


class ScannedFile:
    def __init__(
        self,
        path: str,
        blocks: Iterable[Spans],
        undimmed: Callable[[], Iterable[Spans]],
        headers: HeaderMacros | None = None,
        focus: str = "",
    ) -> None:
        self.path = path
        self.blocks = list(blocks)
        self._undimmed = undimmed
        self._headers = headers
        self._focus = focus
        self._passages: dict[tuple[int, int, bool], Passage] = {}
        self._line_indexes: dict[int, list[int]] = {}
        self.numbers = [1]  # Of each block's first line.
        for block in self.blocks:
            self.numbers.append(self.numbers[-1] + block.line_count())

    @cached_property
    def facts(self) -> Facts:
        return facts_of(self.blocks, self.path, self._headers, self._focus)

    @cached_property
    def named(self) -> dict[str, list[Symbol]]:
        return by_name(self.facts.symbols)

    @cached_property
    def macros(self) -> Named:
        return by_name(
            sorted((each for each in self.facts.symbols if each.kind == "macro"), key=lambda each: each.line)
        )

    @cached_property
    def used_namespaces(self) -> frozenset[str]:
        return frozenset(_USING.findall(self.text()))

    @cached_property
    def _branch_starts(self) -> list[int]:
        return sorted(region.start for region in self.facts.regions if region.kind == "branch")

    def has_branch(self, first: int, last: int) -> bool:
        """Whether a branch of an `#if` starts on one of these lines."""
        return bisect_left(self._branch_starts, first) < bisect_right(self._branch_starts, last)

    def branch_at(self, number: int) -> Region | None:
        """The innermost."""
        return next((each for each in reversed(self.facts.regions_at(number)) if each.kind == "branch"), None)

    def symbol_at(self, number: int, column: int) -> Symbol | None:
        """The one whose name is written there."""
        return self._by_place.get((number, column))

    @cached_property
    def _by_place(self) -> dict[tuple[int, int], Symbol]:
        symbols = (each for each in reversed(self.facts.symbols) if each.kind != "launch" and not each.stamped_by)
        return {(each.line, each.column): each for each in symbols}

    @cached_property
    def _owners(self) -> Nest[Symbol]:
        owners = (each for each in self.facts.symbols if each.is_function or each.kind in ("type", "macro"))
        return Nest(sorted(owners, key=lambda symbol: symbol.start))

    def around(self, number: int) -> list[Symbol]:
        """The types, functions and macros that hold a line, the outermost first."""
        return self._owners.around(number)

    def scope_at(self, number: int) -> str:
        around = [each for each in self.around(number) if each.kind != "macro" and each.name]
        around = around or self._namespaces.around(number)
        return around[-1].qualified if around else ""

    @cached_property
    def _namespaces(self) -> Nest[Symbol]:
        return Nest([each for each in self.facts.symbols if each.kind == "namespace"])

    def text(self) -> str:
        return "".join([block.text() for block in self.blocks])

    def passage(self, number: int) -> Passage:
        """The whole of the outermost definition around a line. Dead branches are dimmed, unless the line is in one."""
        around = self.around(number)
        first = min((each.start for each in around), default=max(1, number - _LINES_AROUND))
        last = max((each.end for each in around), default=number + _LINES_AROUND)
        key = first, last, self.is_dead(number)
        if key not in self._passages:
            self._passages[key] = Passage((self._whole if key[2] else self)._lines(first, last), first)
        return self._passages[key]

    def _lines(self, first: int, last: int) -> Spans:
        """Each block is first cut down to the words on them, since it is far longer than most definitions."""
        pieces, number = [], 0
        low = min(bisect_right(self.numbers, first), len(self.blocks)) - 1
        for place, block in enumerate(self.blocks[low : bisect_right(self.numbers, last)], low):
            if place not in self._line_indexes:
                self._line_indexes[place] = block.line_indexes()
            ends, start = self._line_indexes[place], self.numbers[place]
            lowest = min(bisect_left(ends, first - start), len(block.words))
            number = number or start + (ends[lowest - 1] if lowest else 0)
            pieces.append(block.between(lowest, bisect_right(ends, last - start)))
        _, lines, _ = Spans.join(pieces).cut([first - number, last + 1 - number])
        return lines

    def is_dead(self, number: int) -> bool:
        return any(region.is_dead and number > region.body for region in self.facts.regions_at(number))

    @cached_property
    def _whole(self) -> "ScannedFile":
        return ScannedFile(self.path, self._undimmed(), self._undimmed)
