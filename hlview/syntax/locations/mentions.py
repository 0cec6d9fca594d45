"""Finds the place that one line of a tool's output names."""

from hlview.base.patterns import Match, as_written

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
        as_written,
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
_SIGN_OF_MESSAGE = as_written(r": (?:[cefinrw]|here|undefined)|:   [ir]| from | line |=====")

# grep and its kin end the path and the number with `:` for a match, `-` for its context and `=` for its function.
_NUMBERED_HIT = as_written(
    rf"(?:{_REVISION}(?=[^\s:][^:\t]*?{_EXTENSION}[:=-]{_NUMBER}[:=-]))??"
    rf"(?P<path>[^\s:][^:\t]*?{_EXTENSION}\"?|[^\s:]*[A-Za-z_](?=:))(?P<sign>[:=-])(?P<line>{_NUMBER})"
    rf"(?:(?<=\d):(?P<column>{_NUMBER})(?=:|$))?(?:(?P=sign)|$)"
)
_BARE_HIT = as_written(
    rf"(?:{_REVISION}(?=[^\s:]+{_EXTENSION}:))?"
    rf"(?P<path>[^\s:]+{_EXTENSION}\"?(?=:)|[^\s:]+?{_EXTENSION}(?=[=-])|[^\s:]+/[\w-]+(?=:)"
    rf"|[^\s:][^:\t=;(]{{0,200}}?\w{_EXTENSION}(?=:))(?P<sign>[:=-])"
)
_NOT_A_HIT = as_written(rf" (?:In|At|cannot|undefined|{SEVERITY}:) |(?: \S+:)? in function |(?<=ps:)//|(?<=tp:)//")
# Under a heading that names the file, as `rg --pretty` and `git grep --heading` write.
_HEADED_HIT = as_written(rf"(?P<line>{_NUMBER})(?:(?<=\d):(?P<column>{_NUMBER})(?=:))?(?P<sign>[:=-])")

# What compilers put beside and under the source that they quote.
MARGIN = as_written(r" *+(?:(?P<line>\d{1,9}|\+\+\+) |(?<= ))\|(?: |$)")
CARET = as_written(r"[ \t~]*+\^[ ~]*+$")


class Mention:
    """`line` and `column` are 0 where not given, and `path` is empty under a heading."""

    def __init__(self, role: str, match: Match[str]) -> None:
        parts = match.groupdict()
        self.role = role  # A severity, or "trace", "match" or "context".
        self.path = parts.get("path") or ""
        self.line, self.column = int(parts.get("line") or 0), int(parts.get("column") or 0)
        self.match = match
        self.quotes_source = role in ("match", "context")
        self.quoted = match.end()  # Where the quoted source starts.


def mention_in(text: str) -> Mention | None:
    text = text[:_REACH]
    if _SIGN_OF_MESSAGE.search(text):
        for message in _MESSAGES:
            if match := message.match(text):
                return Mention(severity_named(match.groupdict().get("severity")) or "trace", match)
    if match := _NUMBERED_HIT.match(text) or _HEADED_HIT.match(text):
        return Mention("match" if match["sign"] == ":" else "context", match)
    if (match := _BARE_HIT.match(text)) and not _NOT_A_HIT.match(text, match.end()):
        return Mention("match" if match["sign"] == ":" else "context", match)
    return None


def severity_named(word: str | None) -> str:
    """One of "error", "warning" and "note", for any tool's word."""
    word = (word or "").lower()
    return word and ("error" if word.endswith(("error", "fatal")) else "warning" if word.startswith("warn") else "note")


def is_heading(text: str, following: str) -> bool:
    return bool(text) and ":" not in text and text != "--" and not is_headed_hit(text) and is_headed_hit(following)


def is_headed_hit(text: str) -> bool:
    return bool(_HEADED_HIT.match(text)) and not _NUMBERED_HIT.match(text[:_REACH])
