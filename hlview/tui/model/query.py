"""What to search for. The patterns are the `regex` module's, which can time out and can let other threads run."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from hlview.base.typed_pattern import typed_pattern

if TYPE_CHECKING:
    import regex  # Imported on use, to keep it off the way to the first screen.


class Query(NamedTuple):
    """With `by_kind`, the pattern is matched against kinds and not against text."""

    label: str
    pattern: regex.Pattern[str]
    by_kind: bool = False


class Searching:
    """The latest search, which all panes share."""

    query: Query | None = None
    is_forward = True
    shows_matches = True


def typed_query(text: str) -> Query:
    return Query(text, typed_pattern(text))


def word_query(word: str) -> Query:
    import regex

    return Query(word, regex.compile(rf"\b{word}\b" if word.replace("_", "a").isalnum() else re.escape(word)))


def kinds_query(label: str, kinds: str) -> Query:
    import regex

    return Query(label, regex.compile(f"[{kinds}]+"), by_kind=True)
