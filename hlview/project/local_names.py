"""The word at a place, and what it means if that is settled nearby: a parameter, a local variable or a label."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from hlview.errors import InputError
from hlview.project.scanned_file import ScannedFile
from hlview.source.places import Place
from hlview.structure import declarations
from hlview.structure.passage import NOT_NAMES, Passage
from hlview.structure.statements import on_one_line
from hlview.structure.symbols import Region, Symbol
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import Spans

_KIND_OF_ROLE = {declarations.IN_HEADER: "variable", declarations.AFTER_BRACE: "variable"}
_CALLS = k.LAUNCHED_KERNEL + k.DECLARED_KERNEL + k.CALL + k.METHOD_CALL + k.MACRO_CALL + k.LABEL
_BUILT_IN = k.kinds_of("keyword", "type.builtin", "gpu.qualifier", "gpu.memory", "asm.instruction", "asm.modifier")
_KEYWORD_TYPES = frozenset("auto bool char double float int long short signed unsigned".split())
_COMMENTS = k.kinds_of("comment")
_LONGEST_TEXT = 400
_SIGNS = k.kinds_of("operator", "punctuation")


class Word(NamedTuple):
    file: ScannedFile
    passage: Passage
    number: int  # Among the passage's words.

    @property
    def text(self) -> str:
        return self.passage.spans.words[self.number]

    def other(self, number: int) -> "Word":
        return Word(self.file, self.passage, number)


def word_in(file: ScannedFile, passage: Passage, index: int) -> Word:
    """A word in a directive gets that as its passage."""
    return Word(file, *(passage.macro_around(index) or (passage, index)))


def word_at(file: ScannedFile, place: Place) -> Word:
    """The name at a place. From a keyword or from no column, it is the line's next call, or else its next name."""
    if not file.blocks or place.line >= file.numbers[-1] + bool(file.blocks[-1].text().rpartition("\n")[2]):
        raise InputError(f"{file.path} has no line {place.line}")
    passage = file.passage(place.line)
    words, kinds = passage.spans.words, passage.spans.kinds
    names = [
        (index, column)
        for index in passage.words_on(place.line)
        if (column := passage.place_of(index)[1]) + len(words[index]) > place.column
        and words[index]
        and kinds[index] not in NOT_NAMES
    ]
    names = [(index, column) for index, column in names if kinds[index] not in _SIGNS]
    under = passage.word_at(place.line, place.column)
    # A qualifier in capitals is a project's own macro, and so may be a type that is built into other languages.
    is_keyword = kinds[under] in _BUILT_IN and not words[under].isupper() if under >= 0 else True
    if under >= 0 and kinds[under] == k.BUILTIN_TYPE:
        is_keyword = words[under] in _KEYWORD_TYPES
    if names and names[0][0] == under and not is_keyword:
        return word_in(file, passage, under)
    if under >= 0 and kinds[under] in k.kinds_of("comment", "string"):
        raise InputError(f"{file.path}:{place.line}:{place.column} is in a comment or a string")
    later = [index for index, _ in names if kinds[index] not in _BUILT_IN]
    if not later:
        raise InputError(f"there is no name at {file.path}:{place.line}" + f":{place.column}" * bool(place.column))
    return word_in(file, passage, next((index for index in later if kinds[index] in _CALLS), later[0]))


def word_of(file: ScannedFile, symbol: Symbol) -> Word | None:
    passage = file.passage(symbol.line)
    index = passage.word_at(symbol.line, symbol.column)
    return word_in(file, passage, index) if index >= 0 else None


def label_for(word: Word) -> list[Symbol]:
    if word.passage.spans.kinds[word.number] != k.LABEL and word.text[0] not in "$.":
        return []
    labels = [each for each in word.file.named.get(word.text, ()) if each.kind == "label"]
    line, _ = word.passage.place_of(word.number)
    function = word.file.facts.function_at(line)
    return [each for each in labels if function is None or function.start <= each.line <= function.end] or labels


def locals_for(word: Word) -> list[Symbol]:
    """One declaration; or several, if branches of `#if` that may both be live each have one."""
    file, passage, index = word
    kinds = passage.spans.kinds
    if kinds[index] == k.PARAMETER and kinds.startswith(k.DEFINED_MACRO):
        return [_local(word.other(passage.spans.words.index(word.text, 1)), declarations.PARAMETER)]
    line, _ = passage.place_of(index)
    found = []
    for declaration, role in passage.declarations_for(index):
        symbol = _local(word.other(declaration), role)
        if known := file.symbol_at(symbol.line, symbol.column):
            if known.kind != "type" or not any(each.is_function for each in file.around(known.line)):
                break  # It is no local, and may have overloads or specialisations.
            symbol = known
        apart = _branches_apart(file, symbol.line, line)
        if not _excludes(file, apart, line):
            found.append(symbol._replace(is_conditional=bool(apart)))
            if not apart:
                break
    return found


def local_field_for(word: Word, receiver: int) -> list[Symbol]:
    """For `x` in `v.x`, if `v` is a local variable of a record with no name."""
    passage = word.passage
    for declaration, role in passage.declarations_for(receiver) if receiver >= 0 else ():
        if role == declarations.AFTER_BRACE:
            closer = passage.shape.rfind("}", 0, passage.offsets[declaration])
            body = range(passage.opener_of(closer), closer)
            fields = (index for index, _ in passage.declared.get(word.text, ()) if passage.offsets[index] in body)
            return [_local(word.other(index), "field") for index in fields][:1]
        break
    return []


def locals_named(file: ScannedFile, name: str) -> list[Symbol]:
    """Every declaration of a name that the file's facts do not have."""
    lines = [number for number, line in enumerate(file.text().split("\n"), 1) if name in line]
    found = {
        _local(Word(file, passage, index), role)
        for passage in {id(each): each for each in map(file.passage, lines)}.values()
        for index, role in passage.declared.get(name, ())
    }
    return sorted(found, key=lambda symbol: (symbol.line, symbol.column))


def visible_among(symbols: Sequence[Symbol], file: ScannedFile, number: int) -> Sequence[Symbol]:
    """Leaves out what another branch of an `#if` around the line defines, and macros that a later one replaces."""
    if len(symbols) < 2:
        return symbols

    def is_excluded(symbol: Symbol) -> bool:
        return symbol.is_conditional and _excludes(file, _branches_apart(file, symbol.line, number), number)

    macros = file.macros.get(symbols[0].name, [])
    current: list[Symbol] = []
    if not any(each.kind == "macro" for each in file.around(number)):
        for place in reversed(range(bisect_right(macros, number, key=lambda macro: macro.line))):
            if not is_excluded(macro := macros[place]):
                current.append(macro)
                if not macro.is_dead and not _branches_apart(file, macro.line, number):
                    break
    if all(each.is_dead for each in current):
        return [each for each in symbols if not is_excluded(each)] or symbols
    others = [each for each in symbols if each.kind != "macro"] if len(macros) != len(symbols) else []
    return sorted(current + [each for each in others if not is_excluded(each)], key=lambda each: each.line)


def _branches_apart(file: ScannedFile, declared: int, used: int) -> list[Region]:
    """The branches that hold the declaration and not the use, and that are not known to be taken."""
    branches = [each for each in file.facts.regions_at(declared) if each.kind == "branch"]
    return [each for each in branches if not each.start <= used <= each.end]


def _excludes(file: ScannedFile, branches: list[Region], used: int) -> bool:
    groups = {each.group for each in file.facts.regions_at(used) if each.kind == "branch"} if branches else ()
    return any(branch.group in groups for branch in branches)


def _local(word: Word, role: str) -> Symbol:
    passage = word.passage
    line, column = passage.place_of(word.number)
    on_line = [index for index in passage.words_on(line)[:_LONGEST_TEXT] if passage.spans.kinds[index] not in _COMMENTS]
    piece = passage.spans.between(on_line[0], on_line[-1] + 1) if on_line else Spans.signs(word.text)
    piece.gaps[0], piece.gaps[-1] = piece.gaps[0].rpartition("\n")[2], piece.gaps[-1].partition("\n")[0]
    around = word.file.around(line)
    return Symbol(
        _KIND_OF_ROLE.get(role, role), word.text, line, column, line, line, around[-1].qualified if around else "",
        len(around), word.file.path, word.file.is_dead(line), on_one_line(piece.text())[:_LONGEST_TEXT].rstrip(" ;{"),
    )  # fmt: skip
