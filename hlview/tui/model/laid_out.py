"""One line of source as it shows: with stand-ins, expanded tabs, and cut into rows."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence

from hlview.render import layout
from hlview.syntax.engine.kinds import DECLARED_KERNEL, kinds_of

_DEFINED = DECLARED_KERNEL + kinds_of("function.definition")


class LaidOutLine:
    """An offset counts characters of the source; a place counts those of `shown`."""

    def __init__(self, text: str, painted: str, tabs: int, wrap_width: int) -> None:
        self.text = text
        self.shown, self.kinds = layout.displayed(text, painted, tabs)
        self.row_starts, self.indent = layout.wrapped_between_words(self.shown, wrap_width) if wrap_width else ([0], 0)
        self._places = None if len(self.shown) == len(text) else layout.places(text, tabs)
        # The rows that follow the line's own, each a note and one of its rows.
        self.note_rows: Sequence[tuple[LaidOutLine, int]] = ()
        # If the line heads a fold, what is said of that.
        self.summary: tuple[tuple[str, str], ...] = ()

    @property
    def height(self) -> int:
        return len(self.row_starts) + len(self.note_rows)

    def head_fold(self, summary: tuple[tuple[str, str], ...], width: int) -> None:
        """The summary may cover the end of the line, but not a function's name: then the start gives way."""
        self.summary = summary
        name_end = max(self.kinds.rfind(kind) for kind in _DEFINED) + 1
        excess = layout.width_of(self.shown[:name_end]) + sum(len(text) for _, text in summary) - width
        if name_end and excess > 0:
            self.row_starts = [min(excess + 1, name_end)]

    def place_of(self, offset: int) -> int:
        offset = min(offset, len(self.text))
        return self._places[offset] if self._places else offset

    def offset_at(self, place: int) -> int:
        return min(len(self.text), bisect_right(self._places, place) - 1 if self._places else place)

    def row_of(self, offset: int) -> int:
        return max(0, bisect_right(self.row_starts, self.place_of(offset)) - 1)

    def row_span(self, row: int) -> tuple[int, int]:
        """A note's row counts as the line's last."""
        row = min(row, len(self.row_starts) - 1)
        return self.row_starts[row], self.row_starts[row + 1] if row + 1 < len(self.row_starts) else len(self.shown)

    def place_at(self, start: int, cells: int) -> int:
        """The place that is `cells` to the right of the place `start`."""
        return start + layout.characters_in(self.shown[start : start + 4 * cells + 4], cells)
