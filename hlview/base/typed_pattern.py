"""What a user types to search for. It is a pattern of the `regex` module, which can time out."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    import regex

_MOST_REPEATS = 10_000


def typed_pattern(text: str) -> regex.Pattern[str]:
    """Ignores case unless the text has a capital. What is no regular expression is taken as it stands."""
    from math import prod

    import regex

    # Counted repeats are unrolled when compiled, and there is no time limit on that.
    repeats = prod(max(1, int(digits)) for digits in re.findall(r"\{(\d{1,20})", text))
    unescaped = re.sub(r"\\.", "", text)
    flags = regex.MULTILINE | regex.IGNORECASE * (unescaped == unescaped.lower())
    try:
        return regex.compile(text if repeats <= _MOST_REPEATS else re.escape(text), flags)
    except Exception:  # On a malformed pattern it raises far more than regex.error.
        return regex.compile(re.escape(text), flags)


def finder_for(text: str, seconds: float) -> Callable[[str], Iterator[Any]]:
    """Gives the matches of `typed_pattern`. Plain words cannot be slow, so they spare 25 ms of importing `regex`."""
    if re.fullmatch(r"[\w :]+", text, re.ASCII):
        return re.compile(text, re.IGNORECASE * (text == text.lower())).finditer
    found = typed_pattern(text)
    return lambda line: found.finditer(line, timeout=seconds)
