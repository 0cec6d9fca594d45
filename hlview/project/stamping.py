"""Finds the macros in other files that may stamp out kernels, from bytes alone."""

import os
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from hlview.base.patterns import pattern
from hlview.base.settings import Settings
from hlview.errors import InputError
from hlview.project.contents import content_of
from hlview.structure.lazy import cached_property

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hlview.project.macro_view import MacroView
    from hlview.structure.preprocessor.expander import Lookup

# A macro that stamps out a file's kernels is not far down its includes, and a tree's outline has no time for the rest.
_NEAREST_HEADERS = 16
_MOST_NAMES, _MOST_INNER_MACROS = 200, 8
_DEFINITION = r"\# [ \t]* define [ \t]+ (\w+) ( \( [^()]*+ \) (?: [^\\\n]++ | \\[ \t]*+\n? )*+ )"
_KERNEL_WORD = r"__global__ | kernel \s+ void | __kernel\b | KERNEL | _GLOBAL\b"
_STATEMENT_CALL = r"[;)}] [\s\\]*+ (\w++) \s*+ \("


class IncludedMacros:
    """For `structure.stamps`. Nothing is read until it is asked."""

    def __init__(self, path: str, settings: Settings) -> None:
        self._path = path
        self._settings = settings
        self._known: dict[str, bool] = {}
        self._read: list[dict[str, str]] = []

    def may_stamp(self, name: str) -> bool:
        """Whether the macro holds a kernel, or begins a statement with one that does."""
        if name not in self._known:
            self._known[name] = False  # A macro may name itself.
            text = next((macros[name] for macros in self._nearest() if name in macros), "")
            inner = pattern(_STATEMENT_CALL).findall(text)[:_MOST_INNER_MACROS]
            self._known[name] = holds_kernel(text) or (
                len(self._known) < _MOST_NAMES and any(map(self.may_stamp, inner))
            )
        return self._known[name]

    def lookup_at(self, line: int) -> "Lookup":
        return self._view.lookup_at(line)

    def _nearest(self) -> Iterator[dict[str, str]]:
        """The macros of each header, which is read only when it is reached."""
        yield from self._read.copy()
        for path in self._unread:
            self._read.append(_macros_of(path, self._settings.encoding))
            yield self._read[-1]

    @cached_property
    def _unread(self) -> Iterator[str]:
        from hlview.project.near_headers import headers_near

        return islice(headers_near(self._path, self._settings), _NEAREST_HEADERS)

    @cached_property
    def _view(self) -> "MacroView":
        from hlview.project.macro_view import MacroView

        return MacroView(self._path, self._settings)


def included_macros(path: str, settings: Settings) -> IncludedMacros | None:
    return IncludedMacros(path, settings) if path != "-" and os.path.isfile(path) else None


def holds_kernel(text: str) -> bool:
    return ("{" in text and pattern(_KERNEL_WORD).search(text) is not None) or "host_name" in text


def macros_in(data: bytes) -> list[tuple[str, str]]:
    """Those with parameters, each with all that follows its name."""
    return pattern(_DEFINITION).findall(data.decode("latin-1"))


@lru_cache(4096)
def _macros_of(path: str, encoding: str) -> dict[str, str]:
    try:
        return dict(macros_in(content_of(path, encoding)))
    except InputError:
        return {}
