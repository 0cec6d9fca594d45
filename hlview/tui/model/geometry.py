"""How the screen is shared out.

Textual sizes the panes. The early screen is drawn without it, so `pane_sizes` gives the same split; a test holds that.
"""

from __future__ import annotations

from collections.abc import Sequence

from hlview.render.layout import width_of
from hlview.tui.model.tree import Entry

MOST_PANES = 4
_ENTRIES_MEASURED = 500
# Narrower than this, a pane holds too little of a line to read.
_LEAST_PANE_WIDTH = 60


def width_of_tree(entries: Sequence[Entry], width: int) -> int:
    widest = max((2 * entry.depth + width_of(entry.label) for entry in entries[:_ENTRIES_MEASURED]), default=0)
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
