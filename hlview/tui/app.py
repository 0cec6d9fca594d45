"""The Textual application: it passes input to the pager, and has the widgets draw the result."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import ClassVar

from textual import events
from textual.app import App, ComposeResult
from textual.binding import BindingType
from textual.containers import Container
from textual.message import Message

from hlview.tui.commands import files
from hlview.tui.commands.all_features import all_features
from hlview.tui.keys import Keyboard
from hlview.tui.model import geometry
from hlview.tui.model.modes import Task
from hlview.tui.model.picker import Picker
from hlview.tui.model.query import typed_query
from hlview.tui.pager import Pager
from hlview.tui.widgets.files import Files
from hlview.tui.widgets.pane import PaneWidget
from hlview.tui.widgets.panel import Panel
from hlview.tui.widgets.status import Status

_NEWS_SECONDS = 0.04
_SETTLING_SECONDS = 0.2
_TICK_SECONDS = 0.16
_KEY_NAMES = {"ctrl+j": "enter", "\n": "enter", "\r": "enter", "\t": "tab", "ctrl+right_square_bracket": "ctrl+]"}


class PagerApp(App[None], inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = []
    CSS = "Screen { overflow: hidden; layers: code over; } Panel { layer: over; }"

    def __init__(self, pager: Pager) -> None:
        super().__init__(ansi_color=True)
        self.pager = pager
        pager.host = self
        self._keyboard = Keyboard(pager, all_features())
        self._files, self._panel, self._status = (each(pager, self.act) for each in (Files, Panel, Status))
        self._panes = [PaneWidget(pager, self.act, 0)]
        self._pane_area = Container(*self._panes)
        self._has_news = self._will_draw = self._has_started = False
        self._ticker: asyncio.TimerHandle | None = None

    def compose(self) -> ComposeResult:
        yield from (self._files, self._pane_area, self._panel, self._status)

    def _start(self) -> None:
        loop = asyncio.get_running_loop()

        def wake() -> None:
            if not self._has_news:
                self._has_news = True
                with suppress(RuntimeError):  # The loop has closed.
                    loop.call_soon_threadsafe(
                        loop.call_later, 0 if self._is_awaited() else _NEWS_SECONDS, self.call_next, self._take_news
                    )

        self._has_started, self.pager.wake = True, wake
        self.pager.width, self.pager.height = self.size
        self._keyboard.enqueue(self._arrive)

    def _arrive(self) -> Iterator[None]:
        """Goes where the command line said."""
        pager = self.pager
        yield from pager.until(lambda: pager.tree.is_listed or pager.path)
        yield from files.arrive(pager)
        for feature in all_features():
            yield from (feature.on_start(pager) if feature.on_start else None) or ()

    def _take_keys(self, event: Message) -> None:
        if isinstance(event, events.Key):
            self._keyboard.press(_name_of(event))
        elif isinstance(event, events.Paste):
            self._keyboard.paste(event.text)

    def _is_awaited(self) -> bool:
        pager = self.pager
        return pager.is_busy or (pager.follow_up is not None and pager.mode is not None)

    def _take_news(self) -> None:
        self._has_news = False
        self._keyboard.run()
        self._draw()

    def on_mount(self) -> None:
        self._start()
        self._take_news()
        self.set_timer(_SETTLING_SECONDS, lambda: typed_query(""))  # Loads what the first search would wait for.

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste):
            self._take_keys(event)
            self._draw_soon()
        elif isinstance(event, events.MouseEvent):
            if not event.is_forwarded and (event.button or not isinstance(event, events.MouseMove)):
                await self._route(event)
        else:
            await super().on_event(event)
            if isinstance(event, events.Resize) and self._has_started:
                self.pager.width, self.pager.height = event.size
                self._keyboard.run()
                self._draw_soon()

    async def _route(self, event: events.MouseEvent) -> None:
        """Has Textual deliver it, and waits until it is there, so that no later key overtakes it."""
        await super().on_event(event)
        waiting = [widget for widget in (*self._panes, self._files, self._panel) if widget.is_running]
        delivered = asyncio.Semaphore(0)
        for _ in [widget for widget in waiting if widget.call_later(delivered.release)]:
            await delivered.acquire()

    def act(self, command: Callable[[], Task]) -> None:
        """Does something in its turn among the keys."""
        self._keyboard.enqueue(command)
        self._draw_soon()

    def _draw_soon(self) -> None:
        """Keys that came in one burst are all taken before anything is drawn."""
        if not self._will_draw:
            self._will_draw = True
            self.call_later(self._draw)

    def _draw(self) -> None:
        self._will_draw = False
        pager, panes = self.pager, self.pager.panes
        above = max(0, pager.height - 1)
        self._files.redraw(pager.tree_width(), above)
        self._pane_area.styles.layout = "horizontal" if panes.side_by_side else "vertical"
        for place in range(len(self._panes), len(panes)):
            self._panes.append(PaneWidget(pager, self.act, place))
            self._pane_area.mount(self._panes[-1])
        for widget, size in zip(self._panes, [*panes.sizes, *[(0, 0)] * geometry.MOST_PANES], strict=False):
            widget.redraw(*size)
        x, y, width, height = self._panel_region(above)
        self._panel.styles.offset = x, y
        self._panel.redraw(width, height)
        self._status.redraw(pager.width, 1)
        self._keep_time()

    def _panel_region(self, above: int) -> tuple[int, int, int, int]:
        pager, mode = self.pager, self.pager.mode
        if not (isinstance(mode, Picker) and mode.beside):
            return 0, above - pager.panel_height, pager.width, pager.panel_height
        # It covers code, so that no line moves when it opens; but not the pane that it is about, if there are others.
        width = geometry.side_list_width(max(mode.widest, len(mode.title) + 16), pager.width)
        is_on_the_left = pager.panes.side_by_side and 2 * pager.panes.place >= len(pager.panes)
        return 0 if is_on_the_left else pager.width - width, 0, width, above

    def _keep_time(self) -> None:
        """While work goes on its time shows, and queued keys must not wait for ever. Otherwise nothing ticks."""
        if self._ticker:
            self._ticker.cancel()
        if self._keyboard.has_backlog or any(job.is_running for job in self.pager.jobs):
            self._ticker = asyncio.get_running_loop().call_later(_TICK_SECONDS, self.pager.notify)

    def repaint(self) -> None:
        self.refresh(layout=True)


def _name_of(event: events.Key) -> str:
    if event.character and event.is_printable and "ctrl+" not in event.key:
        return event.character
    return _KEY_NAMES.get(event.key, event.key)
