"""The Textual application: it passes input to the pager, and has the widgets draw the result."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from typing import ClassVar

from textual import events
from textual.app import App, ComposeResult
from textual.binding import BindingType
from textual.driver import Driver
from textual.message import Message

from hlview.tui.commands import files
from hlview.tui.commands.all_features import all_features
from hlview.tui.keys import Keyboard
from hlview.tui.model.modes import Task, Typing
from hlview.tui.model.query import typed_query
from hlview.tui.pager import Pager
from hlview.tui.widgets.screen_parts import ScreenParts

_NEWS_SECONDS = 0.04
_SETTLING_SECONDS = 0.2
_MOST_SECONDS_UNPAINTED = 1.0
_TICK_SECONDS = 0.16
_KEY_NAMES = {"ctrl+j": "enter", "\n": "enter", "\r": "enter", "\t": "tab", "ctrl+right_square_bracket": "ctrl+]"}


class PagerApp(App[None], inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    AUTO_FOCUS = None
    BINDINGS: ClassVar[list[BindingType]] = []
    CSS = "Screen { overflow: hidden; layers: code tree over top; }"

    def __init__(self, pager: Pager, driver_class: type[Driver] | None = None) -> None:
        super().__init__(driver_class=driver_class, ansi_color=True)
        self.pager = pager
        pager.host = self
        self._keyboard = Keyboard(pager, all_features())
        self._parts = ScreenParts(pager, self.act)
        self._held_paint = ExitStack()
        self._has_news = self._will_draw = self._has_started = False
        self._ticker: asyncio.TimerHandle | None = None

    def compose(self) -> ComposeResult:
        yield from self._parts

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
        # The first screen is there already. It stays until what replaces it is in the same place and has its colours.
        self._held_paint.enter_context(self.batch_update())
        self.set_timer(_MOST_SECONDS_UNPAINTED, self._held_paint.close)
        self._start()
        self._take_news()
        self.set_timer(_SETTLING_SECONDS, self._prepare)

    def _prepare(self) -> None:
        """Loads what the first search would wait for."""
        if self.is_running:
            self._parts.mount_the_rest()
            typed_query("")

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste):
            self._held_paint.close()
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
        delivered = asyncio.Semaphore(0)
        for _ in [widget for widget in self._parts.clickable if widget.call_later(delivered.release)]:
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
        if self.is_running:
            self._parts.redraw()
            self._keep_time()
            pager = self.pager
            if not pager.is_busy and all(pager.document.is_painted(index) for index, _ in pager.view.rows()[-1:]):
                self._held_paint.close()

    def _keep_time(self) -> None:
        """While work goes on its time shows, and queued keys must not wait for ever. Otherwise nothing ticks."""
        if self._ticker:
            self._ticker.cancel()
        if self._keyboard.has_backlog or any(job.is_running for job in self.pager.jobs):
            self._ticker = asyncio.get_running_loop().call_later(_TICK_SECONDS, self.pager.notify)

    def edit(self, mode: Typing, key: str, pasted: str) -> str | None:
        """The mode's text after a key or a paste, or None while the line editor is still being mounted."""
        editor = self._parts.editor()
        return editor.edit(mode, key, pasted) if editor else None

    def repaint(self) -> None:
        self.refresh(layout=True)


def _name_of(event: events.Key) -> str:
    if event.character and event.is_printable and "ctrl+" not in event.key:
        return event.character
    return _KEY_NAMES.get(event.key, event.key)
