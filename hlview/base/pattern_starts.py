"""Finds which characters a pattern's matches can begin with. It reads `re`'s own parse, as `patterns` does."""

from __future__ import annotations

import re
from re import _parser  # type: ignore[attr-defined]
from typing import Any

_ASCII = frozenset(map(chr, range(128)))
_CATEGORIES = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w"}
# When case is ignored, these match letters beyond ASCII too, such as the Kelvin sign.
_HAVE_FOREIGN_CASES = set("iks")


def starts_of(source: str, flags: int) -> str:
    """At least all the ASCII characters before which the pattern can match."""
    found, may_be_empty = _of_sequence(_parser.parse(source, flags))
    return "".join(sorted(_ASCII if may_be_empty else found | set("".join(found).swapcase())))


def _of_sequence(items: Any) -> tuple[set[str], bool]:
    found: set[str] = set()
    for operation, value in items:
        more, may_be_empty = _of_item(operation.name, value)
        found |= more
        if not may_be_empty:
            return found, False
    return found, True


def _of_item(operation: str, value: Any) -> tuple[set[str], bool]:
    match operation:
        case "LITERAL":
            return _between(value, value), False
        case "IN":
            return _of_set(value), False
        case "AT" | "ASSERT" | "ASSERT_NOT":
            return set(), True
        case "SUBPATTERN":
            return _of_sequence(value[-1])
        case "MAX_REPEAT" | "MIN_REPEAT":
            found, may_be_empty = _of_sequence(value[-1])
            return found, may_be_empty or not value[0]
        case "BRANCH":
            branches = list(map(_of_sequence, value[1]))
            return set().union(*(found for found, _ in branches)), any(may_be_empty for _, may_be_empty in branches)
    return set(_ASCII), True


def _of_set(members: Any) -> set[str]:
    if members[0][0].name == "NEGATE":
        return set(_ASCII - {chr(value) for operation, value in members if operation.name == "LITERAL"})
    found: set[str] = set()
    for operation, value in members:
        if operation.name == "CATEGORY":
            category = _CATEGORIES.get(value.name.removeprefix("CATEGORY_"), "(?s:.)")
            found.update(re.findall(category, "".join(_ASCII)))
        else:
            found |= _between(*value) if operation.name == "RANGE" else _between(value, value)
    return found


def _between(first: int, last: int) -> set[str]:
    return set(map(chr, range(first, min(last + 1, 128)))) | (_HAVE_FOREIGN_CASES if last > 127 else set())
