"""How a line of source becomes cells on a screen: stand-ins, tabs and wrapping.

The printer and the pager both use this. `painted` is a string with the kind of each character of a text.
"""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate

from hlview.base.cache import remember
from hlview.base.memo import Memo
from hlview.base.patterns import pattern
from hlview.base.stand_ins import CONTROLS, has_controls, stand_in

TAB_WIDTH = 8
# In a longer line, a tab is one space and rows are cut by count, since measuring would make the screen lag.
_LONGEST_MEASURED = 100_000
_LONGEST_LISTED = 1000  # An array takes less room than a list, but 2 ms to import.
_BLOCK = 1 << 12  # Characters whose widths are looked up together.
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
# Latin letters and the signs that the pager draws.
NARROW = r"[\x00-\xac\xae-\u02ff\u2010-\u2027\u2190-\u2199\u2400-\u2426\u22ef\u2500-\u25bf]*+"


def is_narrow(text: str) -> bool:
    """Whether each character is known to take one cell."""
    return text.isascii() or pattern(NARROW).fullmatch(text) is not None


def width_of(text: str) -> int:
    if is_narrow(text):
        return len(text)
    if "\u200d" not in text and "\ufe0f" not in text:  # These two change the width of a neighbour.
        return sum(map(_WIDTHS.__getitem__, text))
    return _measured(text)


def _measured(text: str) -> int:
    from rich.cells import cell_len

    return cell_len(text)


@cache
def _widths_in(block: int) -> bytes:
    """Rich's answers are kept, since importing it would add half to the wait for the first screen."""
    characters = map(chr, range(block * _BLOCK, (block + 1) * _BLOCK))
    key = "widths", block, os.environ.get("UNICODE_VERSION")
    return remember(key, lambda: bytes(map(_measured, characters)), made_from=[__file__])


_WIDTHS = Memo(lambda character: _widths_in(ord(character) // _BLOCK)[ord(character) % _BLOCK])


def _replacements(text: str, tab_width: int) -> Iterator[tuple[int, str]]:
    """The offset of each character that does not show as itself, and what shows instead."""
    done = column = 0
    for special in pattern(rf"\t|{CONTROLS}" if tab_width else CONTROLS).finditer(text):
        column += width_of(text[done : special.start()])
        shown = " " * (tab_width - column % tab_width) if special[0] == "\t" else stand_in(special)
        column, done = column + len(shown), special.end()
        yield special.start(), shown


def displayed(text: str, painted: str, tab_width: int) -> tuple[str, str]:
    """One line with stand-ins and with tabs expanded, unless `tab_width` is 0; and the kinds to match."""
    if tab_width and len(text) > _LONGEST_MEASURED:
        text = text.replace("\t", " ")
    if not has_controls(text) and not (tab_width and "\t" in text):
        return text, painted
    texts: list[str] = []
    kinds: list[str] = []
    done = 0
    for offset, shown in _replacements(text, tab_width):
        texts += text[done:offset], shown
        kinds += painted[done:offset], painted[offset] * len(shown)
        done = offset + 1
    return "".join(texts) + text[done:], "".join(kinds) + painted[done:]


def places(text: str, tab_width: int) -> Sequence[int]:
    """For each offset in `text`, its end included, the offset in the displayed line."""
    lengths = bytearray(b"\1") * len(text)
    for offset, shown in _replacements(text, tab_width * (len(text) <= _LONGEST_MEASURED)):
        lengths[offset] = len(shown)
    if len(text) <= _LONGEST_LISTED:
        return list(accumulate(lengths, initial=0))
    from array import array

    return array("I", accumulate(lengths, initial=0))


def row_starts(shown: str, width: int) -> Sequence[int]:
    """The offsets at which the rows of a displayed line begin, when it is wrapped."""
    if is_narrow(shown):
        return range(0, len(shown) or 1, width)
    if len(shown) > _LONGEST_MEASURED:
        return range(0, len(shown), max(1, width // 2))
    if width_of(shown) <= width:
        return [0]
    from rich.cells import chop_cells

    return list(accumulate(map(len, chop_cells(shown, max(2, width))[:-1]), initial=0))


def wrapped_between_words(shown: str, width: int) -> tuple[Sequence[int], int]:
    """The same, and how far the later rows are indented so that they stand under the first."""
    if len(shown) <= width and shown.isascii():
        return [0], 0
    if len(shown) > _LONGEST_MEASURED or not is_narrow(shown):
        return row_starts(shown, width), 0
    blanks = len(shown) - len(shown.lstrip(" "))
    indent = min(blanks, width // 2) if blanks < width * 3 // 4 else 0
    starts, room = [0], width
    while (limit := starts[-1] + room) < len(shown):
        starts.append(_row_end(shown, max(starts[-1], blanks), limit, room // 3, width - indent))
        room = width - indent
    return starts, indent


def _row_end(shown: str, first: int, limit: int, near: int, next_room: int) -> int:
    """After a space or a sign that is `near` the limit; failing that, before a name that the next row can hold."""
    low = limit - near
    if end := shown.rfind(" ", low, limit) + 1 or max(shown.rfind(sign, low, limit) for sign in "(<[,:.") + 1:
        return end
    name_start = first + len(shown[first:limit].rstrip(_NAME_CHARACTERS))
    rest = shown[name_start : name_start + next_room + 1]
    name_end = name_start + len(rest) - len(rest.lstrip(_NAME_CHARACTERS))
    return name_start if first < name_start and limit < name_end <= name_start + next_room else limit


def characters_in(text: str, cells: int) -> int:
    """How many characters from the start of `text` fit in so many cells. Narrow text is taken to go on for ever."""
    if is_narrow(text):
        return cells
    from bisect import bisect_right

    return bisect_right(range(len(text) + 1), cells, key=lambda end: width_of(text[:end])) - 1


def without_start(text: str, room: int) -> str:
    """Keeps the end, which is the telling part of a path."""
    return text if width_of(text) <= room else "…" + _end(text, room - 1)


def without_middle(text: str, room: int) -> str:
    """Names in one file often share a start, and differ at the end."""
    if width_of(text) <= room:
        return text
    start = text[: characters_in(text, max(0, room - 1) * 2 // 5)]
    return start + "…" + _end(text, room - 1 - width_of(start))


def _end(text: str, cells: int) -> str:
    return text[len(text) - characters_in(text[::-1], max(0, cells)) :]
