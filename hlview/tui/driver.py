"""Connects Textual to a terminal that is already taken.

Textual's own driver enters the alternate screen, which would clear the first screen. It also polls for keys, spins on a
closed terminal, and reports success after its input thread has crashed.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Any

from textual import events
from textual.app import App
from textual.driver import Driver
from textual.geometry import Size
from textual.message import Message

from hlview.base import terminal
from hlview.base.ending import ENDING
from hlview.tui.console import Console
from hlview.tui.key_decoder import KeyDecoder

# How long the rest of a key's sequence may take.
_SEQUENCE_SECONDS = 0.1


def driver_for(console: Console, on_background: Callable[[], None]) -> type[Driver]:
    """`on_background` is called if the terminal tells its background after the pager has opened."""

    class ConsoleDriver(Driver):
        def __init__(self, app: App[Any], **options: Any) -> None:
            super().__init__(app, **options)
            self.app = app
            self.loop = asyncio.get_running_loop()
            self.decoder = KeyDecoder()
            self.background = console.question.background
            self.has_painted = False
            self.waiting: deque[Message] = deque()
            self.timer: asyncio.TimerHandle | None = None
            console.stop = lambda status: self.soon(lambda: app.exit(return_code=status))
            console.draw_again = lambda: self.soon(self.draw_again)
            if ENDING.status is not None:
                console.stop(ENDING.status)

        @property
        def can_suspend(self) -> bool:
            return True

        def soon(self, work: Callable[[], object]) -> None:
            """Safe in a signal handler."""
            if not self.loop.is_closed():
                self.loop.call_soon_threadsafe(self.app.call_next, work)

        def write(self, data: str) -> None:
            console.write(data)
            if not self.has_painted:
                self.has_painted = True
                self.app.call_later(self.send, [])

        def start_application_mode(self) -> None:
            console.take()
            self.send_size()
            self.send_keys()
            self.loop.add_reader(console.keyboard, self.read)

        def disable_input(self) -> None:
            self.loop.remove_reader(console.keyboard)

        def stop_application_mode(self) -> None:
            self.disable_input()
            console.give_back()

        def send_size(self) -> None:
            size = Size(*terminal.size())
            self.process_message(events.Resize(size, size))

        def draw_again(self) -> None:
            self.send_size()
            self.app.refresh(layout=True)

        def read(self) -> None:
            console.read()
            if console.question.background != self.background:
                self.background = console.question.background
                self.app.call_next(on_background)
            self.app.call_next(self.send_keys)  # There, a fault ends the application and is not just logged.

        def send_keys(self) -> None:
            if self.timer:
                self.timer.cancel()
            found, console.question.typed = self.decoder.events(console.question.typed)
            self.send(found)
            if console.question.typed and not console.question.typed.startswith(b"\x1b[200~"):
                self.timer = self.loop.call_later(_SEQUENCE_SECONDS, self.give_up_on_sequence)

        def give_up_on_sequence(self) -> None:
            if console.question.is_open:  # It may be the start of the answer.
                self.send_keys()
            else:
                unfinished, console.question.typed = console.question.typed, b""
                self.send(self.decoder.keys_of(unfinished))

        def send(self, messages: list[Message]) -> None:
            """A click can find its widget only once there is a layout, and later keys wait behind it."""
            self.waiting += messages
            while self.waiting and (self.has_painted or not isinstance(self.waiting[0], events.MouseEvent)):
                self.process_message(self.waiting.popleft())

    return ConsoleDriver
