"""Finds the uses of a name in code, each with its role and the function that it is in."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, chain
from operator import add
from typing import NamedTuple

from hlview.project.codebase import Codebase
from hlview.project.definitions import definitions
from hlview.project.fit import Fit, Question, fit, is_constructor, is_member
from hlview.project.local_names import label_for, locals_for, word_at, word_in
from hlview.project.mentions import mentions, spelling
from hlview.project.namesakes import Namesakes
from hlview.project.scanned_file import ScannedFile
from hlview.project.search import is_strong
from hlview.source.places import Place
from hlview.structure import declarations
from hlview.structure.passage import NOT_NAMES, Passage, Usage
from hlview.structure.skeleton import FUNCTIONS
from hlview.structure.symbols import Symbol, split_name
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.dimmed import Dimmed
from hlview.syntax.engine.spans import Spans

LONGEST_TEXT = 1000
_WORDS_AROUND = 300
_MOST_TARGETS = 200
_NOT_CODE = NOT_NAMES - {k.TEXT} | set(k.kinds_of("operator", "punctuation"))


class Reference(NamedTuple):
    """`role` is definition, declaration, call, launch or use; and text, for what a search finds."""

    file: str
    line: int
    column: int
    role: str
    function: str
    text: str
    is_dead: bool = False
    length: int = 0  # Of what was found.
    within: Symbol | None = None  # The function or the macro that it stands in.


def references(codebase: Codebase, what: str | Place) -> Iterator[Reference]:
    """A bare name means every word that is spelt so. A place or a qualified name leaves out its namesakes."""
    if isinstance(what, str):
        qualifiers, name = split_name(what)
        targets = [each.symbol for each in definitions(codebase, what)] if qualifiers else []
        if qualifiers and not targets:
            targets = [Symbol("variable", name, 0, scope="::".join(qualifiers))]
        return uses_of(codebase, name, targets)
    word = word_at(codebase.scanned(what.path), what)
    if not word.passage.usage(word.number).is_member and (local := label_for(word) or locals_for(word)):
        return _uses_of_local(word.file, local)
    found = list(definitions(codebase, what))
    return uses_of(codebase, word.text, [each.symbol for each in found if each.symbol.kind != "file"], what.path)


def uses_of(codebase: Codebase, name: str, targets: Sequence[Symbol], first: str = "") -> Iterator[Reference]:
    """With `targets`, only the uses that may mean one of them."""
    if targets:
        yield from Uses(codebase, name, first).meaning(targets)
        return

    def search(path: str) -> list[Reference]:
        return [reference for reference, _, _ in _uses_in(codebase.scanned_around(path, name, has_focus=True), name)]

    for paths in codebase.rounds(partial(_has_word, spelling(name)), _with_first(codebase, codebase.sources(), first)):
        for found in codebase.each(search, paths):
            yield from found or ()


def _has_word(word: bytes, data: bytes) -> bool:
    return word in data and any(mentions(data, word))


def _with_first(codebase: Codebase, paths: Iterable[str], first: str) -> Iterable[str]:
    if not (first := first or codebase.origin):
        return paths
    absolute, base = os.path.abspath(first), os.path.basename(first)
    return chain([first], (path for path in paths if not path.endswith(base) or os.path.abspath(path) != absolute))


class _Use(NamedTuple):
    """With all that its file tells of what it means."""

    reference: Reference
    symbol: Symbol | None  # If it is where that is defined or declared.
    question: Question
    nearer: list[Symbol]  # What the file defines for itself hides what it might include.

    def may_mean(self, targets: Sequence[Symbol], sorts: set[tuple[str, str]]) -> bool:
        if symbol := self.symbol:
            scope = symbol.scope.rpartition("::")[0] if is_constructor(symbol) else symbol.scope
            return targets[0].kind == "macro" or any(each in (scope, symbol.scope) for each, _ in sorts)
        if self.nearer:
            return any((each.scope, each.kind) in sorts for each in self.nearer)
        return any(fit(target, self.question) for target in targets)


class Uses:
    """Those of one name. Each file is scanned once, however many of the name's meanings are asked about."""

    def __init__(self, codebase: Codebase, name: str, first: str = "") -> None:
        self._codebase = codebase
        self._name = name
        word = spelling(name)
        paths = _with_first(codebase, codebase.holding(word, codebase.project), first)
        self._paths = [path for path in paths if _has_word(word, codebase.content(path))]
        self._found: dict[str, list[_Use]] = {}

    def meaning(self, targets: Sequence[Symbol]) -> Iterator[Reference]:
        namesakes = Namesakes(self._codebase, targets, self._paths)
        paths = [path for path in self._paths if not namesakes.hide_targets_in(path)]
        unread = [path for path in paths if path not in self._found]
        self._found |= {path: self._search(path) for path in unread if self._codebase.is_kept(path)}
        arriving = self._codebase.each(self._search, [path for path in unread if path not in self._found])
        sorts, some = {(each.scope, each.kind) for each in targets}, targets[:_MOST_TARGETS]
        for path in paths:
            if path not in self._found:
                arrived = next(arriving)
                self._found[path] = arrived or []
            yield from (use.reference for use in self._found[path] if use.may_mean(some, sorts))

    def _search(self, path: str) -> list[_Use]:
        """Leaves out the locals of that name."""
        file = self._codebase.scanned_around(path, self._name, has_focus=False)
        found = _uses_in(file, self._name)
        has_locals = any(each.role == "definition" and not symbol for each, _, symbol in found)
        own = [each for each in file.named.get(self._name, ()) if is_strong(each) and not each.is_function]
        uses = []
        for reference, usage, symbol in found:
            if symbol or not has_locals or not _is_local(file, reference, usage):
                question = _question(file, reference.line, usage)
                nearer = [each for each in own[:_MOST_TARGETS] if fit(each, question) == Fit.EXACT]
                uses.append(_Use(reference, symbol, question, nearer))
        return uses


def _uses_in(file: ScannedFile, name: str) -> list[tuple[Reference, Usage, Symbol | None]]:
    own = {(each.line, each.column): each for each in file.named.get(name, ())}
    found = []
    for number, spans, is_dead in _pieces(file):
        for statement, index, line, column, text in _mentions(name, spans, number):
            usage, symbol = statement.usage(index), own.get((line, column))
            role = _role(statement, index, usage, symbol)
            found.append((_reference(file, line, column, name, role, text, is_dead), usage, symbol))
    return sorted(found, key=lambda each: (each[0].line, each[0].column))


def _mentions(name: str, spans: Spans, number: int) -> Iterator[tuple[Passage, int, int, int, str]]:
    """For each: its statement, its index there, its line, its column and the text of its line."""
    if name not in spans.words:
        return
    text, line_indexes = spans.text(), spans.line_indexes()
    ends = list(accumulate(map(add, map(len, spans.gaps), map(len, spans.words))))
    statement, first, serves_to = None, 0, 0
    for index in _indexes_of(name, spans):
        if statement is None or index >= serves_to:
            first, last = _statement_around(spans, index)
            statement = Passage(spans.between(first, last), 0)
            # Without its end, a statement serves only for the words whose arguments it is likely to hold.
            serves_to = (
                last if last < index + _WORDS_AROUND or spans.kinds[first] == k.DIRECTIVE else last - _WORDS_AROUND // 3
            )
        start = ends[index] - len(name)
        line_start = text.rfind("\n", 0, start) + 1
        line = text[line_start : line_start + LONGEST_TEXT].partition("\n")[0]
        inner = statement.macro_around(index - first) or (statement, index - first)
        yield *inner, number + line_indexes[index], start - line_start + 1, line


def _reference(file: ScannedFile, line: int, column: int, name: str, role: str, text: str, is_dead: bool) -> Reference:
    around = [each for each in file.around(line) if each.is_function or each.kind == "macro"]
    around = [each for each in around if each.line != line or each.column <= column] or around
    functions = [each.name for each in around if each.is_function]
    within = around[-1] if around else None
    function = functions[-1] if functions else ""
    return Reference(file.path, line, column, role, function, text[:LONGEST_TEXT], is_dead, len(name), within)


def _pieces(file: ScannedFile) -> Iterator[tuple[int, Spans, bool]]:
    for number, block in zip(file.numbers, file.blocks, strict=False):
        yield number, block, False
        if isinstance(block, Dimmed):
            yield from ((number + index, spans, True) for index, spans in block.dead)


def _indexes_of(name: str, spans: Spans) -> Iterator[int]:
    index = -1
    for _ in range(spans.words.count(name)):
        index = spans.words.index(name, index + 1)
        if spans.kinds[index] not in _NOT_CODE:
            yield index


def _statement_around(spans: Spans, index: int) -> tuple[int, int]:
    """In a directive, that is the whole directive."""
    start = spans.kinds.rfind(k.DIRECTIVE, 0, index)
    if start >= 0 and (end := spans.kinds.find(k.DIRECTIVE_END, start)) > index:
        return start, end + 1
    gaps, first, last = spans.gaps, index, index + 1
    while first > max(0, index - _WORDS_AROUND) and not (";" in gaps[first] and _is_code(spans, first)):
        first -= 1
    while last < min(len(spans.words), index + _WORDS_AROUND) and ";" not in gaps[last]:
        last += 1
    return first, last


def _is_code(spans: Spans, gap: int) -> bool:
    return spans.kinds.rfind(k.DIRECTIVE, 0, gap) <= spans.kinds.rfind(k.DIRECTIVE_END, 0, gap)


def _role(statement: Passage, index: int, usage: Usage, symbol: Symbol | None) -> str:
    if usage.kind == k.LAUNCHED_KERNEL:
        return "launch"
    if symbol:
        return "declaration" if symbol.kind == "prototype" else "definition"
    declared = dict(statement.declared.get(usage.name, ())).get(index)
    if declared == declarations.FORWARD_TYPE or usage.kind in FUNCTIONS:
        return "declaration"
    if declared and not (usage.kind == k.PARAMETER and statement.spans.kinds.startswith(k.DEFINED_MACRO)):
        return "definition"
    if usage.kind in k.CALL + k.METHOD_CALL:  # In Python, whose brackets are words, that is all there is to go by.
        return "call"
    return "call" if usage.arguments >= 0 and usage.kind not in k.kinds_of("keyword", "attribute") else "use"


def _is_local(file: ScannedFile, use: Reference, usage: Usage) -> bool:
    if usage.is_member or usage.qualifiers:
        return False
    passage = file.passage(use.line)
    return (index := passage.word_at(use.line, use.column)) >= 0 and bool(locals_for(word_in(file, passage, index)))


def _question(file: ScannedFile, line: int, usage: Usage) -> Question:
    if usage.qualifiers:  # A namespace is what it says, and a type may be an alias or have bases.
        may_be_any = not usage.qualifiers[-1].islower()
    else:
        may_be_any = usage.is_member or any(map(_may_inherit, file.around(line)))
    return Question(usage, file.path, line, file.scope_at(line), None if may_be_any else ())


def _may_inherit(symbol: Symbol) -> bool:
    return symbol.kind in ("type", "macro") or is_member(symbol)


def _uses_of_local(file: ScannedFile, local: list[Symbol]) -> Iterator[Reference]:
    name = local[0].name
    places = {(each.line, each.column) for each in local}
    lines = file.text().split("\n")
    whole = file.passage(local[0].line)
    for index in _indexes_of(name, whole.spans):
        word = word_in(file, whole, index)
        usage = word.passage.usage(word.number)
        meant = [] if usage.is_member or usage.qualifiers else label_for(word) or locals_for(word)
        if any((each.line, each.column) in places for each in meant):
            line, column = whole.place_of(index)
            role = "definition" if (line, column) in places else "call" if usage.arguments >= 0 else "use"
            yield _reference(file, line, column, name, role, lines[line - 1], file.is_dead(line))
