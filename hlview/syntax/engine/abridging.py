"""Finds what can be left out of a very long line without changing how the lines after it read.

Both ends of the line stay. From between them go whole words, or the inside of one long word, so the lexer ends the
line in the state that it would have. The brackets that have no partner there stay too, and the last semicolon.
"""

import re
from collections.abc import Callable
from itertools import repeat

from hlview.syntax.engine.spans import interleave

Split = Callable[[str], tuple[list[str], list[str]]]
Stretch = tuple[int, int]

_END_SIZE = 1 << 12
_LONGEST_OPENER = 32
_WINDOW = 1 << 16
_MOST_BRACKETS = 256
_BRACKET = re.compile(r"[][(){}]")
_PARTNERS = {")": "(", "]": "[", "}": "{"}
_REST_OF_WORD = re.compile("_*+")


def stretches_to_omit(text: str, line_start: int, split: Split) -> list[Stretch]:
    """For the line that ends `text`. The text starts outside any word."""
    first, last = line_start + _END_SIZE, len(text) - _END_SIZE
    mask = _masked(text, split)
    word_start = mask.rfind("w", 0, first + 1)
    if mask[first] == "_" and text[word_start] in "#%":
        # A directive is one word, but may hold strings and comments of its own.
        inside = text[word_start + 1 :].replace("#", " ").replace("%", " ")
        mask = mask[: word_start + 1] + _masked(inside, split)
    head_end = _end_of_word(mask, first)
    stretches = _inside_word(text, first, min(head_end, last))
    if head_end >= last:
        return stretches
    tail_start = mask.rfind("w", 0, last) if mask[last] == "_" else last
    start = head_end
    for kept in (*_signs_to_keep(mask, head_end, tail_start), tail_start):
        stretches += [(start, kept)] * (kept > start)
        start = kept + 1
    return stretches + _inside_word(text, tail_start, last)


def _masked(text: str, split: Split) -> str:
    """`text` with each word written as `w___`. It is split a window at a time, since words take much memory."""
    pieces = []
    start, size = 0, _WINDOW
    while start < len(text):
        gaps, words = split(text[start : start + size])
        mask = interleave(gaps, map(str.ljust, repeat("w"), map(len, words), repeat("_")))
        end = len(mask)
        if start + size < len(text):  # What is near the edge may read otherwise once the rest is seen.
            end -= _END_SIZE
            end = mask.rfind("w", 0, end) if mask[end] == "_" else end
        pieces.append(mask[:end])
        start, size = start + end, _WINDOW if end else size + size // 4
    return "".join(pieces)


def _end_of_word(mask: str, offset: int) -> int:
    rest = _REST_OF_WORD.match(mask, offset)
    return rest.end() if rest else offset


def _inside_word(text: str, start: int, end: int) -> list[Stretch]:
    """Stays clear of the word's opener and closer, and splits no escape."""
    start, end = start + _LONGEST_OPENER, end - _LONGEST_OPENER
    if end - start < _END_SIZE:
        return []
    return [(start - _opens_escape(text[:start]), end - _opens_escape(text[:end]))]


def _opens_escape(text: str) -> int:
    return (len(text) - len(text.rstrip("\\"))) % 2


def _signs_to_keep(mask: str, start: int, end: int) -> list[int]:
    unmatched: list[int] = []
    for bracket in _BRACKET.finditer(mask, start, end):
        if unmatched and mask[unmatched[-1]] == _PARTNERS.get(bracket[0]):
            unmatched.pop()
        elif len(unmatched) < _MOST_BRACKETS:
            unmatched.append(bracket.start())
    semicolon = mask.rfind(";", start, end)
    return sorted(unmatched + [semicolon] * (semicolon >= 0))
