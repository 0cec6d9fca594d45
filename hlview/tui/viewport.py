"""Which part of a document is on the screen, and where the cursor is. It counts source lines, not decorated ones."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice

from hlview.render import layout
from hlview.tui.document import Document
from hlview.tui.search import Position

# A line's index, and which of its rows.
Row = tuple[int, int]
_MOST_LAID_OUT = 1000


class LaidOutLine:
    """A line as it shows. An offset counts characters of the source; a place counts those of `shown`."""

    def __init__(self, text: str, painted: str, tabs: int, wrap_width: int) -> None:
        self.text = text
        self.shown, self.kinds = layout.displayed(text, painted, tabs)
        self.row_starts = layout.row_starts(self.shown, wrap_width, between_words=True) if wrap_width else [0]
        self._places = None if len(self.shown) == len(text) else layout.places(text, tabs)

    def place_of(self, offset: int) -> int:
        offset = min(offset, len(self.text))
        return self._places[offset] if self._places else offset

    def offset_at(self, place: int) -> int:
        return min(len(self.text), bisect_right(self._places, place) - 1 if self._places else place)

    def row_of(self, offset: int) -> int:
        return bisect_right(self.row_starts, self.place_of(offset)) - 1

    def row_span(self, row: int) -> tuple[int, int]:
        return self.row_starts[row], self.row_starts[row + 1] if row + 1 < len(self.row_starts) else len(self.shown)

    def place_at(self, start: int, cells: int) -> int:
        """The place that is `cells` to the right of the place `start`."""
        stretch = self.shown[start : start + 4 * cells + 4]
        if stretch.isascii():
            return start + cells
        return start + bisect_right(range(len(stretch) + 1), cells, key=lambda end: layout.width_of(stretch[:end])) - 1


class Viewport:
    def __init__(self, document: Document, wraps: bool, tabs: int) -> None:
        self.document = document
        self.top: Row = (0, 0)
        self.cursor: Position = (0, 0)
        self.left = 0
        self.width, self.height = 80, 23
        self.wraps = wraps
        self.tabs = tabs
        # The indexes of the lines to show, or None for all.
        self.only: Sequence[int] | None = None
        self._laid_out: dict[tuple[int, bool], LaidOutLine] = {}
        self._laid_out_for: tuple[object, ...] = ()

    @property
    def shown(self) -> Sequence[int]:
        return range(len(self.document.text)) if self.only is None else self.only

    @property
    def wrap_width(self) -> int:
        # As in less, looking to the right suspends wrapping.
        return max(2, self.width) if self.wraps and not self.left else 0

    def line(self, index: int) -> LaidOutLine:
        document = self.document
        if self._laid_out_for != (document.scan, self.wrap_width) or len(self._laid_out) > _MOST_LAID_OUT:
            self._laid_out, self._laid_out_for = {}, (document.scan, self.wrap_width)
        key = index, index < len(document.scan.painted)
        if key not in self._laid_out:
            self._laid_out[key] = LaidOutLine(document.text[index], document.painted(index), self.tabs, self.wrap_width)
        return self._laid_out[key]

    def is_shown(self, index: int) -> bool:
        place = bisect_left(self.shown, index)
        return place < len(self.shown) and self.shown[place] == index

    def rows(self) -> list[Row]:
        return list(islice(self._rows_from(self.top), self.height))

    def _row_count(self, index: int) -> int:
        return len(self.line(index).row_starts) if self.wrap_width else 1

    def _rows_from(self, start: Row) -> Iterator[Row]:
        shown = self.shown
        for place in range(bisect_left(shown, start[0]), len(shown)):
            index = shown[place]
            count = self._row_count(index)
            yield from ((index, row) for row in range(min(start[1], count - 1) if index == start[0] else 0, count))

    def _moved(self, start: Row, rows: int) -> Row:
        shown = self.shown
        if not shown:
            return start
        place = min(bisect_left(shown, start[0]), len(shown) - 1)
        if not self.wrap_width or abs(rows) > 50 * self.height:  # That far, laying every line out would lag.
            return shown[max(0, min(place + rows, len(shown) - 1))], 0
        row = (start[1] if shown[place] == start[0] else 0) + rows
        while row < 0 < place:
            place -= 1
            row += self._row_count(shown[place])
        while row >= (count := self._row_count(shown[place])) and place < len(shown) - 1:
            place, row = place + 1, row - count
        return shown[place], max(0, min(row, count - 1))

    def _last_row(self) -> Row:
        return self.shown[-1], self._row_count(self.shown[-1]) - 1

    def _cursor_row(self) -> Row:
        index, offset = self.cursor
        return index, self.line(index).row_of(offset) if self.wrap_width and index < len(self.document.text) else 0

    def _set_top(self, top: Row) -> None:
        """Leaves no blank rows below the end while there is text above."""
        self.top = top
        if self.shown and len(self.rows()) < self.height:
            self.top = self._moved(self._last_row(), 1 - self.height)

    def scroll(self, rows: int) -> None:
        """The cursor moves as far as the text, and on alone at either end, so that it can reach every line."""
        self._set_top(self._moved(self.top, rows))
        self._put_cursor_on(self._moved(self._cursor_row(), rows))
        self.settle()

    def move_cursor(self, rows: int) -> None:
        self._put_cursor_on(self._moved(self._cursor_row(), rows))
        self.reveal()

    def _put_cursor_on(self, row: Row) -> None:
        if self.shown:
            line = self.line(row[0])
            self.cursor = row[0], line.offset_at(line.row_starts[row[1]] if self.wrap_width else self.left)

    def settle(self) -> None:
        """Brings the cursor onto the screen, and the screen onto the text, after either has changed."""
        self._set_top(self.top)
        if (rows := self.rows()) and (row := self._cursor_row()) not in rows:
            self._put_cursor_on(rows[min(bisect_left(rows, row), len(rows) - 1)])

    def go_to(self, position: Position, rows_above: int) -> None:
        """Puts the cursor there, or on the next line shown, with some rows above it."""
        if shown := self.shown:
            index = shown[min(bisect_left(shown, position[0]), len(shown) - 1)]
            self.cursor = index, position[1] if index == position[0] else 0
            self._reveal_sideways()
            self._set_top(self._moved(self._cursor_row(), -rows_above))

    def show(self, position: Position) -> None:
        """Moves the cursor there, and centres it unless it is in view already."""
        self.cursor = position
        if self._cursor_row() in self.rows():
            self._reveal_sideways()
        else:
            self.go_to(position, self.height // 2)

    def reveal(self) -> None:
        """Scrolls as little as brings the cursor into view."""
        if self.shown:
            self._reveal_sideways()
            if (row := self._cursor_row()) not in self.rows():
                self._set_top(row if row < self.top else self._moved(row, 1 - self.height))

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
        """The text at a cell of the screen, or nearest to it."""
        if not (rows := self.rows()):
            return None
        index, row = rows[max(0, min(y, len(rows) - 1))]
        line = self.line(index)
        start, end = line.row_span(row)
        return index, line.offset_at(min(end, line.place_at(start, max(0, x) + self.left)))
