"""Reads the ranges of `-r` and `-H`, in the forms that bat has."""

from hlview.base.patterns import pattern
from hlview.base.settings import NO_END, LineRange
from hlview.errors import InputError, UsageError
from hlview.source.places import places_named
from hlview.source.reader import Input

_FORMS = "N, N:M, :M, N:, N:+K, N:-K, N::K, N:M:K, -K: or :-K"
_RANGE = r"([-+]?[0-9]{1,18})?(?:(:)([-+]?[0-9]{1,18})?(?::([0-9]{1,18}))?)?"


def parse_ranges(texts: list[str], files: list[str], encoding: str) -> tuple[LineRange, ...]:
    return tuple(_parse(text, files, encoding) for text in texts)


def _parse(text: str, files: list[str], encoding: str) -> LineRange:
    parts = pattern(_RANGE).fullmatch(text)
    first, colon, last, context = parts.groups("") if parts else ("",) * 4
    if not (first or colon) or (first.startswith("-") and text != f"{first}:") or (context and not first):
        raise UsageError(f"'{text}' is not a line range; write {_FORMS}")
    if first.startswith("-"):
        return max(1, _line_count(text, files, encoding) + int(first) + 1), NO_END
    if not first:
        return 1, _line_count(text, files, encoding) + int(last) if last.startswith("-") else int(last or NO_END)
    start = int(first)
    if last.startswith(("+", "-")):
        start, end = sorted((start, start + int(last)))
    else:
        end = int(last) if last else NO_END if colon and not context else start
    if end < start:
        raise UsageError(f"the line range '{text}' ends before it starts")
    return max(0, start - int(context or 0)), end + int(context or 0)


def _line_count(text: str, files: list[str], encoding: str) -> int:
    source, *others = (Input(place.path, encoding) for place in places_named(files))
    if others or not source.is_regular_file:
        raise UsageError(f"the line range '{text}' counts from the end, so it needs exactly one regular file")
    try:
        return sum(chunk.count("\n") + (not chunk.endswith("\n")) for chunk in source.chunks() if chunk)
    except InputError:
        return 0  # Showing it will say what is wrong.
