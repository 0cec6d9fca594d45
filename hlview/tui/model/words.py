"""What the cursor can stand on: words and brackets."""

from __future__ import annotations

from hlview.base.patterns import pattern
from hlview.tui.model.text import Position, Text

BRACKETS = "([{)]}"
_STOP = r"[\w$]+|<<<|>>>|[][(){}]"
# No word is longer, and a line may be megabytes long.
REACH = 400


def stops(text: str, start: int, end: int) -> list[tuple[int, int]]:
    return [stop.span() for stop in pattern(_STOP).finditer(text, max(0, start), end)]


def word_span(text: str, offset: int) -> tuple[int, int] | None:
    """The word or bracket at `offset`; or else the next, or the last."""
    near = stops(text, offset - REACH, offset + REACH)
    return next((span for span in near if span[1] > offset), near[-1] if near else None)


def word_at(document: Text, position: Position) -> str:
    index, offset = position
    span = word_span(document.text[index], offset) if index < len(document.text) else None
    return document.text[index][slice(*span)] if span else ""
