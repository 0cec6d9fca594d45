"""One part of the screen: a buffer, the view of it, and what is selected and found there."""

from collections.abc import Callable
from typing import NamedTuple

from hlview.base.settings import Settings
from hlview.render.gutter import Column
from hlview.render.layout import width_of, without_middle
from hlview.tui.model.buffer import Buffer
from hlview.tui.model.document import EVERYTHING, Document
from hlview.tui.model.query import Query
from hlview.tui.model.search import Search
from hlview.tui.model.text import Position
from hlview.tui.model.viewport import Row, Viewport

_NAMES_MEASURED = 500


class Selection(NamedTuple):
    """From where it was started to the cursor."""

    anchor: Position
    by_lines: bool


class Pane:
    """`role` says which feature opened it, so that the feature finds it again."""

    def __init__(self, buffer: Buffer, settings: Settings, notify: Callable[[], None], role: str = "") -> None:
        self.role = role
        self.selection: Selection | None = None
        self.search: Search | None = None
        self.filter: Search | None = None
        self._settings = settings
        self._notify = notify
        self._filter_queries: dict[str, Query | None] = {}
        self._target: tuple[Position, int | None] | None = None
        self.buffer, self.view = buffer, self._view_of(buffer)
        self._document = buffer.document
        self._widest_name: tuple[object, int] = None, 0

    @property
    def document(self) -> Document:
        return self.buffer.document

    @property
    def filter_query(self) -> Query | None:
        return self._filter_queries.get(self.buffer.path)

    @filter_query.setter
    def filter_query(self, query: Query | None) -> None:
        self._filter_queries[self.buffer.path] = query

    @property
    def is_aiming(self) -> bool:
        return self._target is not None

    def show(self, buffer: Buffer) -> None:
        """Turns to another buffer, where that was left."""
        if buffer is not self.buffer:
            earlier = self.buffer.last_view = self.view
            self.buffer, self.view, self._target, self.selection = buffer, self._view_of(buffer), None, None
            self.view.wraps, self.view.width, self.view.height = earlier.wraps, earlier.width, earlier.height

    def _view_of(self, buffer: Buffer) -> Viewport:
        earlier = buffer.last_view
        buffer.last_view = earlier.copy(self._settings) if earlier else Viewport(buffer, self._settings, buffer.ranges)
        return buffer.last_view

    def aim(self, position: Position, rows_above: int | None = None) -> None:
        """Moves the cursor there as soon as that line has been read. By default it is centred, unless in view."""
        self._target = position, rows_above
        self._take_aim()

    def stop_aiming(self) -> None:
        self._target = None

    def _take_aim(self) -> None:
        if self._target is None:
            return
        ((index, offset), rows_above), document, view = self._target, self.document, self.view
        if not document.has_line(index + view.height):
            document.want(EVERYTHING)
            return
        self._target = None
        if len(document.text):
            index = max(0, min(index, len(document.text) - 1))
            view.folds.open_over(index)
            if not view.is_shown(index):
                self.show_all_lines()
            position = index, max(0, min(offset, len(document.text[index])))
            view.show(position) if rows_above is None else view.go_to(position, rows_above)

    def show_all_lines(self) -> None:
        """Drops the filter and the ranges."""
        self.filter_query, self.view.ranges, self.view.only = None, (), None

    def search_for(self, query: Query | None, earlier: Search | None, origin: int) -> Search | None:
        """`earlier`, if it is still this search over this text, or else a new one."""
        lines = self.document.scan.painted if query and query.by_kind else self.document.text
        if query and earlier and earlier.query == query and earlier.lines is lines:
            earlier.catch_up()
            return earlier
        if earlier:
            earlier.cancel()
        return Search(query, lines, self._notify, origin) if query else None

    def update(self, query: Query | None, width: int, height: int, has_numbers: bool) -> None:
        """Brings the searches and the view up to date with the text and the size."""
        view, document = self.view, self.document
        if document is not self._document:
            self._document, self.selection = document, None
        self.search = self.search_for(query, self.search, view.cursor[0])
        self.filter = self.search_for(self.filter_query, self.filter, 0)
        view.only = self.filter.indexes if self.filter else None
        view.fit(width, height, has_numbers, self._function_names(width))
        self._take_aim()
        is_settled = document.is_loaded or view.cursor[0] + view.height < len(document.text)
        if is_settled and not (self.filter and not self.filter.is_done):
            view.settle()
        document.want(view.top[0] + view.height)

    def _function_names(self, width: int) -> list[Column]:
        """Lines picked for what they do, such as barriers, each say which function they are in."""
        if not (self.filter and self.filter.query.by_kind):
            return []
        scan, sample = self.document.scan, self.filter.indexes[:_NAMES_MEASURED]

        def name_at(number: int) -> str:
            function = scan.function_at(number)
            return function.name if function else ""

        if self._widest_name[0] != (self.filter, len(sample)):
            widest = max((width_of(name_at(index + 1)) for index in sample), default=0)
            self._widest_name = (self.filter, len(sample)), widest
        room = min(self._widest_name[1], width // 3)
        column = Column(room, lambda number: ("function.definition", without_middle(name_at(number), room)), True)
        return [column] if room else []

    def close(self) -> None:
        self.buffer.last_view = self.view
        for search in filter(None, (self.search, self.filter)):
            search.cancel()

    def selected(self) -> tuple[Position, Position] | None:
        """The start, and the end, which is left out. A fold is selected whole."""
        lines = self.document.text
        if self.selection is None or max(self.selection.anchor[0], self.view.cursor[0]) >= len(lines):
            return None
        start, end = sorted((self.selection.anchor, self.view.cursor))
        if self.selection.by_lines:
            last = min(self.view.fold_end(end[0]), len(lines) - 1)
            return (start[0], 0), (last, len(lines[last]) + 1)
        return start, (end[0], min(end[1] + 1, len(lines[end[0]])))


class Spot(NamedTuple):
    """Somewhere to come back to."""

    pane: Pane
    buffer: Buffer
    top: Row
    cursor: Position
