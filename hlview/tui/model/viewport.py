"""Which part of a text is on the screen, and where the cursor is. It counts source lines, not decorated ones."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import islice

from hlview.base.settings import LineRange, Settings, in_ranges
from hlview.render import layout
from hlview.render.gutter import Column, Gutter
from hlview.tui.model.annotated import Annotated
from hlview.tui.model.folds import Folds
from hlview.tui.model.laid_out import LaidOutLine
from hlview.tui.model.line_map import LineMap
from hlview.tui.model.text import Position, Text

# A line's index, and which of its rows.
Row = tuple[int, int]
_MOST_LAID_OUT = 1000


class Viewport:
    """`top` is the first row under the pinned lines. `width` leaves the gutter out."""

    def __init__(self, buffer: Annotated, settings: Settings, ranges: tuple[LineRange, ...] = ()) -> None:
        self.buffer = buffer
        self.top: Row = (0, 0)
        self.cursor: Position = (0, 0)
        self.left = 0
        self.width, self.height = 80, 23
        self.gutter = Gutter()
        self.wraps = settings.wrap != "never"
        self.tabs = settings.tabs or layout.TAB_WIDTH
        self.has_context = settings.context
        self.ranges = ranges
        self.folds = Folds(settings.hide_inactive)
        # The indexes of the lines that a filter lets through. They show whatever the ranges and folds.
        self.only: Sequence[int] | None = None
        # What follows from the above is kept, each with the state that it is for: one key asks for it many times.
        self._map, self._map_is_for = LineMap.of_lines(()), tuple[object, ...]()
        self._laid_out: dict[tuple[object, ...], LaidOutLine] = {}
        self._laid_out_for: tuple[object, ...] = ()
        self._pinned: tuple[object, list[int]] = None, []
        self._rows: list[Row] = []
        self._rows_are_for: object = None
        self._settled: tuple[Row, int] | None = None

    def copy(self, settings: Settings) -> Viewport:
        twin = Viewport(self.buffer, settings, self.ranges)
        twin.top, twin.cursor, twin.left, twin.wraps = self.top, self.cursor, self.left, self.wraps
        twin.width, twin.height, twin.folds = self.width, self.height, self.folds.copy()
        return twin

    def fit(self, width: int, height: int, has_numbers: bool, columns: Sequence[Column] = ()) -> None:
        """Takes a size that includes the gutter. If that is new, the cursor stays and the text moves."""
        self.gutter = self.buffer.gutter(has_numbers, columns)
        size = max(1, width - self.gutter.width), max(1, height)
        if size != (self.width, self.height):
            self.width, self.height = size
            if self.cursor[0] in self.shown:
                self._reveal_row()

    @property
    def document(self) -> Text:
        return self.buffer.document

    @property
    def shown(self) -> LineMap:
        only, count = self.only, len(self.document.text)
        state = (count, self.ranges, self.folds.version) if only is None else (id(only), len(only))
        if state != self._map_is_for:
            self._map = (
                LineMap.of_ranges(count, self.ranges, self.folds.closed) if only is None else LineMap.of_lines(only)
            )
            self._map_is_for = state
        return self._map

    @property
    def wrap_width(self) -> int:
        # As in less, looking to the right suspends wrapping.
        return max(2, self.width) if self.wraps and not self.left else 0

    def fold_end(self, index: int) -> int:
        """The last line of the fold that this line heads, or else the line itself."""
        return self.folds.closed.get(index, index) if self.only is None else index

    def line(self, index: int, is_pinned: bool = False) -> LaidOutLine:
        document, last = self.document, index if is_pinned else self.fold_end(index)
        conditions = document.scan, self.wrap_width, self.width
        if self._laid_out_for != conditions or len(self._laid_out) > _MOST_LAID_OUT:
            self._laid_out, self._laid_out_for = {}, conditions
        notes = () if is_pinned else tuple(self.buffer.notes.get(index, ()))
        key = index, last, last < len(document.scan.painted), is_pinned, notes
        if key not in self._laid_out:
            wrap_width = 0 if is_pinned or last > index else self.wrap_width
            line = self._laid_out[key] = LaidOutLine(
                document.text[index], document.painted(index), self.tabs, wrap_width
            )
            if notes:
                laid_out = [LaidOutLine(text, painted, self.tabs, max(2, self.width)) for text, painted in notes]
                line.note_rows = [(note, row) for note in laid_out for row in range(note.height)]
            if last > index:
                line.head_fold(self.folds.summary(document, index), self.width)
        return self._laid_out[key]

    def is_shown(self, index: int) -> bool:
        return index in self.shown

    def leaves_out(self, index: int) -> bool:
        """Whether the filter or the ranges hide the line. A fold would only need opening."""
        if self.only is not None:
            return index not in self.shown
        return bool(self.ranges) and not in_ranges(index + 1, self.ranges)

    def pinned(self, top: Row | None = None) -> list[int]:
        """The lines that stay above the first row, since they head what it is in."""
        index, scan = (top or self.top)[0], self.document.scan
        if not index or not self.has_context or self.only is not None or self.ranges:
            return []
        state = index, self.height, scan, scan.facts, len(scan.painted), scan.is_done, len(self.document.text)
        if state != self._pinned[0]:
            from hlview.tui.model.context import pinned_lines

            self._pinned = state, pinned_lines(self.document, index, self.height)
        return self._pinned[1]

    def rows(self) -> list[Row]:
        """Those under the pinned lines."""
        count = self.height - len(self.pinned())
        state = self.top, count, self.shown, self.wrap_width, self.width, self.document.text
        if (state, self._notes_of_rows()) != self._rows_are_for:
            self._rows = list(islice(self._rows_from(self.top), count))
            self._rows_are_for = state, self._notes_of_rows()
        return self._rows

    def _notes_of_rows(self) -> list[int]:
        notes = self.buffer.notes
        return [hash(tuple(notes.get(index, ()))) for index, _ in self._rows] if notes else []

    def _row_count(self, index: int) -> int:
        return self.line(index).height if self.wrap_width or index in self.buffer.notes else 1

    def _rows_from(self, start: Row) -> Iterator[Row]:
        for index in self.shown.onwards_from(start[0]):
            count = self._row_count(index)
            for row in range(min(start[1], count - 1) if index == start[0] else 0, count):
                yield index, row

    def _moved(self, start: Row, rows: int) -> Row:
        shown = self.shown
        if not shown:
            return start
        place = min(shown.place_of(start[0]), len(shown) - 1)
        # Far off, laying every line out would lag.
        if not (self.wrap_width or self.buffer.notes) or abs(rows) > 50 * self.height:
            return shown[max(0, min(place + rows, len(shown) - 1))], 0
        row = (start[1] if shown[place] == start[0] else 0) + rows
        while row < 0 < place:
            place -= 1
            row += self._row_count(shown[place])
        while row >= (count := self._row_count(shown[place])) and place < len(shown) - 1:
            place, row = place + 1, row - count
        return shown[place], max(0, min(row, count - 1))

    def _top_for(self, row: Row, rows_above: int) -> Row:
        """The earliest top with which no more than so many rows, pinned ones included, are above `row`."""
        top = self._moved(row, -rows_above)
        above = bisect_left(list(islice(self._rows_from(top), rows_above)), row)
        while top < row and above + len(self.pinned(top)) > rows_above:
            top, above = self._moved(top, 1), above - 1
        return top

    def _last_row(self) -> Row:
        return self.shown[-1], self._row_count(self.shown[-1]) - 1

    def _cursor_row(self) -> Row:
        index, offset = self.cursor
        return index, self.line(index).row_of(offset) if self.wrap_width and index < len(self.document.text) else 0

    def _set_top(self, top: Row) -> None:
        """Leaves no blank rows below the end while there is text above."""
        self.top = self._moved(top, 0)
        if self.shown and len(self.rows()) + len(self.pinned()) < self.height:
            self.top = self._top_for(self._last_row(), self.height - 1)

    def page(self, forward: bool) -> int:
        """How many rows a screen holds, that way. Pinned lines take some, and no line may be skipped."""
        if forward:
            return self.height - len(self.pinned())
        fits = (rows for rows in range(self.height, 1, -1) if self._fits_above(rows))
        return next(fits, 1)

    def _fits_above(self, rows: int) -> bool:
        return rows + len(self.pinned(self._moved(self.top, -rows))) <= self.height

    def scroll(self, rows: int) -> None:
        """The cursor moves as far as the text, and on alone at either end, so that it can reach every line."""
        self._set_top(self._moved(self.top, rows))
        self._move_cursor(rows)
        self.settle()

    def move_cursor(self, rows: int) -> None:
        self._move_cursor(rows)
        self.reveal()

    def _move_cursor(self, rows: int) -> None:
        row = self._moved(self._cursor_row(), rows)
        if rows > 0 and row[0] in self.buffer.notes and row[1] >= len(self.line(row[0]).row_starts):
            row = self._moved(row, self._row_count(row[0]) - row[1])  # The cursor cannot stand on a note.
        self._put_cursor_on(row)

    def _put_cursor_on(self, row: Row) -> None:
        if self.shown:
            line = self.line(row[0])
            self.cursor = row[0], line.offset_at(line.row_span(row[1])[0] if self.wrap_width else self.left)

    def settle(self) -> None:
        """Brings the cursor onto the screen, and the screen onto the text, after either has changed."""
        if self._settled and self._settled[0] == self.top and self._settled[1] < len(self.pinned()):
            # Context that is found late covers the first rows, and does not push the others down.
            self.top = max(
                self.top, self._top_for(self._cursor_row(), self._text_rows_above_cursor() + self._settled[1])
            )
        self._set_top(self.top)
        if (rows := self.rows()) and (row := self._cursor_row()) not in rows:
            self._put_cursor_on(rows[min(bisect_left(rows, row), len(rows) - 1)])
        self._settled = self.top, len(self.pinned())

    def rows_above_cursor(self) -> int:
        """Pinned ones too."""
        return len(self.pinned()) + self._text_rows_above_cursor()

    def _text_rows_above_cursor(self) -> int:
        return bisect_left(list(islice(self._rows_from(self.top), self.height)), self._cursor_row())

    def go_to(self, position: Position, rows_above: int) -> None:
        """Puts the cursor there, or on the next line shown, and on that row of the screen. Opens the folds over it."""
        self.folds.open_over(position[0])
        if shown := self.shown:
            index = shown.nearest(position[0])
            self.cursor = index, max(0, position[1]) if index == position[0] else 0
            self._reveal_sideways()
            self._set_top(self._top_for(self._cursor_row(), rows_above))
            self._reveal_row()
            self._settled = None

    def show(self, position: Position) -> None:
        """Moves the cursor there, and centres it unless it is in view already."""
        self.folds.open_over(position[0])
        self.cursor = position
        if self._cursor_row() in self.rows():
            self._reveal_sideways()
        else:
            self.go_to(position, self.height // 2)

    def reveal(self) -> None:
        """Scrolls as little as brings the cursor into view."""
        if self.cursor[0] in self.shown:
            self._reveal_sideways()
            self._reveal_row()

    def _reveal_row(self) -> None:
        if (row := self._cursor_row()) not in self.rows():
            self._set_top(row if row < self.top else self._top_for(row, self.height - 1))

    def _reveal_sideways(self) -> None:
        if not self.wrap_width:
            line = self.line(self.cursor[0])
            column = layout.width_of(line.shown[: line.place_of(self.cursor[1])])
            if not self.left <= column < self.left + self.width:
                self.left = 0 if column < self.width or self.wraps else column - self.width // 2

    def go_to_end(self) -> None:
        if self.shown:
            self._put_cursor_on(self._last_row())
            self._set_top(self._last_row())

    def position_at(self, x: int, y: int) -> Position | None:
        """The text at a cell, or nearest to it. `x` counts from the end of the gutter."""
        pinned, rows = self.pinned(), self.rows()
        if not rows:
            return None
        index, row = rows[max(0, min(y - len(pinned), len(rows) - 1))]
        line = self.line(index)
        start, end = line.row_span(row)
        return index, line.offset_at(min(end, line.place_at(start, max(0, x - line.indent * bool(row)) + self.left)))
