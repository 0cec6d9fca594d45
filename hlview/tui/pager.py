"""The pager's whole state. Commands change it, and the widgets draw it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Protocol

from hlview.base.settings import Settings
from hlview.errors import InputError
from hlview.source.places import Place
from hlview.source.reader import Input
from hlview.structure.fact_lists import Facts
from hlview.structure.symbols import Symbol
from hlview.syntax.languages.registry import language_named
from hlview.tui.model.annotated import HasState
from hlview.tui.model.buffer import Buffer
from hlview.tui.model.buffers import Buffers
from hlview.tui.model.document import EVERYTHING, Document, GivenText
from hlview.tui.model.modes import Mode, Typing
from hlview.tui.model.pane import Pane, Spot
from hlview.tui.model.panes import Panes
from hlview.tui.model.query import Searching
from hlview.tui.model.text import Findings
from hlview.tui.model.tree import FileTree
from hlview.tui.model.viewport import Viewport
from hlview.tui.model.work import Work

if TYPE_CHECKING:
    from hlview.tui.palette import Palette


class Host(Protocol):
    """What the pager needs of the application that shows it."""

    def exit(self) -> None: ...
    def lay_out(self) -> Sequence[tuple[int, int]]: ...
    def focus_pane(self, pane: Pane) -> None: ...
    def move_focus(self, forward: bool) -> None: ...
    def edit(self, mode: Typing, key: str, pasted: str) -> str | None: ...
    def repaint(self) -> None: ...
    def copy_to_clipboard(self, text: str) -> None: ...
    def suspend(self) -> AbstractContextManager[None]: ...


class Pager(Work, HasState):
    """`view`, `buffer`, `document` and `path` are those of the focused pane."""

    host: Host
    palette: Palette

    def __init__(self, places: list[Place], inputs: list[Input], settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        self.terminal_background: str | None = None
        self.width, self.height = 80, 24
        self.has_numbers = settings.style is None or settings.shows("numbers")
        self.has_context = settings.context

        self.mode: Mode | None = None
        self.message, self.message_is_error = "", False
        self.count = ""
        self.is_following = False
        self.searching = Searching()
        self.histories: dict[str, list[str]] = {"search": [], "arch": []}
        self.marks: dict[str, Spot] = {}
        self.jumps: list[Spot] = []
        self.on_reload: list[Callable[[Buffer], object]] = []

        self.places = places
        self.unvisited = {place.path: place for place in reversed(places)}
        self.problems: dict[str, tuple[str, int]] = {}
        folders = [os.path.normpath(place.path) for place in places if os.path.isdir(place.path)]
        named = {place.path: each for place, each in zip(places, inputs, strict=True) if not os.path.isdir(place.path)}
        self.tree = FileTree(list(named), folders)
        self.tree.is_visible = bool(folders) or len(named) > 1
        self.tree.has_focus = not named
        if folders:
            self.in_thread(self.tree.list_files)
        self._buffers = Buffers(named, self.notify)
        self.panes = Panes(Pane(self._buffer_for(next(iter(named), ""), ()), settings, self.notify))

    @property
    def pane(self) -> Pane:
        return self.panes.focused

    @property
    def view(self) -> Viewport:
        return self.pane.view

    @property
    def buffer(self) -> Buffer:
        return self.pane.buffer

    @property
    def document(self) -> Document:
        return self.buffer.document

    @property
    def path(self) -> str:
        return self.buffer.path

    def say(self, message: str, is_error: bool = False) -> None:
        self.message, self.message_is_error = message, is_error

    # Buffers and panes.

    def has_opened(self, path: str) -> bool:
        return self._buffers.knows(path)

    def buffer_for(self, path: str) -> Buffer:
        """Unless the user named it, it must be a regular file: a path in some text may lead to a device."""
        if not (self._buffers.knows(path) or (path != "-" and os.path.isfile(path))):
            raise InputError(f"{path}: {'not a regular file' if os.path.exists(path) else 'no such file'}")
        return self._buffer_for(path, [pane.buffer for pane in self.panes])

    def _buffer_for(self, path: str, in_use: Iterable[Buffer]) -> Buffer:
        buffer = self._buffers.get(path, self.settings, list(in_use))
        if buffer.last_view is None and (self.settings.ranges or self.settings.highlighted) and path in self.tree.paths:
            buffer.ranges, buffer.marked = self.settings.ranges, self.settings.highlighted
        return buffer

    def buffer_of(
        self,
        title: str,
        text: str,
        painted: str | None = None,
        language: str | None = None,
        symbols: Iterable[Symbol] = (),
    ) -> Buffer:
        """For text that hlview has made. It is scanned, unless `painted` has the kind of each character."""
        findings = None
        if painted is not None:
            facts = Facts()
            facts.symbols = list(symbols)
            facts.functions = [symbol for symbol in facts.symbols if symbol.is_function]
            findings = Findings(painted, language or "", language_named(language).title if language else "", facts)
        return Buffer(title, Document(GivenText(title, text, language, findings), self.settings, self.notify))

    def show(self, buffer: Buffer, pane: Pane | None = None) -> None:
        """Turns a pane, by default the focused one, to a buffer, where that was left."""
        (pane or self.pane).show(self._loaded(buffer))
        if pane in (None, self.pane):
            self.tree.reveal(buffer.path)
        self.update()

    def _loaded(self, buffer: Buffer) -> Buffer:
        return self.buffer_for(buffer.path) if buffer.is_released else buffer

    def open(self, path: str) -> None:
        self.show(self.buffer_for(path))

    def beside(self, buffer: Buffer, role: str = "") -> Pane:
        """Shows a buffer in the pane that has this role, or else in a new one. The focus stays where it is."""
        if pane := self.pane_for(role):
            self.show(buffer, pane)
            return pane
        self.panes.check_room()
        if buffer is self.buffer:
            buffer.last_view = self.view
        pane = Pane(self._loaded(buffer), self.settings, self.notify, role)
        self.panes.add(pane)
        self.update()
        return pane

    def pane_for(self, role: str) -> Pane | None:
        return next((pane for pane in self.panes if role and pane.role == role), None)

    def focus(self, pane: Pane) -> None:
        if pane in self.panes:
            self.host.focus_pane(pane)

    def close_pane(self, pane: Pane) -> None:
        """The last pane stays."""
        if pane in self.panes and len(self.panes) > 1:
            if pane is self.pane:
                self.focus(self.panes.neighbour_of(pane))
            self.panes.remove(pane)
            self.update()

    def rescan(self) -> None:
        """After a change of settings."""
        for buffer in self._buffers:
            buffer.document.rescan(self.settings)

    def close(self) -> None:
        self.end_jobs()
        for buffer in (*self._buffers, *(pane.buffer for pane in self.panes)):
            buffer.document.close()

    # Coming back.

    def spot(self) -> Spot:
        return Spot(self.pane, self.buffer, self.view.top, self.view.cursor)

    def remember(self, spot: Spot | None = None) -> None:
        """Notes where a jump starts, for `''` and for going back."""
        self.marks["'"] = spot or self.spot()
        self.jumps = [*self.jumps[-99:], self.marks["'"]]

    def return_to(self, spot: Spot) -> Iterator[None]:
        if spot.buffer is not self.buffer:
            self.focus(spot.pane)
            self.show(spot.buffer)
        yield from self.until_line(spot.cursor[0] + self.view.height)
        self.view.folds.open_over(spot.cursor[0])
        self.view.top, self.view.cursor = spot.top, spot.cursor
        self.view.reveal()

    def undoer(self) -> Callable[[], None]:
        """For a preview: the result puts the focused pane back as it is now, folds and filter included."""
        pane, buffer, query, was = self.pane, self.buffer, self.pane.filter_query, self.view.copy(self.settings)

        def undo() -> None:
            if pane.buffer is not buffer:
                self.show(buffer, pane)
            view, pane.filter_query = pane.view, query
            pane.stop_aiming()
            view.folds.become(was.folds)
            view.top, view.cursor, view.left, view.ranges = was.top, was.cursor, was.left, was.ranges

        return undo

    # Waiting for text.

    def until(self, is_ready: Callable[[], object], reads_on: bool = False) -> Iterator[None]:
        """Waits. With `reads_on`, a pipe is not held back meanwhile."""
        self.update()
        while not is_ready():
            if reads_on:
                self.document.want(EVERYTHING)
            yield

    def until_line(self, index: int) -> Iterator[None]:
        document = self.document
        yield from self.until(lambda: document.has_line(index), reads_on=True)

    def begin_turn(self) -> None:
        super().begin_turn()
        for buffer in self._buffers:
            buffer.document.forget_wants()
        self.update()

    def stop_follow_up(self) -> None:
        self.follow_up = None
        self.is_following = self.document.is_followed = False

    # What follows from the rest.

    def update(self) -> None:
        """Brings everything that is derived up to date, after a key or news from a thread."""
        if self.mode and not self.mode.is_open:
            self.mode = None
        for pane, (width, height) in zip(self.panes, self.host.lay_out(), strict=True):
            rule, title = self.panes.frame(pane)
            pane.view.has_context = self.has_context
            pane.update(self.searching.query, width - rule, height - title, self.has_numbers)
            self._report_problems(pane.buffer)

    def _report_problems(self, buffer: Buffer) -> None:
        if (notice := buffer.document.scan.notice) and notice not in buffer.reported:
            buffer.reported.add(notice)
            self.say(notice)
        problem = buffer.document.error or buffer.document.scan.error
        notice = problem or (buffer.source.bad_bytes_notice() if buffer.source.had_bad_bytes else "")
        if notice and buffer.path and notice not in buffer.reported:
            buffer.reported.add(notice)
            self.say(notice, is_error=True)
            if buffer.path in self._buffers.inputs:
                self.problems[buffer.source.title] = notice, int(bool(problem))
