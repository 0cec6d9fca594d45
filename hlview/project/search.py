"""Searches files for the symbols that fit a question, the likeliest files first."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from hlview.project.codebase import Codebase
from hlview.project.fit import Fit, Question, candidates, fit
from hlview.project.mentions import (
    holds,
    may_define,
    may_give_body,
    may_name_type,
    may_open_record,
    mentions,
    opens_namespace,
    spelling,
)
from hlview.project.reading import has_flags
from hlview.project.stamping_files import files_that_stamp
from hlview.structure.symbols import Symbol
from hlview.syntax.engine import kinds as k

MOST_OVERLOADS = 64
_SECONDARY_KINDS = ("field", "label", "namespace")


class Definition(NamedTuple):
    """A result is worth jumping to only if it is the only one, and sure."""

    symbol: Symbol
    is_sure: bool


def is_strong(symbol: Symbol) -> bool:
    return symbol.kind != "prototype" and not symbol.is_dead


class Search:
    """Gives exact definitions as they come. Others count only if there are none, or if no place was given.

    `by_branches` orders symbols by how likely their branches of `#if` are, and marks the dead.
    """

    def __init__(
        self, codebase: Codebase, question: Question, by_branches: Callable[[list[Symbol]], list[Symbol]] = list
    ) -> None:
        self._codebase = codebase
        self._question = question
        self._by_branches = by_branches
        self._given = 0
        self._is_in_later_stage = False
        self._rivals: list[Symbol] = []  # Exact, but another branch may have a likelier one.
        self._held: list[tuple[Fit, Symbol]] = []

    @property
    def prototypes(self) -> list[Symbol]:
        return [symbol for grade, symbol in self._held if symbol.kind == "prototype" and grade > Fit.POSSIBLE]

    def results(
        self, stages: Iterable[Iterable[Sequence[str]]], own: Sequence[Symbol] = (), nearby: bool = False
    ) -> Iterator[Definition]:
        """A later stage of files is searched only if the earlier ones have no good answer.

        A stage is the files that hold the name. It comes in batches, so that the first answers need not wait for all.
        If `nearby`, a later stage ends at the first file that has an answer; and of the members that any type may
        have, only enough are sought to show that they are too many to follow.
        """
        codebase, question = self._codebase, self._question
        is_sampling = (
            nearby and question.owners is None and (question.usage.is_member or bool(question.usage.qualifiers))
        )
        yield from self._take(own)
        doubtful: list[str] = []
        for stage in stages:
            for paths in stage:
                likely, others = self.sift(paths)
                doubtful += others
                if is_sampling:
                    likely.sort(key=lambda path: len(codebase.content(path)))
                for symbols in codebase.symbols_named(question.usage.name, likely, is_sampling):
                    yield from self._take(self._under_flags(symbols))
                    if nearby and self._is_in_later_stage and (self._given or self._rivals):
                        break
                    if is_sampling and len(self._held) > MOST_OVERLOADS:
                        break
            yield from self._settle_rivals()
            self._is_in_later_stage = True
            least = Fit.POSSIBLE if question.usage.is_member else Fit.LIKELY
            if self._given or any(is_strong(symbol) and grade >= least for grade, symbol in self._held):
                break
        yield from self._settle_rivals()
        if not self._given and not self._held and (not question.file or question.usage.kind == k.LAUNCHED_KERNEL):
            word = spelling(question.usage.name)
            paths = [path for path in doubtful if any(mentions(codebase.content(path), word))]
            paths += files_that_stamp(codebase, codebase.sources())
            for symbols in codebase.symbols_named(question.usage.name, list(dict.fromkeys(paths))):
                yield from self._take(symbols)
        if not self._given or not question.file:
            yield from self._best_held()

    def sift(self, holding: Sequence[str]) -> tuple[list[str], list[str]]:
        """Of the files that hold the name: those that may define it, the likeliest first; and the others."""
        codebase, question, usage = self._codebase, self._question, self._question.usage
        word = spelling(usage.name)
        likely = holding
        if question.owners is not None and (usage.qualifiers or usage.is_member):
            scopes = {spelling(each.rpartition("::")[2]) for each in (*question.owners, *usage.qualifiers[-1:])}
            likely = [path for path in likely if any(codebase.passes(holds, scope, path) for scope in scopes)]
            if usage.is_member:
                likely = [path for path in likely if self._may_have_member(path, scopes, word)]
            likely = likely or ([] if usage.is_member else holding)
        opening = []
        if usage.is_qualifier or usage.kind == k.NAMESPACE:  # Of the many files that open a namespace, one will do.
            opening = [next((path for path in likely if codebase.passes(opens_namespace, word, path)), "")]
        lacks_only_body = any(symbol.kind == "prototype" and "(" in symbol.signature for _, symbol in self._held)
        test = may_give_body if lacks_only_body and self._is_in_later_stage else may_define
        test = may_name_type if usage.kind == k.BUILTIN_TYPE and self._is_in_later_stage else test
        likely = list(filter(None, opening)) or [path for path in likely if codebase.passes(test, word, path)]
        folder = os.path.dirname(question.file or codebase.origin)

        stems = {_stem(usage.name), *(_stem(symbol.file) for _, symbol in self._held if symbol.kind == "prototype")}

        def promise(path: str) -> tuple[bool, bool, bool]:
            parent, is_namesake = os.path.dirname(path), _stem(path) in stems
            return not set(usage.qualifiers[:1]) <= set(parent.split("/")), not is_namesake, parent != folder

        chosen = set(likely)
        return sorted(likely, key=promise), [path for path in holding if path not in chosen]

    def _may_have_member(self, path: str, records: set[bytes], word: bytes) -> bool:
        codebase = self._codebase
        return codebase.passes(holds, b"::" + word, path) or any(
            codebase.passes(may_open_record, record, path) for record in records
        )

    def _take(self, symbols: Sequence[Symbol]) -> Iterator[Definition]:
        question = self._question
        for symbol in candidates(symbols, question):
            grade = fit(symbol, question)
            if grade < Fit.EXACT or not is_strong(symbol) or (not question.file and symbol.kind in _SECONDARY_KINDS):
                self._held += [(grade, symbol)] * bool(grade)
            elif question.file and (symbol.is_conditional or symbol.kind == "macro"):
                self._rivals.append(symbol)
            else:
                self._given += 1
                yield Definition(symbol, True)

    def _settle_rivals(self) -> Iterator[Definition]:
        rivals, self._rivals = self._rivals, []
        if rivals and (len(rivals) > 1 or has_flags(self._codebase.settings)):
            rivals = self._by_branches(rivals)
        self._held += [(Fit.EXACT, symbol) for symbol in rivals if symbol.is_dead]
        for symbol in rivals:
            if not symbol.is_dead:
                self._given += 1
                yield Definition(symbol, True)

    def _under_flags(self, symbols: Sequence[Symbol]) -> Sequence[Symbol]:
        """With no place to start from, a file's own headers tell which of its branches the flags choose."""
        if self._question.file or not has_flags(self._codebase.settings):
            return symbols
        if not any(symbol.is_conditional for symbol in symbols):
            return symbols
        return self._codebase.scanned(symbols[0].file).named.get(symbols[0].name, [])

    def _best_held(self) -> Iterator[Definition]:
        def rank(entry: tuple[Fit, Symbol]) -> tuple[bool, bool, bool, Fit]:
            grade, symbol = entry
            return grade > Fit.POSSIBLE, symbol.kind != "prototype", not symbol.is_dead, grade

        held = sorted(self._held, key=rank, reverse=True)
        if self._question.file:
            held = [entry for entry in held if rank(entry) == rank(held[0])]
        elif self._given or (held and all(rank(held[0])[:2])):
            held = [entry for entry in held if all(rank(entry)[:2])]
        symbols = [symbol for _, symbol in held]
        if len(symbols) > 1 and any(symbol.is_conditional for symbol in symbols):
            symbols = self._by_branches(symbols)
        for symbol in symbols:
            yield Definition(symbol, len(held) == 1 and held[0][0] > Fit.POSSIBLE and not self._given)


def _stem(path: str) -> str:
    return os.path.basename(path).partition(".")[0].lower().replace("_", "")
