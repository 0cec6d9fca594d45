"""One file in memory: its spans, its facts, and the passage around any line."""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from functools import cached_property

from hlview.structure.fact_lists import Nest
from hlview.structure.facts import Facts, facts_of
from hlview.structure.passage import Passage
from hlview.structure.stamps import HeaderMacros
from hlview.structure.symbols import Region, Symbol
from hlview.syntax.engine.spans import Spans

_LINES_AROUND = 40


def by_name(symbols: Iterable[Symbol]) -> dict[str, list[Symbol]]:
    named: dict[str, list[Symbol]] = {}
    for symbol in symbols:
        if symbol.kind != "launch":
            named.setdefault(symbol.name, []).append(symbol)
            if symbol.mangled:
                named.setdefault(symbol.mangled, []).append(symbol)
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
    def branches(self) -> list[Region]:
        return [region for region in self.facts.regions if region.kind == "branch"]

    def symbols_on(self, number: int) -> list[Symbol]:
        return self._by_line.get(number, [])

    @cached_property
    def _by_line(self) -> dict[int, list[Symbol]]:
        by_line: dict[int, list[Symbol]] = {}
        for symbol in self.facts.symbols:
            by_line.setdefault(symbol.line, []).append(symbol)
        return by_line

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
            numbers, blocks = self.numbers, self.blocks
            if key[2]:
                numbers, blocks = self._whole.numbers, self._whole.blocks
            low = min(bisect_right(numbers, first), len(blocks)) - 1
            joined = Spans.join(blocks[low : bisect_right(numbers, last)])
            _, lines, _ = joined.cut([first - numbers[low], last + 1 - numbers[low]])
            self._passages[key] = Passage(lines, first)
        return self._passages[key]

    def is_dead(self, number: int) -> bool:
        return any(region.is_dead and number > region.body for region in self.facts.regions_at(number))

    @cached_property
    def _whole(self) -> "ScannedFile":
        return ScannedFile(self.path, self._undimmed(), self._undimmed)
