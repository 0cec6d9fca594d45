"""One open file: its document, the view of it, and what is marked in it."""

from array import array
from collections.abc import Callable

from hlview.base.settings import LineRange, Settings
from hlview.render.layout import TAB_WIDTH
from hlview.source.reader import Input
from hlview.tui.document import Document
from hlview.tui.lines import Lines
from hlview.tui.query import Query
from hlview.tui.search import Position, Search
from hlview.tui.viewport import Viewport


class Selection:
    """From where it was started to the cursor."""

    def __init__(self, anchor: Position, by_lines: bool) -> None:
        self.anchor = anchor
        self.by_lines = by_lines


class Buffer:
    def __init__(self, source: Input, settings: Settings, notify: Callable[[], None]) -> None:
        self.view = Viewport(Document(source, settings, notify), settings.wrap != "never", settings.tabs or TAB_WIDTH)
        self.marked: tuple[LineRange, ...] = settings.highlighted
        self.selection: Selection | None = None
        self.search: Search | None = None
        self.filter: Search | None = None
        self.filter_query: Query | None = None
        self.has_reported = False
        self.is_released = False
        self._notify = notify
        self._ranges = settings.ranges
        self._in_ranges = array("I")

    @property
    def document(self) -> Document:
        return self.view.document

    @property
    def source(self) -> Input:
        return self.document.source

    def release(self) -> None:
        """Gives up a file's text and keeps the position."""
        self.document.close()
        self.document.text, self.document.scan.painted = Lines(), Lines()
        self.is_released = True

    def replace_document(self, document: Document) -> None:
        self.document.close()
        self.view.document, self._in_ranges = document, array("I")
        self.has_reported = self.is_released = False
        self.selection = self.view.only = None

    def search_for(self, query: Query | None, earlier: Search | None, origin: int) -> Search | None:
        """`earlier`, if it is still this search over this text, or else a new one."""
        lines = self.document.scan.painted if query and query.by_kind else self.document.text
        if query and earlier and earlier.query == query and earlier.lines is lines:
            earlier.catch_up()
            return earlier
        if earlier:
            earlier.cancel()
        return Search(query, lines, self._notify, origin) if query else None

    def update(self, query: Query | None) -> None:
        """Brings the searches and the lines to show up to date with the text."""
        self.search = self.search_for(query, self.search, self.view.cursor[0])
        self.filter = self.search_for(self.filter_query, self.filter, 0)
        self.view.only = self.filter.indexes if self.filter else self._lines_in_ranges()

    def show_all_lines(self) -> None:
        self.filter_query, self._ranges = None, ()

    def _lines_in_ranges(self) -> "array[int] | None":
        for first, last in sorted(self._ranges):
            known = self._in_ranges[-1] + 1 if self._in_ranges else 0
            self._in_ranges.extend(range(max(first - 1, known), min(last, len(self.document.text))))
        return self._in_ranges if self._ranges else None

    def selected(self) -> tuple[Position, Position] | None:
        """The start, and the end, which is left out."""
        if self.selection is None or not len(self.document.text):
            return None
        start, end = sorted((self.selection.anchor, self.view.cursor))
        if self.selection.by_lines:
            return (start[0], 0), (end[0], len(self.document.text[end[0]]) + 1)
        return start, (end[0], min(end[1] + 1, len(self.document.text[end[0]])))
