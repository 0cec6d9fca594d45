"""What the word under the cursor may be called, for looking it up."""

import re

from hlview.syntax.engine import kinds as k
from hlview.tui.model.text import Position, Text
from hlview.tui.model.words import REACH, stops, word_at, word_span

_NAMES = (r"[%.]*[\w$]+(?:(?:\.|::)\w+)*", r"(?:\w+::)*[\w$]+")
_ASSEMBLY = k.kinds_of("asm")


def next_of_kinds(document: Text, position: Position, kinds: str) -> list[Position]:
    """The starts of the next few words on the line that are of one of `kinds`."""
    index, offset = position
    painted = document.painted(index) if index < len(document.text) else ""
    starts = (start for start, _ in stops(document.text[index], offset, offset + REACH)) if painted else ()
    return [(index, start) for start in starts if k.unchanged(painted[start]) in kinds]


def names_at(document: Text, position: Position) -> list[tuple[str, str]]:
    """What the word there may be called, the fullest name first, each with its language."""
    index, offset = position
    if not (word := word_at(document, position)):
        return []
    text, language = document.text[index], document.scan.language
    start, _ = word_span(text, offset) or (0, 0)
    dotted, qualified = (
        next((name for name in each.finditer(text, max(0, start - REACH), start + REACH) if name.end() > start), None)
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
