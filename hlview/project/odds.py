"""Says how likely a build is to see each of several definitions, from the branches of `#if` that they stand in."""

import os
from bisect import bisect_left
from collections.abc import Callable, Iterator
from enum import IntEnum

from hlview.project.macro_view import MacroView
from hlview.structure.preprocessor.conditions import Condition
from hlview.structure.preprocessor.headers import Directive, directives_in
from hlview.structure.preprocessor.macros import Meaning, Opaque, Undefined, first_name
from hlview.structure.symbols import Symbol
from hlview.syntax.c.directives import ALTERNATIVES, OPENERS

# Branches further out than this are taken to be undecided.
_DEEPEST = 100


class Odds(IntEnum):
    DEAD = 0
    UNLIKELY = 1  # It takes a macro that no flag and no header defines.
    LIKELY = 2
    CERTAIN = 3


class _Group:
    """An `#if` with its alternatives. `odds` grows as they are asked about."""

    def __init__(self, opener: Directive, outer: "_Branch | None") -> None:
        self.directives = [opener]
        self.outer = outer
        self.odds: list[Odds] = []
        self.odds_of_rest = Odds.CERTAIN


# A group, and the place of a branch in it.
_Branch = tuple[_Group, int]


class Branches:
    """A header's conditions are tried with the macros that the viewed file has at `after_includes`."""

    def __init__(self, view: MacroView, after_includes: int, content: Callable[[str], bytes]) -> None:
        self._view = view
        self._after_includes = after_includes
        self._content = content
        self._edges: dict[str, list[tuple[int, _Branch | None]]] = {}

    def in_order(self, symbols: list[Symbol], line: int) -> list[Symbol]:
        """The likeliest first for a use on this line, and the dead marked as such."""
        odds = {symbol: min(self._odds_of(symbol, line), Odds.LIKELY) for symbol in symbols}
        ordered = sorted(symbols, key=odds.__getitem__, reverse=True)
        return [symbol._replace(is_dead=True) if odds[symbol] == Odds.DEAD else symbol for symbol in ordered]

    def is_undecided(self, file: str, line: int, after: int) -> bool:
        return any(odds != Odds.CERTAIN for odds in self._odds_around(file, line, after))

    def _odds_of(self, symbol: Symbol, line: int) -> Odds:
        if symbol.is_dead:
            return Odds.DEAD
        path = os.path.abspath(symbol.file or "-")
        odds = min(self._odds_around(symbol.file, symbol.line), default=Odds.CERTAIN)
        if (
            symbol.kind == "macro"
            and (meaning := self._view.meaning_at(symbol.name, line or self._after_includes)).macros
        ):
            places = [(os.path.abspath(macro.file), macro.line) for macro in meaning.macros]
            if (path, symbol.line) in places:
                return Odds.LIKELY if (path, symbol.line) == places[0] else Odds.UNLIKELY
            is_known = line and not any(isinstance(choice, Opaque) for choice in meaning.choices)
            return Odds.DEAD if is_known and len(places) == 1 and meaning.is_certain else min(odds, Odds.UNLIKELY)
        return odds

    def _odds_around(self, file: str, number: int, after: int = 0) -> Iterator[Odds]:
        """Of each branch that holds the line, and whose `#if` is later than line `after`."""
        if file not in self._edges:
            self._edges[file] = list(_edges_in(directives_in(self._content(file).decode(errors="replace"))))
        edges = self._edges[file]
        branch = edges[bisect_left(edges, number, 1, key=lambda edge: edge[0]) - 1][1]
        for _ in range(_DEEPEST):
            if branch is None or branch[0].directives[0][2] <= after:
                return
            group, place = branch
            for directive in group.directives[len(group.odds) : place + 1]:
                odds = self._odds_that_true(file, directive)
                group.odds.append(min(group.odds_of_rest, odds))
                group.odds_of_rest = min(group.odds_of_rest, Odds(Odds.CERTAIN - odds))
            yield group.odds[place]
            branch = group.outer
        yield Odds.LIKELY

    def _odds_that_true(self, file: str, directive: Directive) -> Odds:
        name, operand, line = directive
        if name == "else":
            return Odds.CERTAIN
        if name.endswith("def"):
            operand = f"{'!' * name.endswith('ndef')}defined {first_name(operand)}"
        path = os.path.abspath(file or "-")

        def meaning_of(macro: str) -> Meaning:
            if file == self._view.path:
                return self._view.meaning_at(macro, line)
            meaning = self._view.meaning_at(macro, self._after_includes)
            # What the header goes on to define, such as its guard, was not there yet.
            earlier = [each for each in meaning.choices if each.line < line or os.path.abspath(each.file) != path]
            return Meaning(*earlier or [Undefined()], deciders=meaning.deciders)

        condition = Condition(operand, meaning_of)
        if (truth := condition.truth()) is not None:
            return Odds.CERTAIN if truth else Odds.DEAD
        return Odds.LIKELY if condition.likely_truth() else Odds.UNLIKELY


def _edges_in(directives: list[Directive]) -> Iterator[tuple[int, _Branch | None]]:
    """The lines after which code stands in another branch, each with that branch."""
    branch: _Branch | None = None
    yield 0, branch
    for directive in directives:
        name, _, line = directive
        if name in OPENERS:
            branch = _Group(directive, branch), 0
        elif name in ALTERNATIVES and branch:
            branch[0].directives.append(directive)
            branch = branch[0], branch[1] + 1
        elif name == "endif" and branch:
            branch = branch[0].outer
        yield line, branch
