"""Finds what a name means: among the locals, then in its file, its includes and the project."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence

from hlview.base.memo import Memo
from hlview.errors import InputError
from hlview.project.codebase import Codebase
from hlview.project.fit import Fit, Question, candidates, encloses, fit, is_constructor, is_member, takes
from hlview.project.local_names import (
    Word,
    label_for,
    local_field_for,
    locals_for,
    locals_named,
    visible_among,
    word_at,
)
from hlview.project.mentions import may_give_body, spelling
from hlview.project.owners import Owners
from hlview.project.roots import shown_path
from hlview.project.scanned_file import ScannedFile
from hlview.project.search import Definition, Search, is_strong
from hlview.project.sifting import FileGroup
from hlview.project.unit import Unit
from hlview.source.places import Place
from hlview.structure.passage import Usage
from hlview.structure.symbols import Symbol, split_name
from hlview.syntax.engine import kinds as k

__all__ = ["Definition", "Resolver", "definitions"]

_MOST_FILES_FOR_LOCALS = 50
_NEAREST_HEADERS = 16
_MOST_RECORDS = 8
_HEADERS = (".h", ".hpp", ".cuh", ".clh", ".inc", ".inl")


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
    """The first file that it is asked about is the one that is compiled: its headers are every header's."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._owners = Owners(codebase, self._meanings, self._type_by_macro)
        self._answers: dict[tuple[object, ...], list[Definition]] = {}
        self._units: dict[str, Unit] = {}
        self._kindred: dict[tuple[str, ...], FileGroup] = {}
        self._absolute = Memo(os.path.abspath, 1 << 24)
        self._root: ScannedFile | None = None

    def of_name(self, name: str) -> Iterator[Definition]:
        codebase = self._codebase
        qualifiers, last = split_name(name)
        question = Question(Usage(last, qualifiers))
        search, word, found = Search(codebase, question), spelling(last), False
        holding: list[str] = []

        def rounds() -> Iterator[list[str]]:
            for paths in codebase.rounds(lambda data: word in data, codebase.sources()):
                holding.extend(paths)
                yield paths

        for definition in search.results([rounds()]):
            found = True
            yield definition
        if found:
            return
        if qualifiers:  # It may be inherited, or the qualifier an alias.
            records = [each.symbol for each in self.of_name("::".join(qualifiers))][:_MOST_RECORDS]
            if owners := [owner for record in records for owner in self._owners.of_symbol(record) or ()]:
                yield from Search(codebase, question._replace(owners=owners)).results([[holding]])
            return
        likely = search.sift(holding)[0][:_MOST_FILES_FOR_LOCALS]
        for symbols in codebase.each(lambda path: locals_named(codebase.scanned(path), last), likely):
            yield from (Definition(each, False) for each in symbols or ())

    def of_word(self, word: Word) -> Iterator[Definition]:
        question = self._question(word)
        return self._answer(word, question, nearby=False) if isinstance(question, Question) else iter(question)

    def nearby(self, word: Word) -> list[Definition]:
        """The project is searched only for the body of something that the file or its headers declare.

        Words that must mean the same get the very same list.
        """
        question, file = self._question(word), word.file
        if not isinstance(question, Question):
            return question
        usage, owners, line = question.usage, question.owners, question.line
        key: tuple[object, ...] = (file.path, question.scope, usage.name, *usage.qualifiers, usage.is_member)
        key += (usage.arguments, usage.is_qualifier, usage.is_tag, None if owners is None else tuple(owners))
        if len(file.named.get(usage.name, ())) > 1:
            key += (line if usage.name in file.macros else file.branch_at(line),)
        if key not in self._answers:
            self._answers[key] = []  # An alias may lead back to itself.
            self._answers[key] = list(self._answer(word, question, nearby=True))
        return self._answers[key]

    def _question(self, word: Word) -> Question | list[Definition]:
        """Or the answer, if the word is a definition or a local."""
        file, usage = word.file, word.passage.usage(word.number)
        line, column = word.passage.place_of(word.number)
        self._root = self._root or file
        itself = file.symbol_at(line, column)
        if itself and itself.kind != "prototype":
            return [Definition(itself, True)]
        if not usage.qualifiers and (found := self._local(word, usage)):
            return [Definition(symbol, len(found) == 1) for symbol in found]
        scope, usage = (itself.scope, usage._replace(qualifiers=[])) if itself else (file.scope_at(line), usage)
        owners, function = self._owners.for_usage(word, usage), file.facts.function_at(line)
        return Question(usage, file.path, line, scope, owners, function.kind if function else "", file.used_namespaces)

    def of_call(self, word: Word) -> list[Definition]:
        """What runs where this word is called: for an object, its `operator()`."""
        found = self.nearby(word)
        if len(found) != 1 or found[0].symbol.kind not in ("variable", "field", "parameter"):
            return found
        place, usage = word.passage.place_of(word.number), word.passage.usage(word.number)
        if usage.arguments < 0 or (found[0].symbol.line, found[0].symbol.column) == place:
            return []
        if not (owners := self._owners.of_symbol(found[0].symbol)):
            return []
        usage = Usage("operator()", [], is_member=True, arguments=usage.arguments)
        return list(self._answer(word, Question(usage, word.file.path, place[0], "", owners), nearby=True))

    def unincluded(self, word: Word) -> list[Symbol]:
        """What a plain call may mean that no header declares: a host program may join its kernels' files."""
        usage, path = word.passage.usage(word.number), word.file.path
        is_plain = usage.kind in k.CALL + k.MACRO_CALL and not (usage.is_member or usage.qualifiers)
        is_beside_root = os.path.dirname(path) == os.path.dirname((self._root or word.file).path)
        # What a library's header leaves undeclared is the system's.
        if not is_plain or usage.name.startswith("__") or (word.file.facts.includes and not is_beside_root):
            return []
        if self._meanings(word):
            return []
        if (key := (os.path.dirname(path), usage.name, usage.arguments)) not in self._answers:
            question = Question(usage, path, 0, word.file.scope_at(word.passage.place_of(word.number)[0]), ())
            codebase, name, endings = self._codebase, spelling(usage.name), (os.path.splitext(path)[1], *_HEADERS)
            if endings not in self._kindred:
                self._kindred[endings] = FileGroup(each for each in codebase.sources() if each.endswith(endings))
            kindred = codebase.holding(name, self._kindred[endings])
            kindred = [each for each in kindred if codebase.passes(may_give_body, name, each)]
            self._answers[key] = list(Search(codebase, question).results([[kindred]]))
        symbols = (each.symbol for each in self._answers[key])
        found = [each for each in symbols if is_strong(each) and (each.is_function or each.kind == "macro")]
        return [each for each in found if os.path.dirname(each.file) == key[0]] or found

    def is_undecided(self, file: ScannedFile, line: int, after: int) -> bool:
        """Whether the line stands in a branch of an `#if`, later than line `after`, that the flags leave open."""
        return self._unit(self._root or file).branches.is_undecided(file.path, line, after)

    def is_member_of_unknown(self, word: Word) -> bool:
        """Whether it is called as a member of a template parameter, say."""
        usage, self._root = word.passage.usage(word.number), self._root or word.file
        is_member = usage.is_member or bool(usage.qualifiers)
        return is_member and usage.arguments >= 0 and self._owners.for_usage(word, usage) is None

    def _meanings(self, word: Word) -> list[Symbol]:
        return [each.symbol for each in self.nearby(word)]

    def _unit(self, file: ScannedFile) -> Unit:
        if file.path not in self._units:
            self._units[file.path] = Unit(self._codebase, file)
        return self._units[file.path]

    def _by_branches(self, file: ScannedFile, line: int) -> Callable[[list[Symbol]], list[Symbol]]:
        """Orders what a use on this line may mean."""
        root = self._root or file
        return lambda symbols: self._unit(root).branches.in_order(symbols, line if file is root else 0)

    def _live_first(self, word: Word, symbols: list[Symbol]) -> list[Symbol]:
        if len(symbols) < 2 or not any(each.is_conditional for each in symbols):
            return symbols
        in_order = self._by_branches(word.file, word.passage.place_of(word.number)[0])
        return [each for each in in_order(symbols) if not each.is_dead] or symbols

    def _local(self, word: Word, usage: Usage) -> list[Symbol]:
        if usage.is_member:
            return local_field_for(word, usage.receiver)
        found = label_for(word) or locals_for(word)
        if found := [each for each in found if not usage.is_tag or each.kind in ("type", "template-parameter")]:
            return self._live_first(word, found)
        is_variable = usage.kind == k.NAME and not usage.is_qualifier and usage.name not in word.file.named
        return self._unit(word.file).declared_by_macro(word) if is_variable else []

    def _type_by_macro(self, symbol: Symbol) -> list[Symbol]:
        """What the type of a variable that a macro declares may be."""
        file = self._codebase.scanned(symbol.file)
        if not (name := self._unit(file).types.get(symbol)):
            return []
        question = Question(Usage(name, [], is_qualifier=True), file.path, symbol.line, symbol.scope, ())
        search = Search(self._codebase, question, self._by_branches(file, question.line))
        return [each.symbol for each in search.results(self._stages(question, search, True), file.named.get(name, ()))]

    def _answer(self, word: Word, question: Question, nearby: bool) -> Iterator[Definition]:
        """A type that is called stands for its constructors."""
        count = question.usage.arguments
        for found in self._named(word, question, nearby):
            record = found.symbol
            is_built = record.kind == "type" and count >= 0 and record.end > record.line
            named = self._codebase.scanned(record.file, headers=False).named.get(record.name, []) if is_built else []
            inside = [each for each in named if each.is_function and record.line <= each.line <= record.end]
            if is_built:  # Or they are defined apart from it, in the file at hand.
                own = (each for each in word.file.named.get(record.name, ()) if each.is_function and not each.depth)
                inside += [each for each in own if is_constructor(each) and each not in inside]
            constructors = [each for each in inside if not each.is_dead and takes(each, count)]
            yield from [found._replace(symbol=each) for each in constructors] or [found]

    def _named(self, word: Word, question: Question, nearby: bool) -> Iterator[Definition]:
        usage, file = question.usage, word.file
        own = visible_among(candidates(file.named.get(usage.name, []), question), file, question.line)
        exact = [each for each in own if fit(each, question) == Fit.EXACT and is_strong(each)]
        macros = [each for each in exact if each.kind == "macro" and each.line <= question.line]
        exact = macros or _innermost(exact, question)
        # A function may have more overloads in the headers, unless it is a member.
        if exact and (is_member(exact[0]) or not exact[0].is_function or exact[0].kind == "kernel"):
            exact = self._live_first(word, exact)
            yield from (Definition(symbol, len(exact) == 1) for symbol in exact)
            return
        if not usage.is_member and not usage.qualifiers:
            question = question._replace(owners=self._owners.around(word, question.scope))
        search = Search(self._codebase, question, self._by_branches(file, question.line))
        yield from search.results(self._stages(question, search, nearby), exact or own, nearby)

    def _stages(self, question: Question, search: Search, nearby: bool) -> Iterator[Iterable[Sequence[str]]]:
        codebase, root = self._codebase, self._root.path if self._root else question.file
        seen, word = {self._absolute[question.file]}, spelling(question.usage.name)

        def holding(*groups: FileGroup) -> list[str]:
            paths = (path for group in groups for path in codebase.holding(word, group))
            found = {absolute: path for path in paths if (absolute := self._absolute[path]) not in seen}
            seen.update(found)
            return list(found.values())

        def headers() -> Iterator[Sequence[str]]:
            yield holding(codebase.with_headers(question.file, _NEAREST_HEADERS))
            yield holding(*map(codebase.with_headers, dict.fromkeys((question.file, root))))

        yield headers()
        if question.usage.qualifiers[:1] != ["std"] and (not nearby or search.prototypes):
            if nearby:  # A body is mostly beside its prototype, and the project may be a whole home folder.
                yield [holding(codebase.beside(search.prototypes[0].file))]
            yield [holding(codebase.project)]


def _innermost(symbols: list[Symbol], question: Question) -> list[Symbol]:
    """An inner scope's names hide an outer one's, and a record's hide its bases'."""
    owners = [owner.rpartition("::")[2] for owner in question.owners or ()]

    def distance(symbol: Symbol) -> int:
        if (owner := symbol.scope.rpartition("::")[2]) in owners:
            return owners.index(owner) - 1000
        return -len(symbol.scope) if encloses(symbol.scope, question.scope) and not question.usage.qualifiers else 0

    nearest = min(map(distance, symbols), default=0)
    return [symbol for symbol in symbols if distance(symbol) == nearest]


def _included_at(codebase: Codebase, file: ScannedFile, place: Place) -> Symbol | None:
    written = next((each for each in file.facts.includes if each.line == place.line), None)
    if written is None:
        return None
    from hlview.project.includes import includes_of

    includes = includes_of(file.path, codebase.settings) if os.path.isfile(file.path) else []
    path = next((each.path for each in includes if each.line == place.line), None)
    if path is None:
        raise InputError(f"cannot find {written.header}; -I adds a folder to look in")
    return Symbol("file", os.path.basename(path), 1, start=1, end=1, file=shown_path(path))
