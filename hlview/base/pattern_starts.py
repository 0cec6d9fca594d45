"""Finds which characters a pattern's matches can begin with. It reads `re`'s own parse, as `patterns` does."""

from __future__ import annotations

from re import _compiler, _parser  # type: ignore[attr-defined]
from typing import Any

_ASCII = "".join(map(chr, range(128)))


def starts_of(source: str, flags: int) -> str:
    """At least all the ASCII characters before which the pattern can match."""
    tree = _parser.parse(source, flags)
    found, may_be_empty = _of_sequence(tree, tree.state)
    return _ASCII if may_be_empty else "".join(sorted(found))


def _of_sequence(items: Any, state: Any) -> tuple[set[str], bool]:
    found: set[str] = set()
    for operation, value in items:
        more, may_be_empty = _of_item(operation, value, state)
        found |= more
        if not may_be_empty:
            return found, False
    return found, True


def _of_item(operation: Any, value: Any, state: Any) -> tuple[set[str], bool]:
    match operation.name:
        case "LITERAL" | "NOT_LITERAL" | "IN" | "ANY":
            alone = _compiler.compile(_parser.SubPattern(state, [(operation, value)]))
            return {each for each in _ASCII if alone.match(each)}, False
        case "AT" | "ASSERT" | "ASSERT_NOT":
            return set(), True
        case "SUBPATTERN" if not any(value[1:3]):  # It changes no flags.
            return _of_sequence(value[-1], state)
        case "MAX_REPEAT" | "MIN_REPEAT":
            found, may_be_empty = _of_sequence(value[-1], state)
            return found, may_be_empty or not value[0]
        case "BRANCH":
            branches = [_of_sequence(branch, state) for branch in value[1]]
            return set().union(*(found for found, _ in branches)), any(may_be_empty for _, may_be_empty in branches)
    return set(_ASCII), True
