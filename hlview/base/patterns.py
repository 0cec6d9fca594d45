"""Compiles fixed patterns. They are verbose unless taken `as_written`, and `\\w` means ASCII.

They are stored in the start-up cache. A usual run then needs no `import re`, which would be a sixth of it.
"""

from __future__ import annotations

import _sre  # type: ignore[import-not-found,unused-ignore]
import sys
from functools import cache

from hlview.base.cache import SHELF, Shelf, change_time

__all__ = [
    "CAN_STORE", "Match", "Pattern", "Program", "as_written", "escaped", "loaded", "pattern", "program_of", "stored",
]  # fmt: skip

# `re` has no public way to store a compiled pattern; its private one is the same in these releases.
CAN_STORE = sys.implementation.name == "cpython" and sys.version_info < (3, 15)
_STAMP = change_time(__file__)
_VERBOSE_ASCII = 64 | 256

# A compiled pattern as plain data: its flags, its code, how many groups it has, their numbers by name, and their names.
Program = tuple[int, bytes, int, dict[str, int], tuple[str | None, ...]]


@cache
def pattern(source: str, flags: int = _VERBOSE_ASCII) -> Pattern[str]:
    if not CAN_STORE:
        import re

        return re.compile(source, flags)
    return stored(source, flags, SHELF)


def stored(source: str, flags: int, shelf: Shelf) -> Pattern[str]:
    key = f"{flags} {source}"
    if not (program := shelf.recall(key, _STAMP)):
        shelf.keep(key, _STAMP, program := program_of(source, flags))
    return loaded(source, program)


def as_written(source: str) -> Pattern[str]:
    """With none of the flags: spaces count, and `\\w` is any letter."""
    return pattern(source, 0)


def program_of(source: str, flags: int) -> Program:
    from array import array
    from re import _compiler, _parser  # type: ignore[attr-defined]

    tree = _parser.parse(source, flags)
    code = array("I", _compiler._code(tree, flags)).tobytes()
    groups, numbers = tree.state.groups, tree.state.groupdict
    names = {number: name for name, number in numbers.items()}
    return flags | tree.state.flags, code, groups - 1, numbers, tuple(map(names.get, range(groups)))


def loaded(source: str, program: Program) -> Pattern[str]:
    flags, code, groups, numbers, names = program
    words = memoryview(code).cast("I").tolist()
    compiled: Pattern[str] = _sre.compile(source, flags, words, groups, numbers, names)  # type: ignore[attr-defined,unused-ignore]
    return compiled


def escaped(text: str) -> str:
    """A pattern for just this text."""
    return "".join(each if each.isalnum() else "\\" + each for each in text)


TYPE_CHECKING = False
if TYPE_CHECKING:
    from re import Match, Pattern
else:
    Pattern, Match = type(pattern("")), type(pattern("").match(""))
