"""Finds the place that one line of a tool's output names."""

import re
from typing import NamedTuple

# No path is longer, and a matching line may be megabytes long.
_REACH = 1200

_NUMBER = r"\d{1,9}"
_EXTENSION = r"\.[A-Za-z][\w+]{0,11}"
_LINE = rf":(?P<line>{_NUMBER})(?::(?P<column>{_NUMBER}))?"
# Spaces are allowed only before an extension, or any sentence with a time of day in it would name a place.
_PATH = rf"(?P<path>[^\s:][^:\t]*?{_EXTENSION}|[^\s:]*[A-Za-z_])"
_LONE_PATH = rf"(?P<path>[^\s:(]+{_EXTENSION})"
_REVISION = rf"(?P<revision>(?![^:]*{_EXTENSION}:)[\w./^~@-]+:)"
SEVERITY = r"(?P<severity>(?:fatal |catastrophic |internal compiler )?error|fatal|warning|note|remark|info)"

_MESSAGES = tuple(
    map(
        re.compile,
        (
            rf" *{_PATH}{_LINE}: {SEVERITY}:",  # gcc and clang
            rf" *{_PATH}\((?P<line>{_NUMBER})(?:,(?P<column>{_NUMBER}))?\): (?:{SEVERITY}(?: #?\w+(?:-D)?)?:|here$)",
            rf" *ptxas (?P<path>[^:]+?), line (?P<line>{_NUMBER}); {SEVERITY} *:",
            rf"(?: *In file included| {{10,}}) from {_PATH}{_LINE}[:,]$",
            rf" *{_PATH}{_LINE}:(?:   (?:recursively )?(?:required|in .constexpr.) | undefined reference to )",
            rf" +inlined from .* at {_PATH}{_LINE}[:,]$",
            rf" .* at line (?P<line>{_NUMBER}) of (?P<path>[^\"]+)$",  # nvcc's chain of instantiations
            rf"=====+ .*? (?:in|at) {_LONE_PATH}{_LINE}",  # compute-sanitizer
        ),
    )
)
# Each of those has one of these in it, and most other lines have none.
_SIGN_OF_MESSAGE = re.compile(r": (?:[cefinrw]|here|undefined)|:   [ir]| from | line |=====")

# grep and its kin end the path and the number with `:` for a match, `-` for its context and `=` for its function.
_NUMBERED_HIT = re.compile(
    rf"(?:{_REVISION}(?=[^\s:][^:\t]*?{_EXTENSION}[:=-]{_NUMBER}[:=-]))??"
    rf"(?P<path>[^\s:][^:\t]*?{_EXTENSION}\"?|[^\s:]*[A-Za-z_](?=:))(?P<sign>[:=-])(?P<line>{_NUMBER})"
    rf"(?:(?<=\d):(?P<column>{_NUMBER})(?=:|$))?(?:(?P=sign)|$)"
)
_BARE_HIT = re.compile(
    rf"(?:{_REVISION}(?=[^\s:]+{_EXTENSION}:))?"
    rf"(?P<path>[^\s:]+{_EXTENSION}\"?(?=:)|[^\s:]+?{_EXTENSION}(?=[=-])|[^\s:]+/[\w-]+(?=:)"
    rf"|[^\s:][^:\t=;(]{{0,200}}?\w{_EXTENSION}(?=:))(?P<sign>[:=-])"
)
_NOT_A_HIT = re.compile(rf" (?:In|At|cannot|undefined|{SEVERITY}:) |(?: \S+:)? in function |(?<=ps:)//|(?<=tp:)//")
# Under a heading that names the file, as `rg --pretty` and `git grep --heading` write.
_HEADED_HIT = re.compile(rf"(?P<line>{_NUMBER})(?:(?<=\d):(?P<column>{_NUMBER})(?=:))?(?P<sign>[:=-])")

# What compilers put beside and under the source that they quote.
MARGIN = re.compile(r" *+(?:(?P<line>\d{1,9}|\+\+\+) |(?<= ))\|(?: |$)")
CARET = re.compile(r"[ \t~]*+\^[ ~]*+$")


class Mention(NamedTuple):
    """`line` and `column` are 0 where not given, and `path` is empty under a heading."""

    role: str  # A severity, or "trace", "match" or "context".
    path: str
    line: int
    column: int
    match: re.Match[str]

    @property
    def quotes_source(self) -> bool:
        return self.role in ("match", "context")

    @property
    def quoted(self) -> int:
        """Where the quoted source starts."""
        return self.match.end()


def mention_in(text: str) -> Mention | None:
    text = text[:_REACH]
    if _SIGN_OF_MESSAGE.search(text):
        for message in _MESSAGES:
            if match := message.match(text):
                return _mention(severity_named(match.groupdict().get("severity")) or "trace", match)
    if match := _NUMBERED_HIT.match(text) or _HEADED_HIT.match(text):
        return _mention("match" if match["sign"] == ":" else "context", match)
    if (match := _BARE_HIT.match(text)) and not _NOT_A_HIT.match(text, match.end()):
        return _mention("match" if match["sign"] == ":" else "context", match)
    return None


def severity_named(word: str | None) -> str:
    """One of "error", "warning" and "note", for any tool's word."""
    word = (word or "").lower()
    return word and ("error" if word.endswith(("error", "fatal")) else "warning" if word.startswith("warn") else "note")


def is_heading(text: str, following: str) -> bool:
    return bool(text) and ":" not in text and text != "--" and not is_headed_hit(text) and is_headed_hit(following)


def is_headed_hit(text: str) -> bool:
    return bool(_HEADED_HIT.match(text)) and not _NUMBERED_HIT.match(text[:_REACH])


def _mention(role: str, match: re.Match[str]) -> Mention:
    parts = match.groupdict()
    return Mention(role, parts.get("path") or "", int(parts.get("line") or 0), int(parts.get("column") or 0), match)
