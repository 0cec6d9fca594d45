"""Finds the bracket that matches another."""

from collections.abc import Iterator

from hlview.base.patterns import pattern
from hlview.syntax.engine import kinds as k
from hlview.tui.model.text import Position, Text
from hlview.tui.model.words import BRACKETS

_BRACKET = r"[][(){}]"
_PARTNERS = dict(zip(BRACKETS, ")]}([{", strict=True))


def partner_of(document: Text, position: Position, most_lines: int) -> Position | None:
    """The bracket that matches the one at `position`. Those in comments and strings do not count."""
    index, offset = position
    bracket = document.text[index][offset : offset + 1]
    if bracket not in _PARTNERS or k.unchanged(document.painted(index)[offset]) != k.PUNCTUATION:
        return None
    depth = 0
    for steps, (found, at) in enumerate(_brackets(document, position, bracket in "([{", most_lines)):
        depth += (found == bracket) - (found == _PARTNERS[bracket])
        if not depth:
            return at
        if steps > 4 * most_lines:
            break
    return None


def _brackets(document: Text, position: Position, forward: bool, most_lines: int) -> Iterator[tuple[str, Position]]:
    first, offset = position
    for index in (range(first, len(document.text)) if forward else range(first, -1, -1))[:most_lines]:
        text, painted = document.text[index], document.painted(index)
        start = 0 if index != first else offset if forward else len(text) - 1 - offset
        for bracket in pattern(_BRACKET).finditer(text if forward else text[::-1], start):
            at = bracket.start() if forward else len(text) - 1 - bracket.start()
            if k.unchanged(painted[at]) == k.PUNCTUATION:
                yield bracket[0], (index, at)
