"""The Textual application: it passes input to the pager, and has the widgets draw the result."""

import asyncio
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import ClassVar

from textual import events
from textual._xterm_parser import XTermParser
from textual.app import App, ComposeResult
from textual.binding import BindingType
from textual.containers import Container
from textual.drivers import linux_driver
from textual.message import Message

from hlview.tui.commands import BINDINGS, files, jumps
from hlview.tui.keys import PATIENCE, Keyboard
from hlview.tui.mouse import Mouse
from hlview.tui.pager import Pager
from hlview.tui.query import typed_query
from hlview.tui.widgets.code import Code
from hlview.tui.widgets.files import Files
from hlview.tui.widgets.panel import BottomPanel, SidePanel
from hlview.tui.widgets.status import Status

_NEWS_SECONDS = 0.04
_SETTLING_SECONDS = 0.2
_KEY_NAMES = {"ctrl+j": "enter", "\n": "enter", "\r": "enter", "\t": "tab", "ctrl+right_square_bracket": "ctrl+]"}


class _KeyParser(XTermParser):
    """Textual drops an Esc that comes in one burst with the next key, and reads a late colour report as keys."""

    def feed(self, data: str) -> Iterable[Message]:
        if not data:
            yield from super().feed(data)
        # A terminal sends a sequence in one piece, so an Esc on its own is the key too, and need not be waited for.
        pieces = re.split(r"\x1b(?=[^\[O])|\A\x1b\Z", re.sub(r"\x1b\]11;[^\x07\x1b]*(?:\x07|\x1b\\)", "", data))
        for number, piece in enumerate(pieces):
            if number:
                yield events.Key("escape", None)
            if piece:
                yield from super().feed(piece)


linux_driver.XTermParser = _KeyParser  # type: ignore[attr-defined]


class PagerApp(App[None], inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = []
    CSS = "Screen { overflow: hidden; }"

    def __init__(self, pager: Pager, typed_ahead: str = "") -> None:
        super().__init__(ansi_color=True)
        self.pager = pager
        pager.host = self
        self._typed_ahead = typed_ahead
        self._keyboard = Keyboard(pager, BINDINGS, files.command_in_tree)
        self._mouse = Mouse(pager)
        self._files, self._code, self._side = Files(pager), Code(pager), SidePanel(pager)
        self._above = Container(self._files, self._code, self._side)
        self._bottom, self._status = BottomPanel(pager), Status(pager)
        self._has_news = self._will_draw = self._has_started = False
        self._stopped_by = 0

    def compose(self) -> ComposeResult:
        yield self._above
        yield self._bottom
        yield self._status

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
        self._keyboard.start(lambda: jumps.start(self.pager))
        for event in _KeyParser().feed(self._typed_ahead) if self._typed_ahead else ():
            self._take_keys(event)

    def _take_keys(self, event: Message) -> None:
        if isinstance(event, events.Key):
            self._keyboard.press(_name_of(event))
        elif isinstance(event, events.Paste):
            for character in event.text:
                self._keyboard.press(_KEY_NAMES.get(character, character))

    def _is_awaited(self) -> bool:
        pager = self.pager
        return pager.is_busy or (pager.follow_up is not None and pager.mode is not None)

    def _take_news(self) -> None:
        self._has_news = False
        if self._stopped_by:
            self.exit(return_code=128 + self._stopped_by)
        self._keyboard.run()
        self._draw()

    def on_mount(self) -> None:
        self._start()
        self._take_news()
        self.set_timer(_SETTLING_SECONDS, lambda: typed_query(""))  # Loads what the first search would wait for.

    async def on_event(self, event: events.Event) -> None:
        pager = self.pager
        if isinstance(event, events.Key | events.Paste):
            self._take_keys(event)
        elif isinstance(event, events.MouseEvent):
            if not self._on_mouse(event):
                return
        else:
            await super().on_event(event)
            if not isinstance(event, events.Resize) or not self._has_started:
                return
            pager.width, pager.height = event.size
            self._keyboard.run()
        if self._keyboard.has_backlog:
            asyncio.get_running_loop().call_later(PATIENCE + 0.05, pager.notify)
        # Keys that came in one burst are all taken before anything is drawn.
        if not self._will_draw:
            self._will_draw = True
            self.call_later(self._draw)

    def _on_mouse(self, event: events.MouseEvent) -> bool:
        """Returns whether it changed anything."""
        x, y = event.screen_offset
        if isinstance(event, events.MouseScrollDown | events.MouseScrollUp):
            self._mouse.wheel(x, 1 if isinstance(event, events.MouseScrollDown) else -1)
        elif isinstance(event, events.MouseDown) and event.button == 1:
            self._keyboard.start(lambda: self._mouse.press(x, y))
        elif isinstance(event, events.MouseMove) and event.button == 1:
            self._mouse.drag(x, y)
        elif isinstance(event, events.MouseUp):
            self._mouse.release(x, y)
        else:
            return False
        self._keyboard.run()
        return True

    def _draw(self) -> None:
        self._will_draw = False
        pager = self.pager
        tree, side, bottom = pager.tree_width(), pager.picker_width(), pager.panel_height()
        above = max(0, pager.height - 1 - bottom)
        self._files.styles.width, self._side.styles.width, self._bottom.styles.height = tree, side, bottom
        self._above.styles.height = above
        self._files.redraw(tree, above)
        self._code.redraw(pager.width - tree, above)
        self._side.redraw(side, above)
        self._bottom.redraw(pager.width, bottom)
        self._status.redraw(pager.width, 1)

    def stop_for_signal(self, number: int) -> None:
        """Safe to call from a signal handler."""
        self._stopped_by = number
        self.pager.notify()

    def repaint(self) -> None:
        self.refresh(layout=True)


def _name_of(event: events.Key) -> str:
    if event.character and event.is_printable and "ctrl+" not in event.key:
        return event.character
    return _KEY_NAMES.get(event.key, event.key)
