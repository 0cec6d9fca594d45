"""How the screen is shared out.

The model must know a pane's size before Textual has laid anything out: for the first screen, and for keys that were
typed ahead. So sizes are settled here, and Textual places the widgets.
"""

from __future__ import annotations

from collections.abc import Iterable

from hlview.render.layout import width_of

MOST_PANES = 4
# Narrower than this, a pane holds too little of a line to read.
_LEAST_PANE_WIDTH = 60


def tree_width(labels: Iterable[tuple[int, str]], width: int) -> int:
    """Each label comes after its depth."""
    widest = max((2 * depth + width_of(label) for depth, label in labels), default=0)
    return min(max(widest + 4, 16), max(26, width // 4), width // 2)


def fit_side_by_side(count: int, width: int) -> bool:
    return width // count >= _LEAST_PANE_WIDTH


def pane_sizes(count: int, width: int, height: int, side_by_side: bool) -> list[tuple[int, int]]:
    """The width and height of each, its frame included."""
    room = max(0, width if side_by_side else height)
    shares = [room * (place + 1) // count - room * place // count for place in range(count)]
    return [(share, max(0, height)) if side_by_side else (max(0, width), share) for share in shares]


def frame(place: int, count: int, side_by_side: bool) -> tuple[int, int]:
    """The columns of the rule on a pane's left, and the rows of its title."""
    return int(side_by_side and place > 0), int(count > 1)


def side_list_width(widest: int, width: int) -> int:
    """A list beside the code is as wide as its entries, but leaves the code some room."""
    return min(max(widest + 2, 24), max(width * 5 // 8 if width < 110 else width // 2, 0))


def bottom_list_height(entries: int, is_filling: bool, height: int) -> int:
    most = min(max(12, height // 3), height // 2)
    return most if is_filling else min(most, max(entries, 1) + 1)
