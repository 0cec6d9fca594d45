"""Finds what a name means: among the locals, then in its file, its includes and the project."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hlview.errors import InputError
from hlview.project.codebase import Codebase, ScannedFile, shown_path
from hlview.project.fit import Fit, Question, encloses, fit, is_member
from hlview.project.includes import includes_of
from hlview.project.local_names import Word, label_for, locals_for, visible_among, word_at
from hlview.project.mentions import may_define, mentions, spelling
from hlview.project.owners import Owners
from hlview.project.stamping import files_that_stamp
from hlview.source.places import Place
from hlview.structure.passage import Usage
from hlview.structure.symbols import Symbol, split_name
from hlview.syntax.engine import kinds as k

_USING = re.compile(rb"using\s+namespace\s+(?:\w*\s*::\s*)*(\w+)")
_FOREIGN_NAMESPACES = frozenset(("std", "__gnu_cxx"))
_SECONDARY_KINDS = ("field", "label", "namespace")


class Definition(NamedTuple):
    """A result is worth jumping to only if it is the only one, and sure."""

    symbol: Symbol
    is_sure: bool


def definitions(codebase: Codebase, what: str | Place) -> Iterator[Definition]:
    """The likeliest first."""
    resolver = Resolver(codebase)
    if isinstance(what, str):
        return resolver.of_name(what)
    file = codebase.scanned(what.path)
    if header := _included_at(codebase, file, what):
        return iter([Definition(header, True)])
    return resolver.of_word(word_at(file, what))


class Resolver:
    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._owners = Owners(codebase, lambda word: [each.symbol for each in self.of_word(word, nearby=True)])
        self._answers: dict[tuple[object, ...], list[Definition]] = {}
        self._sifted: dict[tuple[bytes, str], bool] = {}
        self._root = ""
        self._has_prototype = False

    def of_name(self, name: str) -> Iterator[Definition]:
        qualifiers, last = split_name(name)
        question = Question(Usage(last, qualifiers))
        found = False
        for definition in self._search(question, [self._codebase.sources]):
            found = True
            yield definition
        if qualifiers and not found:  # It may be inherited, or the qualifier an alias.
            records = [each.symbol for each in self.of_name("::".join(qualifiers))][:8]
            owners = [owner for record in records for owner in self._owners.of_symbol(record) or ()]
            yield from self._search(question._replace(owners=owners), [self._codebase.sources]) if owners else ()

    def of_word(self, word: Word, nearby: bool = False) -> Iterator[Definition]:
        """If `nearby`, the project is searched only for the body of something that the file or its headers declare."""
        file, usage = word.file, word.passage.usage(word.number)
        line, column = word.passage.place_of(word.number)
        self._root = self._root or file.path
        itself = [each for each in file.facts.symbols if (each.line, each.column) == (line, column)]
        if itself and itself[0].kind not in ("prototype", "launch") and not itself[0].stamped_by:
            return iter([Definition(itself[0], True)])
        if not usage.is_member and not usage.qualifiers and (found := label_for(word) or locals_for(word)):
            return iter([Definition(symbol, len(found) == 1) for symbol in found])
        scope = itself[0].scope if itself and itself[0].kind == "prototype" else file.scope_at(line)
        if itself and itself[0].kind == "prototype":
            usage = usage._replace(qualifiers=[])
        owners = self._owners.for_usage(word, usage)
        namespaces = frozenset(name.decode() for name in _USING.findall(self._codebase.content(file.path)))
        function = file.facts.function_at(line)
        question = Question(usage, file.path, line, scope, owners, function.kind if function else "", namespaces)
        if not nearby:
            return self._answer(word, question, nearby)
        is_ordered = any(each.kind == "macro" for each in file.named.get(usage.name, ()))
        key = (file.path, scope, usage.name, *usage.qualifiers, usage.is_member, usage.arguments, usage.is_qualifier)
        key += (None if owners is None else tuple(owners), is_ordered and line)
        if key not in self._answers:
            self._answers[key] = []  # An alias may lead back to itself.
            self._answers[key] = list(self._answer(word, question, nearby))
        return iter(self._answers[key])

    def of_call(self, word: Word) -> list[Definition]:
        """What runs where this word is called: for an object, its `operator()`."""
        found = list(self.of_word(word, nearby=True))
        place = word.passage.place_of(word.number)
        if len(found) != 1 or found[0].symbol.kind not in ("variable", "field", "parameter"):
            return found
        usage = word.passage.usage(word.number)
        if usage.arguments < 0 or (found[0].symbol.line, found[0].symbol.column) == place:
            return []
        if not (owners := self._owners.of_symbol(found[0].symbol)):
            return []
        usage = Usage("operator()", [], is_member=True, arguments=usage.arguments)
        return list(self._answer(word, Question(usage, word.file.path, place[0], "", owners), nearby=True))

    def _answer(self, word: Word, question: Question, nearby: bool) -> Iterator[Definition]:
        usage, file = question.usage, word.file
        own = visible_among(file.named.get(usage.name, []), file, question.line)
        exact = [each for each in own if fit(each, question) == Fit.EXACT and _is_strong(each)]
        exact = [each for each in exact if each.kind == "macro" and each.line <= question.line] or _innermost(
            exact, question
        )
        # A function may have more overloads in the headers, unless it is a member.
        if exact and (is_member(exact[0]) or not exact[0].is_function or exact[0].kind == "kernel"):
            yield from (Definition(symbol, len(exact) == 1) for symbol in exact)
            return
        if not usage.is_member and not usage.qualifiers:
            question = question._replace(owners=self._owners.around(word, question.scope))
        stages = self._stages(question, nearby)
        yield from self._search(question, stages, [each for each in own if each in exact or not exact])

    def _stages(self, question: Question, nearby: bool) -> Iterator[Sequence[str]]:
        codebase = self._codebase
        near = [*codebase.included_by(question.file), self._root, *codebase.included_by(self._root)]
        seen = {os.path.abspath(question.file)}
        yield _unseen(near, seen)
        if _FOREIGN_NAMESPACES.isdisjoint(question.usage.qualifiers[:1]) and (not nearby or self._has_prototype):
            yield _unseen(codebase.sources, seen)

    def _search(
        self, question: Question, stages: Iterator[Sequence[str]] | list[list[str]], own: Sequence[Symbol] = ()
    ) -> Iterator[Definition]:
        """Gives exact definitions as they come. Others count only if there are none, or no place was given."""
        held: list[tuple[Fit, Symbol]] = []
        has_exact = self._has_prototype = False

        def sort(symbols: Sequence[Symbol]) -> Iterator[Definition]:
            nonlocal has_exact
            for symbol in symbols:
                grade = fit(symbol, question)
                if grade == Fit.EXACT and _is_strong(symbol) and (question.file or symbol.kind not in _SECONDARY_KINDS):
                    has_exact = True
                    yield Definition(symbol, True)
                elif grade:
                    held.append((grade, symbol))
                    self._has_prototype |= symbol.kind == "prototype" and grade > Fit.POSSIBLE

        yield from sort(own)
        doubtful: list[str] = []
        for paths in stages:
            likely, unlikely = self._sift(question, paths)
            doubtful += unlikely
            for symbols in self._codebase.symbols_named(question.usage.name, likely):
                yield from sort(self._under_flags(symbols, question))
            if has_exact or any(_is_strong(symbol) and grade > Fit.POSSIBLE for grade, symbol in held):
                break
            if question.file and question.usage.is_member and any(_is_strong(symbol) for _, symbol in held):
                break
        if not has_exact and not held and (not question.file or question.usage.kind == k.LAUNCHED_KERNEL):
            doubtful += files_that_stamp(self._codebase.sources, self._codebase.content)
            for symbols in self._codebase.symbols_named(question.usage.name, list(dict.fromkeys(doubtful))):
                yield from sort(symbols)
        if not has_exact or not question.file:
            yield from _best_of(held, question, has_exact)

    def _sift(self, question: Question, paths: Sequence[str]) -> tuple[list[str], list[str]]:
        """The files that may define the name, the likeliest first; and the others that mention it."""
        codebase, usage = self._codebase, question.usage
        word = spelling(usage.name)
        holding = codebase.holding(word, paths)
        if usage.is_qualifier:
            namespace = re.compile(rb"namespace\s+(?:\w+::)*%s\b" % re.escape(word))
            opening = [path for path in holding if namespace.search(codebase.content(path))][:1]
        for path in holding:
            if (word, path) not in self._sifted:
                self._sifted[word, path] = may_define(codebase.content(path), word)
        likely = [path for path in holding if self._sifted[word, path]]
        if usage.is_qualifier:
            likely = opening or likely
        if usage.qualifiers and question.owners is not None:
            scopes = {spelling(each.rpartition("::")[2]) for each in (*question.owners, usage.qualifiers[-1])}
            likely = [path for path in likely if any(scope in codebase.content(path) for scope in scopes)] or likely
        if usage.is_member and question.owners is not None:
            scopes = {spelling(each.rpartition("::")[2]) for each in question.owners}
            likely = [path for path in likely if any(scope in codebase.content(path) for scope in scopes)]
        stem = usage.name.lower().replace("_", "")
        folder = os.path.dirname(question.file or codebase.origin)

        def promise(path: str) -> tuple[bool, bool, bool]:
            parent, _, name = path.rpartition("/")
            is_namesake = name.partition(".")[0].lower().replace("_", "") == stem
            return not is_namesake, not set(usage.qualifiers[:1]) <= set(parent.split("/")), parent != folder

        likely.sort(key=promise)
        others = set(holding).difference(likely)
        return likely, [path for path in holding if path in others and any(mentions(codebase.content(path), word))]

    def _under_flags(self, symbols: list[Symbol], question: Question) -> list[Symbol]:
        """Where a file has several and flags may tell them apart, reads its headers for the macros that do."""
        settings = self._codebase.settings
        if len(symbols) > 1 and (settings.arch or settings.defines or settings.undefines or settings.exact):
            return self._codebase.scanned(symbols[0].file).named.get(question.usage.name, [])
        return symbols


def _is_strong(symbol: Symbol) -> bool:
    return symbol.kind != "prototype" and not symbol.is_dead


def _innermost(symbols: list[Symbol], question: Question) -> list[Symbol]:
    """An inner scope's names hide an outer one's, and a record's hide its bases'."""
    owners = [owner.rpartition("::")[2] for owner in question.owners or ()]

    def distance(symbol: Symbol) -> int:
        if (owner := symbol.scope.rpartition("::")[2]) in owners:
            return owners.index(owner) - 1000
        return -len(symbol.scope) if encloses(symbol.scope, question.scope) and not question.usage.qualifiers else 0

    nearest = min(map(distance, symbols), default=0)
    return [symbol for symbol in symbols if distance(symbol) == nearest]


def _best_of(held: list[tuple[Fit, Symbol]], question: Question, has_exact: bool) -> Iterator[Definition]:
    def rank(entry: tuple[Fit, Symbol]) -> tuple[bool, bool, bool, Fit]:
        grade, symbol = entry
        return grade > Fit.POSSIBLE, symbol.kind != "prototype", not symbol.is_dead, grade

    held.sort(key=rank, reverse=True)
    if question.file:
        held = [entry for entry in held if rank(entry) == rank(held[0])]
    elif has_exact or (held and rank(held[0])[:2] == (True, True)):
        held = [entry for entry in held if rank(entry)[:2] == (True, True)]
    for grade, symbol in held:
        yield Definition(symbol, grade > Fit.POSSIBLE and len(held) == 1 and not has_exact)


def _unseen(paths: Sequence[str], seen: set[str]) -> list[str]:
    found = {absolute: path for path in paths if (absolute := os.path.abspath(path)) not in seen}
    seen.update(found)
    return list(found.values())


def _included_at(codebase: Codebase, file: ScannedFile, place: Place) -> Symbol | None:
    written = next((each for each in file.facts.includes if each.line == place.line), None)
    if written is None:
        return None
    includes = includes_of(file.path, codebase.settings) if os.path.isfile(file.path) else []
    path = next((each.path for each in includes if each.line == place.line), None)
    if path is None:
        raise InputError(f"cannot find {written.header}; -I adds a folder to look in")
    return Symbol("file", os.path.basename(path), 1, start=1, end=1, file=shown_path(path))
