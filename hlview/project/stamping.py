"""Finds the macros in other files that may stamp out kernels, from bytes alone."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import TYPE_CHECKING

from hlview.base.settings import Settings
from hlview.errors import InputError
from hlview.project.mentions import content_of

if TYPE_CHECKING:
    from hlview.project.macro_view import MacroView
    from hlview.structure.preprocessor.expander import Lookup

# A macro that stamps out a file's kernels is not far down its includes, and a tree's outline has no time for the rest.
_NEAREST_HEADERS = 24
_DEFINITION = re.compile(rb"#[ \t]*define[ \t]+(\w+)((?:[^\\\n]++|\\[ \t\r]*+\n?)*+)")
_KERNEL_WORD = re.compile(rb"__global__|kernel\s+void|__kernel\b|KERNEL|_GLOBAL\b")


class IncludedMacros:
    """For `structure.stamps`. Nothing is read until it is asked."""

    def __init__(self, path: str, settings: Settings) -> None:
        self._path = path
        self._settings = settings

    def may_stamp(self, name: str) -> bool:
        return name.encode() in self._stamps

    def lookup_at(self, line: int) -> "Lookup":
        return self._view.lookup_at(line)

    @cached_property
    def _stamps(self) -> set[bytes]:
        from hlview.project.includes import files_included

        headers = islice(files_included(self._path, self._settings), _NEAREST_HEADERS)
        return stamps_among(_macros_of(path, self._settings.encoding) for path in headers)

    @cached_property
    def _view(self) -> "MacroView":
        from hlview.project.macro_view import MacroView

        return MacroView(self._path, self._settings)


def included_macros(path: str, settings: Settings) -> IncludedMacros | None:
    return IncludedMacros(path, settings) if path != "-" and os.path.isfile(path) else None


def macros_in(data: bytes) -> list[tuple[bytes, bytes]]:
    """The name and the text of each macro that has brackets, as one that stamps out a kernel must."""
    return [(name, text) for name, text in _DEFINITION.findall(data) if b"(" in text]


def stamps_among(files: Iterable[list[tuple[bytes, bytes]]]) -> set[bytes]:
    """The macros that hold a kernel, and those that lead to them."""
    macros = [macro for macros in files for macro in macros]
    found = {name for name, text in macros if (b"{" in text and _KERNEL_WORD.search(text)) or b"host_name" in text}
    new = found
    while new:
        new = {name for name, text in macros if name not in found and any(inner in text for inner in new)}
        found = found | new
    return found


def files_that_stamp(paths: Sequence[str], content: Callable[[str], bytes]) -> list[str]:
    """Those that may have a kernel whose name is pasted together, and so is not among their bytes."""
    stamps = stamps_among(macros_in(data) for data in map(content, paths) if b"##" in data or b"host_name" in data)
    return [path for path in paths if any(map(content(path).__contains__, stamps))] if stamps else []


@lru_cache(4096)
def _macros_of(path: str, encoding: str) -> list[tuple[bytes, bytes]]:
    try:
        return macros_in(content_of(path, encoding))
    except InputError:
        return []
