"""The Textual application: it passes input to the pager, and has the widgets draw the result."""

import asyncio
from collections.abc import Callable
from contextlib import ExitStack, suppress
from threading import Event, get_ident
from typing import Any, ClassVar

from textual import events
from textual.app import App, ComposeResult
from textual.binding import BindingType
from textual.driver import Driver
from textual.geometry import Size
from textual.message import Message

from hlview.tui.commands import files
from hlview.tui.commands.all_features import all_features
from hlview.tui.keys import Keyboard
from hlview.tui.model.modes import Task, Typing
from hlview.tui.model.pane import Pane
from hlview.tui.model.picker import Picker
from hlview.tui.model.query import typed_query
from hlview.tui.pager import Pager
from hlview.tui.widgets.parts import Parts
from hlview.tui.widgets.screen import PagerScreen

_NEWS_SECONDS = 0.04
_SETTLING_SECONDS = 0.2
_MOST_SECONDS_HELD_BACK = 0.05
_MOST_SECONDS_UNPAINTED = 1.0
_TICK_SECONDS = 0.16
_KEY_NAMES = {"ctrl+j": "enter", "\n": "enter", "\r": "enter", "\t": "tab", "ctrl+right_square_bracket": "ctrl+]"}


class PagerApp(App[None], inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    AUTO_FOCUS = None
    BINDINGS: ClassVar[list[BindingType]] = []

    def __init__(
        self, pager: Pager, driver_class: type[Driver] | None = None, keyboard: Keyboard | None = None
    ) -> None:
        """With a `keyboard`, the pager has been started already."""
        super().__init__(driver_class=driver_class, ansi_color=True)
        self.pager = pager
        pager.host = self
        self._keyboard = keyboard or Keyboard(pager, all_features())
        self._must_arrive = keyboard is None
        self._parts = Parts(pager, self.act, on_ready=lambda: self.call_next(self._catch_up))
        self._screen = PagerScreen(pager, self._parts)
        self._held_paint = ExitStack()
        self._has_news = self._will_draw = self._has_started = self._was_used_lately = False
        self._ticker: asyncio.TimerHandle | None = None
        self._key_is_answered = Event()
        self._key_is_answered.set()

    def get_default_screen(self) -> PagerScreen:
        return self._screen

    def compose(self) -> ComposeResult:
        yield self._parts

    def exit(self, *arguments: Any, **options: Any) -> None:
        """Textual goes on with the messages that wait, but no key is run any more and nothing is drawn."""
        self._keyboard.is_closed = True
        super().exit(*arguments, **options)

    @property
    def _goes_on(self) -> bool:
        return self.is_running and not self._keyboard.is_closed

    def _start(self) -> None:
        loop, own_thread = asyncio.get_running_loop(), get_ident()

        def wake() -> None:
            if not self._has_news:
                self._has_news = True
                with suppress(RuntimeError):  # The loop has closed.
                    loop.call_soon_threadsafe(
                        loop.call_later, 0 if self._is_awaited() else _NEWS_SECONDS, self.call_next, self._take_news
                    )
            # Threads come here after each piece of work. Sharing Python's lock with them made a key twice as slow.
            if get_ident() != own_thread:
                self._key_is_answered.wait(_MOST_SECONDS_HELD_BACK)

        self._has_started, self.pager.wake = True, wake
        self.pager.width, self.pager.height = self.size
        self._keyboard.run()  # The features see what has come already.
        if self._must_arrive:
            self._keyboard.enqueue(lambda: files.start(self.pager, all_features()))

    def _take_keys(self, event: Message) -> None:
        if isinstance(event, events.Key):
            self._keyboard.press(_name_of(event))
        elif isinstance(event, events.Paste):
            self._keyboard.paste(event.text)

    def _is_awaited(self) -> bool:
        pager, mode = self.pager, self.pager.mode
        is_sifting = isinstance(mode, Picker) and mode.is_sifting
        return pager.is_busy or is_sifting or (pager.follow_up is not None and mode is not None)

    def _take_news(self) -> None:
        if not (self._key_is_answered.is_set() or self._is_awaited()):
            asyncio.get_running_loop().call_later(_NEWS_SECONDS, self.call_next, self._take_news)
        else:
            self._has_news = False
            self._catch_up()

    def _catch_up(self) -> None:
        if self._goes_on:
            self._keyboard.run()
            self._draw()

    def on_mount(self) -> None:
        # The first screen is there already. It stays until what replaces it is in the same place and has its colours.
        self._held_paint.enter_context(self.batch_update())
        if not self.pager.document.early_kinds:
            self.set_timer(_MOST_SECONDS_UNPAINTED, self._held_paint.close)
        self._start()
        self._take_news()
        self.set_timer(_SETTLING_SECONDS, self._prepare)

    def _prepare(self) -> None:
        """Loads what the first search or list would wait for, once there is a pause in the keys."""
        if self._was_used_lately:
            self._was_used_lately = False
            self.set_timer(_SETTLING_SECONDS, self._prepare)
        elif self._goes_on:
            self._parts.mount_the_rest()
            self.pager.in_thread(lambda: typed_query(""))

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste):
            self._held_paint.close()
            self._draw_soon()
            self._take_keys(event)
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
        self._draw_soon()
        self._keyboard.enqueue(command)

    def _draw_soon(self) -> None:
        """Keys that came in one burst are all taken before anything is drawn."""
        self._key_is_answered.clear()
        self._was_used_lately = True
        if not self._will_draw:
            self._will_draw = True
            self.call_later(self._draw)

    def _draw(self) -> None:
        self._will_draw = False
        if self._goes_on:
            self._redraw_in_one_frame()
            self._keep_time()
            pager = self.pager
            if not pager.is_busy and all(pager.document.is_painted(index) for index, _ in pager.view.rows()[-1:]):
                self._held_paint.close()

    def _redraw_in_one_frame(self) -> None:
        """Each widget reports its changes in a turn of its own, and the screen might be painted between two."""
        batch = ExitStack()
        batch.enter_context(self.batch_update())
        self._parts.redraw()

        def paint() -> None:
            batch.close()
            self._screen.check_idle()
            if not self._key_is_answered.is_set():
                self._screen.call_after_refresh(self._key_is_answered.set)

        asyncio.get_running_loop().call_soon(paint)

    def _keep_time(self) -> None:
        """While work goes on its time shows, and queued keys must not wait for ever. Otherwise nothing ticks."""
        if self._ticker:
            self._ticker.cancel()
        if self._keyboard.has_backlog or any(job.is_running for job in self.pager.jobs):
            self._ticker = asyncio.get_running_loop().call_later(_TICK_SECONDS, self.pager.notify)

    def edit(self, mode: Typing, key: str, pasted: str) -> str | None:
        """The mode's text after a key or a paste, or None while the line editor is still being mounted."""
        editor = self._parts.mounted(self._parts.editor)
        return editor.edit(mode, key, pasted) if editor.is_mounted else None

    def lay_out(self) -> list[Size]:
        sizes = self._parts.lay_out()
        self._screen.lend_focus_to_editor()
        return sizes

    def focus_pane(self, pane: Pane) -> None:
        self._screen.focus_pane(pane)

    def move_focus(self, forward: bool) -> None:
        self._screen.focus_next() if forward else self._screen.focus_previous()

    def repaint(self) -> None:
        self.refresh(layout=True)


def _name_of(event: events.Key) -> str:
    if event.character and event.is_printable and "ctrl+" not in event.key:
        return event.character
    return _KEY_NAMES.get(event.key, event.key)
