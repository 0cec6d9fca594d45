"""The table of key bindings, and the queue that runs keys strictly in order."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from hlview.errors import HlviewError
from hlview.tui.modes import CANCEL, NextKey, Task
from hlview.tui.pager import Pager

# The number is the count typed before the key, or 0.
Command = Callable[[Pager, int], Task]
# Keys that have waited this long for a command go ahead without it.
PATIENCE = 3.0


class Binding(NamedTuple):
    """A key is a character, a name such as `ctrl+f`, or two characters to be typed in turn, such as `:n`."""

    keys: tuple[str, ...]
    help: str
    command: Command


def bind(keys: str, help: str, command: Command) -> Binding:
    return Binding(tuple(" " if key == "space" else key for key in keys.split()), help, command)


def _as_task(command: Callable[[], Task]) -> Iterator[None]:
    yield from command() or ()


class Keyboard:
    """While a command waits, later keys queue behind it, so typing ahead does what typing slowly would."""

    def __init__(self, pager: Pager, bindings: list[Binding], in_tree: Callable[[Pager, str], Command | None]) -> None:
        self._pager = pager
        self._commands = {key: binding.command for binding in bindings for key in binding.keys}
        self._prefixes = {key[0] for key in self._commands if len(key) == 2 and not key[0].isalpha()}
        self._in_tree = in_tree
        self._queue: deque[tuple[str, float]] = deque()
        self._task: Task = None
        self._started = time.monotonic()

    @property
    def has_backlog(self) -> bool:
        return bool(self._queue)

    def start(self, command: Callable[[], Task]) -> None:
        """Runs something that no key asked for."""
        self._task = _as_task(command)
        self.run()

    def press(self, key: str) -> None:
        if self._task and not self._queue and (key == "ctrl+c" or (key in ("escape", "q") and self._has_waited())):
            self._task = None
            if key != "q":
                self._pager.say("stopped")
                key = ""
        if key:
            self._queue.append((key, time.monotonic()))
        self.run()

    def run(self) -> None:
        """Goes as far as it can. Call it again when there is news."""
        pager = self._pager
        while True:
            if self._task and self._queue and time.monotonic() - self._queue[0][1] > PATIENCE:
                self._task = None
            pager.update()
            self._task = self._advanced(self._task)
            if self._task or not self._queue:
                break
            self._task = _as_task(partial(self._task_for, self._queue.popleft()[0]))
            self._started = time.monotonic()
        if not self._task:
            pager.update()
            pager.follow_up = self._advanced(pager.follow_up)
        pager.is_busy = self._task is not None

    def _has_waited(self) -> bool:
        return time.monotonic() - self._started > 0.3

    def _advanced(self, task: Task) -> Task:
        try:
            if task is None or next(task, True):
                return None
        except HlviewError as error:
            self._pager.say(str(error), is_error=True)
            return None
        return task

    def _task_for(self, key: str) -> Task:
        pager = self._pager
        was_following = pager.is_following
        pager.message = ""
        pager.stop_follow_up()
        if was_following and key in CANCEL:
            return None
        if pager.mode and key != "ctrl+z":
            return pager.mode.press(key)
        if key.isdecimal() and len(key) == 1:
            pager.count = (pager.count + key)[:12]
            return None
        count, pager.count = int(pager.count or 0), ""
        if key in self._prefixes:
            pager.mode = NextKey(key, lambda second: self._run_command(key + second, count))
            return None
        return self._run_command(key, count)

    def _run_command(self, key: str, count: int) -> Task:
        pager = self._pager
        command = (pager.tree.has_focus and self._in_tree(pager, key)) or self._commands.get(key)
        return command(pager, count) if command else None
