"""What the cursor can stand on: words and brackets."""

from collections.abc import Iterator

from hlview.base.patterns import pattern
from hlview.syntax.engine import kinds as k
from hlview.tui.model.text import Position, Text

_STOP = r"[\w$]+|<<<|>>>|[][(){}]"
_BRACKET = r"[][(){}]"
_PARTNERS = dict(zip("([{)]}", ")]}([{", strict=True))
_NAMES = (r"[%.]*[\w$]+(?:(?:\.|::)\w+)*", r"(?:\w+::)*[\w$]+")
_ASSEMBLY = k.kinds_of("asm")
# No word is longer, and a line may be megabytes long.
_REACH = 400


def stops(text: str, start: int, end: int) -> list[tuple[int, int]]:
    return [stop.span() for stop in pattern(_STOP).finditer(text, max(0, start), end)]


def word_span(text: str, offset: int) -> tuple[int, int] | None:
    """The word or bracket at `offset`; or else the next, or the last."""
    near = stops(text, offset - _REACH, offset + _REACH)
    return next((span for span in near if span[1] > offset), near[-1] if near else None)


def word_at(document: Text, position: Position) -> str:
    index, offset = position
    span = word_span(document.text[index], offset) if index < len(document.text) else None
    return document.text[index][slice(*span)] if span else ""


def next_of_kinds(document: Text, position: Position, kinds: str) -> list[Position]:
    """The starts of the next few words on the line that are of one of `kinds`."""
    index, offset = position
    painted = document.painted(index) if index < len(document.text) else ""
    starts = (start for start, _ in stops(document.text[index], offset, offset + _REACH)) if painted else ()
    return [(index, start) for start in starts if k.unchanged(painted[start]) in kinds]


def names_at(document: Text, position: Position) -> list[tuple[str, str]]:
    """What the word there may be called, the fullest name first, each with its language."""
    index, offset = position
    if not (word := word_at(document, position)):
        return []
    text, language = document.text[index], document.scan.language
    start, _ = word_span(text, offset) or (0, 0)
    import re  # The first screen does without it.

    dotted, qualified = (
        next((name for name in each.finditer(text, max(0, start - _REACH), start + _REACH) if name.end() > start), None)
        for each in map(re.compile, _NAMES)
    )
    if (not word.replace("$", "_").isidentifier() and not word[0].isdigit()) or dotted is None or qualified is None:
        return [(word, language)]
    kinds = document.painted(index)[dotted.start() : dotted.end()]
    if document.scan.traits.has_dotted_names:
        return [(dotted[0], language), (word, language)]
    if (
        document.scan.traits.toolkit.is_assembly
        or dotted[0].startswith("%")
        or any(k.unchanged(kind) in _ASSEMBLY for kind in kinds)
    ):
        return [(dotted[0], "ptx"), ("." + word, "ptx"), (word, "ptx")]
    names = ["." + word, dotted[0]] if text[start - 1 : start] == "." else [qualified[0], word]
    return [(name, language) for name in names]


def partner(document: Text, position: Position, most_lines: int) -> Position | None:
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
