"""What to search for. The patterns are the `regex` module's, which can time out and can let other threads run."""

from __future__ import annotations

import re
from math import prod
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import regex  # Imported on use, to keep it off the way to the first screen.

_MOST_REPEATS = 10_000


class Query(NamedTuple):
    """With `by_kind`, the pattern is matched against kinds and not against text."""

    label: str
    pattern: regex.Pattern[str]
    by_kind: bool = False


def typed_query(text: str) -> Query:
    """Ignores case unless the text has a capital. What is no regular expression is taken as it stands."""
    import regex

    # Counted repeats are unrolled when compiled, and there is no time limit on that.
    repeats = prod(max(1, int(digits)) for digits in re.findall(r"\{(\d{1,20})", text))
    unescaped = re.sub(r"\\.", "", text)
    flags = regex.MULTILINE | regex.IGNORECASE * (unescaped == unescaped.lower())
    try:
        return Query(text, regex.compile(text if repeats <= _MOST_REPEATS else re.escape(text), flags))
    except Exception:  # On a malformed pattern it raises far more than regex.error.
        return Query(text, regex.compile(re.escape(text), flags))


def word_query(word: str) -> Query:
    import regex

    return Query(word, regex.compile(rf"\b{word}\b" if word.replace("_", "a").isalnum() else re.escape(word)))


def kinds_query(label: str, kinds: str) -> Query:
    import regex

    return Query(label, regex.compile(f"[{kinds}]+"), by_kind=True)
