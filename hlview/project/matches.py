"""Searches the text of every file in a project."""

import os
from collections.abc import Iterator
from itertools import chain

from hlview.base.typed_pattern import typed_pattern
from hlview.errors import HlviewError
from hlview.project.codebase import Codebase
from hlview.project.contents import content_of, looks_binary
from hlview.project.references import LONGEST_TEXT, Reference
from hlview.project.source_files import may_be_source
from hlview.source.folders import files_under
from hlview.source.reader import Input

_SECONDS_FOR_A_FILE = 5


def matches(codebase: Codebase, text: str) -> Iterator[Reference]:
    """The first match on each line. Binary files, and those that git ignores, are left out."""
    pattern, settings = typed_pattern(text), codebase.settings
    # A plain word is ruled out far more quickly in bytes.
    needle = text.lower().encode() if text.isascii() and text.replace("_", "a").isalnum() else b""

    def lines_in(path: str) -> Iterator[Reference]:
        is_binary = settings.encoding == "utf-8" and looks_binary(path)
        if is_binary and not may_be_source(path, settings):
            return
        data = content_of(path, settings.encoding)
        if needle not in data.lower():
            return
        whole = data.decode("utf-8-sig", "replace")
        number, counted, start = 1, 0, 0
        while start < len(whole) and (match := pattern.search(whole, start, timeout=_SECONDS_FOR_A_FILE)):
            if is_binary:
                next(Input(path).chunks())  # It says why a source cannot be read.
            first, start = whole.rfind("\n", 0, match.start()) + 1, whole.find("\n", match.start()) + 1 or len(whole)
            number, counted = number + whole.count("\n", counted, first), first
            line = whole[first : min(start, first + LONGEST_TEXT)].rstrip("\n")
            yield Reference(path, number, match.start() - first + 1, "text", "", line, False, len(match[0]))

    def search(path: str) -> list[Reference]:
        try:
            return list(lines_in(path))
        except TimeoutError:
            raise HlviewError(f"the pattern takes too long, in {path}") from None

    for found in codebase.sweep(search, _all_files(codebase)):
        yield from chain.from_iterable(found.values())


def _all_files(codebase: Codebase) -> Iterator[str]:
    def report(path: str, error: OSError) -> None:
        codebase.skip(path, error.strerror or str(error))

    seen: set[str] = set()
    for place in codebase.places_searched():
        for path in files_under(place, report, hidden_folders=False) if os.path.isdir(place) else [place]:
            if path not in seen:
                seen.add(path)
                yield path
