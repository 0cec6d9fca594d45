"""The pager's whole state. Commands change it, and the widgets draw it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from threading import Thread
from typing import TYPE_CHECKING, NamedTuple, Protocol

from hlview.base.settings import Settings
from hlview.render import layout
from hlview.source.places import Place
from hlview.source.reader import Input
from hlview.tui.buffer import Buffer
from hlview.tui.document import EVERYTHING, Document
from hlview.tui.modes import Mode, Picker, Reading, Task
from hlview.tui.query import Query
from hlview.tui.search import Position
from hlview.tui.tree import FileTree
from hlview.tui.viewport import Row, Viewport

if TYPE_CHECKING:
    from hlview.tui.palette import Palette

_MOST_LOADED_FILES = 3


class Host(Protocol):
    """What the pager needs of the application that shows it."""

    def exit(self) -> None: ...
    def repaint(self) -> None: ...
    def copy_to_clipboard(self, text: str) -> None: ...
    def suspend(self) -> AbstractContextManager[None]: ...


class Spot(NamedTuple):
    """Somewhere to come back to."""

    path: str
    top: Row
    cursor: Position


class Pager:
    host: Host
    palette: Palette

    def __init__(self, places: list[Place], inputs: list[Input], settings: Settings) -> None:
        self.settings = settings
        self.terminal_background: str | None = None
        self.width, self.height = 80, 24
        # Other threads call this when they have news.
        self.wake: Callable[[], None] = lambda: None
        self.has_numbers = settings.style is None or settings.shows("numbers")
        self.mode: Mode | None = None
        self.message, self.message_is_error = "", False
        self.count = ""
        # A task that goes on until the next key, such as following a file.
        self.follow_up: Task = None
        self.is_following = self.is_busy = False
        self.query: Query | None = None
        self.shows_matches = self.searches_forward = True
        self.histories: dict[str, list[str]] = {"search": [], "arch": []}
        self.marks: dict[str, Spot] = {}
        self.jumps: list[Spot] = []
        self.unvisited = {place.path: place for place in places}
        self.problems: dict[str, tuple[str, int]] = {}

        folders = [os.path.normpath(place.path) for place in places if os.path.isdir(place.path)]
        self._inputs = {
            place.path: source for place, source in zip(places, inputs, strict=True) if not os.path.isdir(place.path)
        }
        self.tree = FileTree(list(self._inputs), folders)
        self.tree.is_visible = bool(folders) or len(self._inputs) > 1
        self.tree.has_focus = not self._inputs
        if folders:
            self.in_thread(self.tree.list_files)
        self._buffers: dict[str, Buffer] = {}
        self.path = next(iter(self._inputs), "")
        self.buffer = self._buffer_for(self.path)

    @property
    def view(self) -> Viewport:
        return self.buffer.view

    @property
    def document(self) -> Document:
        return self.buffer.document

    def notify(self) -> None:
        self.wake()

    def in_thread(self, work: Callable[[], object]) -> Callable[[], bool]:
        """Starts `work`. The result tells whether it has finished."""
        finished = []

        def run() -> None:
            try:
                work()
            finally:
                finished.append(True)
                self.notify()

        Thread(target=run, daemon=True).start()
        return lambda: bool(finished)

    def until(self, is_ready: Callable[[], object], reads_on: bool = False) -> Iterator[None]:
        """Waits. With `reads_on`, a pipe is not held back meanwhile."""
        self.update()
        while not is_ready():
            if reads_on:
                self.document.want(EVERYTHING)
            yield

    def stop_follow_up(self) -> None:
        self.follow_up = None
        self.is_following = self.document.is_followed = False

    def say(self, message: str, is_error: bool = False) -> None:
        self.message, self.message_is_error = message, is_error

    def open(self, path: str) -> None:
        """Shows a file, where it was left if it has been seen before."""
        wraps = self.view.wraps
        self.path, self.buffer = path, self._buffer_for(path)
        self.view.wraps = wraps
        self.tree.reveal(path)
        self.update()

    def _buffer_for(self, path: str) -> Buffer:
        source = self._inputs.get(path) or Input(path or os.devnull, self.settings.encoding)
        buffer = self._buffers.get(path) or Buffer(source, self.settings, self.notify)
        if buffer.is_released:
            buffer.replace_document(Document(source, self.settings, self.notify))
        self._buffers.pop(path, None)
        self._buffers[path] = buffer
        for other in list(self._buffers.values())[:-_MOST_LOADED_FILES]:
            if other.document.is_file and not other.is_released:
                other.release()
        return buffer

    def rescan(self) -> None:
        for buffer in self._buffers.values():
            if not buffer.is_released:
                buffer.document.rescan(self.settings)

    def close(self) -> None:
        for buffer in self._buffers.values():
            buffer.document.close()

    def spot(self) -> Spot:
        return Spot(self.path, self.view.top, self.view.cursor)

    def remember(self, spot: Spot | None = None) -> None:
        """Notes where a jump starts, for `''` and for going back."""
        self.marks["'"] = spot or self.spot()
        self.jumps = [*self.jumps[-99:], self.marks["'"]]

    def return_to(self, spot: Spot) -> Iterator[None]:
        if spot.path != self.path:
            self.open(spot.path)
        yield from self.until_line(spot.cursor[0] + self.view.height)
        self.view.top, self.view.cursor = spot.top, spot.cursor

    def until_line(self, index: int) -> Iterator[None]:
        document = self.document
        yield from self.until(
            lambda: index < len(document.text) or document.is_loaded or document.is_stalled, reads_on=True
        )

    def gutter_width(self) -> int:
        digits = max(3, len(str(len(self.document.text))))
        return digits + 2 if self.has_numbers else 2 if self.document.changes else 0

    def picker_width(self) -> int:
        """Of the list to the right of the code. It covers the code, so that no line moves when it opens."""
        return min(self.mode.side_width, self.width // 2) if isinstance(self.mode, Picker) else 0

    def tree_width(self) -> int:
        if not self.tree.is_visible:
            return 0
        widest = max((2 * entry.depth + layout.width_of(entry.label) for entry in self.tree.entries[:500]), default=0)
        return min(max(widest + 4, 16), max(26, self.width // 4), self.width // 2)

    def panel_height(self) -> int:
        """Of the panel below the code."""
        mode, room = self.mode, max(0, self.height - 1)
        if isinstance(mode, Reading):
            rows = len(mode.lines(self.width - 2)) + 1
            height = room if mode.fills_screen else min(rows, 2 * room // 3)
            mode.hidden_rows = max(0, rows - height)
            return height
        return min(12, room // 2) if isinstance(mode, Picker) and not mode.side_width else 0

    def update(self) -> None:
        """Brings everything that is derived up to date, after a key or news from a thread."""
        if self.mode and not self.mode.is_open:
            self.mode = None
        buffer, view, document = self.buffer, self.view, self.document
        view.width = max(1, self.width - self.tree_width() - self.gutter_width())
        view.height = max(1, self.height - 1)
        buffer.update(self.query)
        is_settled = document.is_loaded or view.cursor[0] + view.height < len(document.text)
        if is_settled and not (buffer.filter and not buffer.filter.is_done):
            view.settle()
        document.want(view.top[0] + view.height)
        problem = document.error or document.scan.error
        if not buffer.has_reported and self.path and (problem or buffer.source.had_bad_bytes):
            buffer.has_reported = True
            self.say(problem or buffer.source.bad_bytes_notice(), is_error=True)
            if self.path in self._inputs:
                self.problems[buffer.source.title] = self.message, int(bool(problem))
