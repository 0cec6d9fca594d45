"""Finds the uses of a name in code, each with its role and the function that it is in."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hlview.project.codebase import Codebase
from hlview.project.definitions import definitions
from hlview.project.fit import Fit, Question, fit, is_constructor, is_member
from hlview.project.local_names import label_for, locals_for, word_at, word_in
from hlview.project.mentions import mentions, spelling
from hlview.project.scanned_file import ScannedFile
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


def launches(codebase: Codebase, what: str | Place) -> Iterator[Reference]:
    """A kernel's launches; or else its other uses, since it may be launched through a wrapper or a variable."""
    others: list[Reference] | None = []
    for reference in references(codebase, what):
        if reference.role == "launch":
            others = None
            yield reference
        elif others is not None and reference.role in ("use", "call"):
            others.append(reference)
    yield from others or ()


def uses_of(codebase: Codebase, name: str, targets: Sequence[Symbol], first: str = "") -> Iterator[Reference]:
    """With `targets`, only the uses that may mean one of them."""
    word, first = spelling(name), first or codebase.origin
    paths = list(codebase.sources)
    if first:
        paths = [first, *(path for path in paths if os.path.abspath(path) != os.path.abspath(first))]
    paths = [path for path in codebase.holding(word, paths) if any(mentions(codebase.content(path), word))]

    def search(path: str) -> list[Reference]:
        data = codebase.content(path)
        # Whether the last mention is a definition shows by the end of its statement. The rest need not be scanned.
        end = data.find(b";", data.rfind(word))
        last_line = (
            data.count(b"\n", 0, end) + 1
            if end >= 0 and data.count(b"\r") == data.count(b"\r\n") and not targets
            else 0
        )
        return list(_uses_in(codebase.scanned_in_part(path, last_line, "" if targets else name), name, targets))

    for found in codebase.each(search, paths):
        yield from found or ()


def _uses_in(file: ScannedFile, name: str, targets: Sequence[Symbol]) -> Iterator[Reference]:
    found = []
    own = {(each.line, each.column): each for each in file.named.get(name, ())}
    for number, spans, is_dead in _pieces(file):
        if name not in spans.words:
            continue
        line_indexes, lines = spans.line_indexes(), spans.text().split("\n")
        for index in _indexes_of(name, spans):
            first, last = _statement_around(spans, index)
            statement = Passage(
                spans.between(first, last), number + line_indexes[first] - spans.gaps[first].count("\n")
            )
            statement, inner = statement.macro_around(index - first) or (statement, index - first)
            line, text = number + line_indexes[index], lines[line_indexes[index]]
            column = _column(spans, index)
            usage, symbol = statement.usage(inner), own.get((line, column))
            role = _role(statement, inner, usage, symbol)
            if not targets or _may_mean(file, line, column, usage, symbol, targets):
                found.append(_reference(file, line, column, name, role, text, is_dead))
    return iter(sorted(found))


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


def _column(spans: Spans, index: int) -> int:
    width = 1
    while index and "\n" not in spans.gaps[index]:
        width += len(spans.gaps[index]) + len(spans.words[index - 1])
        index -= 1
    return width + len(spans.gaps[index].rpartition("\n")[2])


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
    return "call" if usage.arguments >= 0 and usage.kind not in k.kinds_of("keyword", "attribute") else "use"


def _may_mean(
    file: ScannedFile, line: int, column: int, usage: Usage, symbol: Symbol | None, targets: Sequence[Symbol]
) -> bool:
    if symbol:
        scope = symbol.scope.rpartition("::")[0] if is_constructor(symbol) else symbol.scope
        return any(each.scope in (scope, symbol.scope) or each.kind == "macro" for each in targets)
    if not usage.is_member and not usage.qualifiers:
        passage = file.passage(line)
        if (index := passage.word_at(line, column)) >= 0 and locals_for(word_in(file, passage, index)):
            return False
    around = file.around(line)
    may_inherit = any(each.kind in ("type", "macro") or is_member(each) for each in around)
    is_named_owner = bool(usage.qualifiers) and usage.qualifiers[-1].islower()
    owners = None if usage.is_member or (usage.qualifiers and not is_named_owner) or may_inherit else ()
    question = Question(usage, file.path, line, file.scope_at(line), () if is_named_owner else owners)
    # What the file defines for itself hides what it might include.
    own = [each for each in file.named.get(usage.name, ()) if each.kind != "prototype" and not each.is_dead]
    own = [each for each in own if fit(each, question) == Fit.EXACT and not each.is_function]
    if own and not any((mine.scope, mine.kind) == (each.scope, each.kind) for mine in own for each in targets):
        return False
    return any(fit(target, question) for target in targets)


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
