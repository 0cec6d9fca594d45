"""Compiles fixed patterns. All are verbose, and `\\w` means ASCII.

They are stored in the start-up cache. A usual run then needs no `import re`, which would be a sixth of it.
"""

from __future__ import annotations

import _sre  # type: ignore[import-not-found,unused-ignore]
import sys
from functools import cache

from hlview.base.cache import change_time, keep, recall

__all__ = ["Match", "Pattern", "escaped", "pattern"]

# `re` has no public way to store a compiled pattern; its private one is the same in these releases.
_CAN_STORE = sys.implementation.name == "cpython" and sys.version_info < (3, 15)
_STAMP = change_time(__file__)


@cache
def pattern(source: str) -> Pattern[str]:
    if not _CAN_STORE:
        import re

        return re.compile(source, re.VERBOSE | re.ASCII)
    if not (stored := recall(source, _STAMP)):
        keep(source, _STAMP, stored := _program(source))
    flags, code, groups, named = stored
    names = {number: name for name, number in named.items()}
    numbered = tuple(map(names.get, range(groups)))
    program = memoryview(code).cast("I").tolist()
    compiled: Pattern[str] = _sre.compile(source, flags, program, groups - 1, named, numbered)  # type: ignore[attr-defined,unused-ignore]
    return compiled


def _program(source: str) -> tuple[int, bytes, int, dict[str, int]]:
    from array import array
    from re import ASCII, VERBOSE, _compiler, _parser  # type: ignore[attr-defined]

    flags = (VERBOSE | ASCII).value
    tree = _parser.parse(source, flags)
    return flags, array("I", _compiler._code(tree, flags)).tobytes(), tree.state.groups, tree.state.groupdict


def escaped(text: str) -> str:
    """A pattern for just this text."""
    return "".join(each if each.isalnum() else "\\" + each for each in text)


TYPE_CHECKING = False
if TYPE_CHECKING:
    from re import Match, Pattern
else:
    Pattern, Match = type(pattern("")), type(pattern("").match(""))
