"""Finds the words that name a declaration's type, an alias's target, and a record's bases."""

from hlview.structure.passage import Passage
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine import signs

_TYPES = k.kinds_of("type") + k.DECLTYPE
_MAY_BE_TYPES = k.CAPITALISED + k.ALL_CAPS + k.NAME
_HOLDERS = frozenset("unique_ptr shared_ptr make_unique make_shared vector array optional span deque".split())
_LONGEST = 400


def type_of(passage: Passage, index: int, is_parameter: bool = False) -> int:
    """The last word of the type with which this word is declared; or else -1. For `auto`, what its value names."""
    offset = passage.offsets[index] - 1
    found = doubtful = -1
    for _ in range(_LONGEST):
        mark = passage.at(offset)
        if mark in ";{}(<:" or (mark == "," and is_parameter) or mark == k.TEMPLATE:
            break
        if mark in ")]>":
            is_qualifier = passage.at(offset + 1) == signs.SCOPE
            offset = passage.opener_of(offset) - is_qualifier
        elif mark in ",=":
            found = doubtful = -1  # That was another declarator.
        elif passage.at(offset + 1) == signs.SCOPE:
            pass
        elif mark in _TYPES and found < 0:
            found = offset
        elif mark in _MAY_BE_TYPES and (doubtful < 0 or mark != k.ALL_CAPS):
            doubtful = offset
        offset -= 1
    word = passage.index_at(found if found >= 0 else doubtful)
    if word >= 0 and passage.spans.words[word] == "auto":
        return _named_by_value(passage, passage.offsets[index])
    return word


def held_by(passage: Passage, index: int, is_indirect: bool) -> list[int]:
    """`T` for the word `vector` in `vector<T>` and its like, whose members are reached through it.

    A template of any name is taken to hold its arguments, if it is subscripted or followed as a pointer.
    """
    offset = passage.offsets[index]
    is_holder = passage.spans.words[index] in _HOLDERS or (is_indirect and passage.at(offset) in _TYPES)
    if not is_holder or passage.at(offset + 1) != "<":
        return []
    return _last_words(passage, offset + 2, ">")[: None if is_indirect else 1]


def is_element_of(passage: Passage, index: int, value: int) -> bool:
    """As `a` is of `b` in `auto a = b[i]` and in `for (auto a : b)`."""
    return value > index and (
        passage.at(passage.offsets[index] + 1) == ":" or passage.at(passage.offsets[value] + 1) == "["
    )


def target_of(passage: Passage, index: int) -> int:
    """The last word of the type that this alias stands for; or else -1."""
    offset = passage.offsets[index]
    if passage.at(offset + 1) == "=":
        return next(iter(_last_words(passage, offset + 2, ";")), -1)
    return type_of(passage, index)


def bases_of(passage: Passage, index: int) -> list[int]:
    offset = passage.after_arguments(passage.offsets[index])
    offset += passage.at(offset) == k.CONTEXTUAL
    return _last_words(passage, offset + 1, "{") if passage.at(offset) == ":" else []


def _named_by_value(passage: Passage, offset: int) -> int:
    """In `= T(…)`, `= f(…)`, `= a.b[i]` or `= static_cast<T*>(…)`, the name that gives the value its type."""
    if passage.at(offset + 1) not in "=:":
        return -1
    offset += 2 + (passage.at(offset + 2) in signs.POINTER + signs.TIMES + k.NEW)
    if passage.at(offset) == k.CAST:
        return next(iter(_last_words(passage, offset + 2, ">")), -1)
    return next(iter(_last_words(passage, offset, ";)?" + signs.OTHER + signs.TIMES)), -1)


def _last_words(passage: Passage, offset: int, ends: str) -> list[int]:
    """For each item of a list, its last name outside all brackets."""
    found, last, depth = [], -1, 0
    for _ in range(_LONGEST):
        mark = passage.at(offset)
        if mark == ";" or (not depth and mark in ends + ","):
            found += [passage.index_at(last)] * (last >= 0)
            if mark != ",":
                break
            last = -1
        depth += (mark in "([{") - (mark in ")]}")
        if not depth and mark not in signs.ALL + k.CV + k.ACCESS + k.SPECIFIER:
            last = offset
        offset = passage.after_arguments(offset)
    return found
