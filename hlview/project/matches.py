"""Searches the text of every file in a project."""

import os
from collections.abc import Iterator
from itertools import islice

from hlview.base.typed_pattern import typed_pattern
from hlview.errors import InputError
from hlview.project.codebase import Codebase
from hlview.project.contents import content_of
from hlview.project.parallel import in_order
from hlview.project.references import LONGEST_TEXT, Reference
from hlview.source.folders import files_under

_BATCH = 32
_SECONDS_FOR_A_FILE = 5
_BINARY_PROBE = 8000


def matches(codebase: Codebase, text: str) -> Iterator[Reference]:
    """The first match on each line. Binary files, and those that git ignores, are left out."""
    pattern = typed_pattern(text)
    # A plain word is ruled out far more quickly in bytes.
    needle = text.lower().encode() if text.isascii() and text.replace("_", "a").isalnum() else b""

    def search(path: str) -> Iterator[Reference]:
        with open(path, "rb") as file:
            head = file.read(_BINARY_PROBE)
        if b"\0" in head and not head.startswith((b"\xff\xfe", b"\xfe\xff")) and codebase.settings.encoding == "utf-8":
            return
        data = content_of(path, codebase.settings.encoding)
        if needle not in data.lower():
            return
        whole = data.decode("utf-8-sig", "replace")
        number, counted, start = 1, 0, 0
        while start < len(whole) and (match := pattern.search(whole, start, timeout=_SECONDS_FOR_A_FILE)):
            first, start = whole.rfind("\n", 0, match.start()) + 1, whole.find("\n", match.start()) + 1 or len(whole)
            number, counted = number + whole.count("\n", counted, first), first
            line = whole[first : min(start, first + LONGEST_TEXT)].rstrip("\n")
            yield Reference(path, number, match.start() - first + 1, "text", "", line, False, len(match[0]))

    def search_all(batch: list[str]) -> tuple[list[Reference], dict[str, str]]:
        found: list[Reference] = []
        faults = {}
        for path in batch:
            try:
                found += search(path)
            except TimeoutError:
                raise InputError(f"the pattern takes too long, in {path}") from None
            except (InputError, OSError) as error:
                faults[path] = getattr(error, "strerror", None) or str(error)
        return found, faults

    paths = _all_files(codebase)
    batches = [paths[start : start + _BATCH] for start in range(0, len(paths), _BATCH)]
    for number, (found, faults) in enumerate(in_order(search_all, batches, len(batches) > 8)):
        for path, reason in faults.items():
            codebase.skip(path, reason)
        yield from found
        codebase.progress(f"{min(len(paths), (number + 1) * _BATCH)}/{len(paths)}")


def _all_files(codebase: Codebase) -> list[str]:
    def report(path: str, error: OSError) -> None:
        codebase.skip(path, error.strerror or str(error))

    paths: list[str] = []
    for place in codebase.places_searched():
        found = iter([place])
        if os.path.isdir(place):
            found = files_under(place, report, hidden_folders=False)
        elif os.path.exists(place) and not os.path.isfile(place):
            codebase.skip(place, "is not a regular file")
            continue
        while some := list(islice(found, 500)):
            paths += some
            codebase.progress(f"{len(paths)} files")
    return list(dict.fromkeys(paths))
