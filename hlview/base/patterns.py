"""Compiles the patterns that every run needs. All are verbose, and `\\w` means ASCII."""

import _sre  # type: ignore[import-not-found,unused-ignore]
import re
import sys
from functools import cache

from hlview.base.cache import remember

_FLAGS = (re.VERBOSE | re.ASCII).value
# `re` has no public way to store a compiled pattern; its private one is the same in these releases.
_CAN_STORE = sys.implementation.name == "cpython" and sys.version_info < (3, 15)


@cache
def pattern(source: str) -> re.Pattern[str]:
    if not _CAN_STORE:
        return re.compile(source, _FLAGS)
    code, groups, named = remember(source, lambda: _program(source))
    names = {number: name for name, number in named.items()}
    numbered = tuple(map(names.get, range(groups)))
    compiled: re.Pattern[str] = _sre.compile(
        source, _FLAGS, memoryview(code).cast("I").tolist(), groups - 1, named, numbered
    )  # type: ignore[attr-defined,unused-ignore]
    return compiled


def _program(source: str) -> tuple[bytes, int, dict[str, int]]:
    from array import array
    from re import _compiler, _parser  # type: ignore[attr-defined]

    tree = _parser.parse(source, _FLAGS)
    return array("I", _compiler._code(tree, _FLAGS)).tobytes(), tree.state.groups, tree.state.groupdict
