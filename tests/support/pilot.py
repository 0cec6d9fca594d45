"""The pager under Textual's pilot. A test file takes the fixture with `page = pilot.page`."""

import asyncio
import re
import time

import pytest
from textual import events

from hlview.base.settings import Settings
from hlview.render.look import Look
from hlview.render.themes import load_theme
from hlview.source.places import places_named
from hlview.source.reader import Input
from hlview.tui.app import PagerApp
from hlview.tui.pager import Pager
from hlview.tui.palette import Palette

NUMBERED = "".join(f"int line{number};\n" for number in range(1, 301))


def mouse_event(action, x, y):
    kinds = {
        "down": events.MouseDown,
        "move": events.MouseMove,
        "up": events.MouseUp,
        "wheel": events.MouseScrollDown,
        "wheel up": events.MouseScrollUp,
    }
    return kinds[action](None, x, y, 0, 0, int("wheel" not in action), False, False, False, screen_x=x, screen_y=y)


class Session:
    """Runs the application in a task of its own, so that the tests can be plain functions."""

    def __init__(self, arguments, size, settings):
        places = places_named(arguments)
        self.pager = Pager(places, [Input(place.path) for place in places], settings)
        self.pager.palette = Palette(Look(load_theme("dark"), "256"), "dark")
        self.app = PagerApp(self.pager)
        self._runner = asyncio.Runner()
        self._requests = asyncio.Queue()
        self._task = self._runner.get_loop().create_task(self._serve(size))
        self.settle()

    async def _serve(self, size):
        async with self.app.run_test(size=size) as pilot:
            while request := await self._requests.get():
                action, done = request
                await action(pilot)
                await pilot.pause()
                done.set_result(None)

    def do(self, action):
        async def ask():
            done = asyncio.get_running_loop().create_future()
            self._requests.put_nowait((action, done))
            await asyncio.wait([done, self._task], return_when=asyncio.FIRST_COMPLETED)
            if self._task.done():
                self._task.result()

        self._runner.run(ask())
        return self

    def settle(self):
        """Patience is counted in pauses, so that a machine that stands still for a while uses none of it up."""
        pager, pauses = self.pager, iter(range(1000, -1, -1))
        self.do(lambda pilot: pilot.pause())
        while (
            pager.is_busy
            or pager.background
            or not all(pane.document.is_scanned for pane in pager.panes)
            or (pager.pane.search and not pager.pane.search.is_done)
        ):
            assert next(pauses), (pager.is_busy, pager.background, self.text)
            self.do(lambda pilot: pilot.pause(0.02))
        return self.act(lambda _: None, waits=False).do(lambda pilot: pilot.pause())

    def keys(self, *groups, waits=True):
        """Each group is characters, or one key's name in angle brackets. All arrive in one burst."""

        async def send(pilot):
            for group in groups:
                for key in [group[1:-1]] if group.startswith("<") and len(group) > 2 else group:
                    self.app.post_message(events.Key(key, key if len(key) == 1 else None))

        return self.do(send).settle() if waits else self.do(send)

    def until(self, condition):
        """Waits for some text to show, or for a function to be true, though work may still go on."""
        deadline = time.monotonic() + 20
        while not (condition() if callable(condition) else condition in self.text):
            assert time.monotonic() < deadline, self.text
            self.do(lambda pilot: pilot.pause(0.02))
        return self

    def act(self, command, waits=True):
        """Runs a function of the pager as a key would."""

        async def run(pilot):
            self.app.act(lambda: command(self.pager))

        return self.do(run).settle() if waits else self.do(run)

    def mouse(self, *steps):
        """Each step is "down", "move", "up" or "wheel" with a cell, or else a key. All arrive in one burst."""

        async def send(pilot):
            for step in steps:
                self.app.post_message(events.Key(step, step) if isinstance(step, str) else mouse_event(*step))

        return self.do(send).settle()

    def paste(self, text):
        async def send(pilot):
            self.app.post_message(events.Paste(text))

        return self.do(send).settle()

    def click(self, x, y):
        return self.mouse(("down", x, y), ("up", x, y))

    @property
    def numbers(self):
        """Those in the gutter, with one pane."""
        return [int(found[0]) for line in self.lines[:-1] if (found := re.match(r" {0,2}\d+", line))]

    @property
    def strips(self):
        return self.app.screen._compositor.render_strips()

    @property
    def lines(self):
        return [strip.text.rstrip() for strip in self.strips]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def status(self):
        return self.lines[-1]

    @property
    def top(self):
        return int(self.lines[0].split()[0].rstrip("↑"))

    @property
    def cursor(self):
        return self.pager.view.cursor[0] + 1

    def styles_of(self, text):
        return [segment.style for strip in self.strips[:-1] for segment in strip if segment.text == text]

    def close(self):
        self._requests.put_nowait(None)
        self._runner.get_loop().run_until_complete(self._task)
        self._runner.close()
        self.pager.close()


@pytest.fixture
def page(write):
    sessions = []
    write("n.cu", NUMBERED)

    def start(*arguments, size=(80, 24), **settings):
        sessions.append(Session(list(arguments), size, Settings(**settings)))
        return sessions[-1]

    yield start
    for session in sessions:
        session.close()
