"""Says how likely a build is to see each of several definitions, from the branches of `#if` that they stand in."""

import os
from collections.abc import Callable
from enum import IntEnum

from hlview.project.macro_view import MacroView
from hlview.structure.preprocessor.conditions import Condition
from hlview.structure.preprocessor.headers import Directive, directives_in
from hlview.structure.preprocessor.macros import Meaning, Opaque, Undefined, first_name
from hlview.structure.symbols import Symbol
from hlview.syntax.c.directives import ALTERNATIVES, OPENERS


class Odds(IntEnum):
    DEAD = 0
    UNLIKELY = 1  # It takes a macro that no flag and no header defines.
    LIKELY = 2
    CERTAIN = 3


class Branches:
    """A header's conditions are tried with the macros that the viewed file has at `after_includes`."""

    def __init__(self, view: MacroView, after_includes: int, content: Callable[[str], bytes]) -> None:
        self._view = view
        self._after_includes = after_includes
        self._content = content
        self._directives: dict[str, list[Directive]] = {}
        self._of_branch: dict[tuple[str, int], Odds] = {}

    def in_order(self, symbols: list[Symbol], line: int) -> list[Symbol]:
        """The likeliest first for a use on this line, and the dead marked as such."""
        odds = {symbol: min(self._odds_of(symbol, line), Odds.LIKELY) for symbol in symbols}
        ordered = sorted(symbols, key=odds.__getitem__, reverse=True)
        return [symbol._replace(is_dead=True) if odds[symbol] == Odds.DEAD else symbol for symbol in ordered]

    def is_undecided(self, file: str, line: int, after: int) -> bool:
        groups = (each for each in self._groups_around(file, line) if each[0][2] > after)
        return any(self._odds_of_branch(file, group) != Odds.CERTAIN for group in groups)

    def _odds_of(self, symbol: Symbol, line: int) -> Odds:
        if symbol.is_dead:
            return Odds.DEAD
        path = os.path.abspath(symbol.file or "-")
        groups = self._groups_around(symbol.file, symbol.line)
        odds = min((self._odds_of_branch(symbol.file, group) for group in groups), default=Odds.CERTAIN)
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

    def _groups_around(self, file: str, number: int) -> list[list[Directive]]:
        """For each open `#if`, its directives up to that of the line's branch."""
        if file not in self._directives:
            self._directives[file] = directives_in(self._content(file).decode(errors="replace"))
        groups: list[list[Directive]] = []
        for directive in self._directives[file]:
            name, _, line = directive
            if line >= number:
                break
            if name in OPENERS:
                groups.append([directive])
            elif name in ALTERNATIVES and groups:
                groups[-1].append(directive)
            elif name == "endif" and groups:
                groups.pop()
        return groups

    def _odds_of_branch(self, file: str, group: list[Directive]) -> Odds:
        key = file, group[-1][2]
        if key not in self._of_branch:
            self._of_branch[key] = min(self._odds_that(file, each, each is group[-1]) for each in group)
        return self._of_branch[key]

    def _odds_that(self, file: str, directive: Directive, holds: bool) -> Odds:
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
            return Odds.CERTAIN if truth == holds else Odds.DEAD
        return Odds.LIKELY if bool(condition.likely_truth()) == holds else Odds.UNLIKELY
