"""The words that are built in only as methods, only in a GPU namespace, or only on a barrier object."""

from __future__ import annotations

from collections.abc import Mapping

from hlview.base.patterns import Match, pattern
from hlview.syntax.c.words import SECTION_KINDS
from hlview.syntax.engine import kinds as k

_IN_GPU_NAMESPACE = pattern(f"{k.GPU_NAMESPACE}++ (?: {k.NAMESPACE}{{0,4}} . )?")
_CALL = pattern(f"[{k.CALL}{k.METHOD_CALL}]")
_LONGEST_OBJECT = 24  # In words.


def with_library_words(gaps: list[str], words: list[str], kinds: str, vocabulary: Mapping[str, str]) -> str:
    found: dict[int, str] = {}
    for index in map(Match.start, _CALL.finditer(kinds)):
        if kinds[index] == k.METHOD_CALL:
            section = vocabulary.get("." + words[index])
            if section == "barrier-method":
                section = "gpu.sync()" if _is_on_barrier(gaps, words, index) else None
            if section:
                found[index] = SECTION_KINDS[section]
        elif gaps[index].endswith("::") and _is_scoped_barrier(gaps, words, index, vocabulary):
            found[index] = k.SYNC
    for match in _IN_GPU_NAMESPACE.finditer(kinds):
        index = match.end() - 1
        section = vocabulary.get("::" + words[index])
        if not section and kinds[index] == k.CALL and vocabulary.get(words[index], "").startswith("gpu."):
            section = vocabulary[words[index]]
        if section and (kinds[index] != k.NAME or not section.endswith("()")):
            found[index] = SECTION_KINDS[section]
    return with_kinds(kinds, found)


def with_kinds(kinds: str, changes: Mapping[int, str]) -> str:
    if not changes:
        return kinds
    letters = list(kinds)
    for index, kind in changes.items():
        letters[index] = kind
    return "".join(letters)


def _is_scoped_barrier(gaps: list[str], words: list[str], index: int, vocabulary: Mapping[str, str]) -> bool:
    """As `cute::warpgroup_wait` and `NamedBarrier::sync` are."""
    if vocabulary.get(words[index]) == "gpu.sync()":
        return True
    section = vocabulary.get("." + words[index])
    return section in ("gpu.sync()", "barrier-method") and _is_on_barrier(gaps, words, index)


def _is_on_barrier(gaps: list[str], words: list[str], index: int) -> bool:
    """Without types to go by, names must tell: the object's, or those of the arguments."""
    barrier = pattern(r"""
        (?i: barrier | mbar | latch | semaphore | (?<![a-z]) (?: bars? | order ) (?![a-z]) )
        | Bars? (?![a-z]) | Sync (?![a-z])""")
    names = _object_of(gaps, words, index)
    if barrier.search(" ".join(names)):
        return True
    if not words[index].endswith("wait") or not (arguments := _arguments(gaps, words, index)):
        return False
    # A future or a condition may be called `ready` too, but has no static members.
    is_stage = gaps[index] == "::" and words[index - 1].endswith(("Ready", "Free", "Full", "Empty"))
    return is_stage or bool(pattern(r"(?i: phase | parity | token | arrive | barrier | mbar )").search(arguments))


def _object_of(gaps: list[str], words: list[str], index: int) -> list[str]:
    """The names in the expression before a member: `a`, `b` and `c` in `x = a.b[i]->c().wait()`."""
    names = []
    subscripts = depth = 0
    for place in range(index, max(0, index - _LONGEST_OBJECT), -1):
        gap = gaps[place].replace("->", ".")
        if place != index and depth + subscripts <= 0 and gap.strip() not in (".", "::"):
            break
        subscripts += gap.count("]") - gap.count("[")
        depth += gap.count(")") + gap.count(">") - gap.count("(") - gap.count("<")
        if depth < 0 or ";" in gap:
            break
        if subscripts <= 0:
            names.append(words[place - 1])
    return names


def _arguments(gaps: list[str], words: list[str], index: int) -> str:
    depth, end = 0, index + 1
    while end < min(len(words), index + _LONGEST_OBJECT):
        gap = gaps[end]
        depth += gap.count("(") - gap.count(")")
        if depth <= 0 or ";" in gap:
            break
        end += 1
    return " ".join(words[index + 1 : end])
