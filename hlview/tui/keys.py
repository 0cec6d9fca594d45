"""The queue that runs keys, pastes and clicks strictly in order."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from hlview.errors import HlviewError
from hlview.tui.features import Binding, Feature
from hlview.tui.model.modes import CANCEL, LongError, NextKey, Task, Typing
from hlview.tui.pager import Pager

# Keys that have waited this long for a command go ahead without it.
PATIENCE = 3.0
_ROOM_BESIDE_MESSAGE = 4


def _as_task(command: Callable[[], Task]) -> Iterator[None]:
    yield from command() or ()


class Keyboard:
    """While a command waits, later keys queue behind it, so typing ahead does what typing slowly would."""

    def __init__(self, pager: Pager, features: Sequence[Feature]) -> None:
        self._pager = pager
        self._bindings: dict[str, list[Binding]] = {}
        bindings = [binding for feature in features for binding in feature.bindings]
        # Those of the tree, which are left out of the help, come first; then the others that have a condition.
        for binding in sorted(bindings, key=lambda binding: (not binding.when, bool(binding.help))):
            for key in binding.keys:
                self._bindings.setdefault(key, []).append(binding)
        self._prefixes = {key[0] for key in self._bindings if len(key) == 2 and not key[0].isalpha()}
        self._on_update = [feature.on_update for feature in features if feature.on_update]
        pager.on_reload = [partial(feature.on_reload, pager) for feature in features if feature.on_reload]
        self._queue: deque[tuple[Callable[[], Task], float, str]] = deque()
        self._task: Task = None
        self._started = time.monotonic()
        self.is_closed = False  # Keys that follow a quit were not meant for the pager.

    @property
    def has_backlog(self) -> bool:
        return bool(self._queue)

    def enqueue(self, command: Callable[[], Task], key: str = "") -> None:
        """Runs something in its turn."""
        self._queue.append((command, time.monotonic(), key))
        self.run()

    def press(self, key: str) -> None:
        has_waited = time.monotonic() - self._started > 0.3
        stops = key == "ctrl+c" and (has_waited or not self._queue)
        if self._task and (stops or (key in ("escape", "q") and has_waited and not self._queue)):
            self._task = None
            self._queue.clear()
            if key != "q":
                self._pager.say("stopped")
                self.run()
                return
        self.enqueue(partial(self._task_for, key), key)

    def paste(self, text: str) -> None:
        self.enqueue(lambda: self._type(pasted=text))

    def _type(self, key: str = "", pasted: str = "") -> Iterator[None]:
        """With no field to go to, a paste goes nowhere."""
        pager, mode = self._pager, self._pager.mode
        if isinstance(mode, Typing):
            while (text := pager.host.edit(mode, key, pasted)) is None:
                yield
            mode.retype(text)

    def run(self) -> None:
        """Goes as far as it can. Call it again when there is news."""
        pager = self._pager
        while not self.is_closed:
            if self._task and self._queue and time.monotonic() - max(self._queue[0][1], self._started) > PATIENCE:
                self._task = None
            if not self._task and self._queue:
                self._task, self._started = _as_task(self._queue.popleft()[0]), time.monotonic()
            pager.is_typed_ahead = bool(self._queue) and self._queue[0][2] not in CANCEL
            pager.begin_turn()
            advanced: set[Task] = set()
            self._advance_background(advanced)
            self._task = self._advanced(self._task)
            if not self._task:
                pager.update()
                pager.follow_up = self._advanced(pager.follow_up)
            self._advance_background(advanced)
            self._tell_features()
            if self._task or not self._queue:
                break
        pager.is_busy = self._task is not None

    def _advance_background(self, advanced: set[Task]) -> None:
        """Each task that has not had this turn, with those that they start."""
        while task := next((each for each in self._pager.background if each not in advanced), None):
            advanced.add(task)
            if not self._advanced(task):
                self._pager.background.remove(task)

    def _tell_features(self) -> None:
        for hook in self._on_update:
            try:
                hook(self._pager)
            except HlviewError as error:
                self._report(error)
        self._pager.update()

    def _advanced(self, task: Task) -> Task:
        try:
            if task is None or next(task, True):
                return None
        except HlviewError as error:
            self._report(error)
            return None
        return task

    def _report(self, error: HlviewError) -> None:
        pager, message = self._pager, str(error)
        is_free = not (pager.mode and pager.mode.is_open)
        if len(message) > pager.width - _ROOM_BESIDE_MESSAGE and is_free:  # Its end is often the advice.
            pager.mode, message = LongError(message), ""
        pager.say(message, is_error=True)

    def _task_for(self, key: str) -> Task:
        pager = self._pager
        was_following = pager.is_following
        pager.message = ""
        if isinstance(pager.mode, LongError):
            pager.mode = None
        pager.stop_follow_up()
        if was_following and key in CANCEL:
            return None
        if pager.mode and key != "ctrl+z":
            is_typed = isinstance(pager.mode, Typing) and not pager.mode.handles(key)
            return self._type(key) if is_typed else pager.mode.press(key)
        if key in ("escape", "ctrl+c") and (stopped := pager.cancel_jobs()):
            pager.say(f"stopped {stopped[-1].label}")
            return None
        if key.isdecimal() and len(key) == 1:
            pager.count = (pager.count + key)[:12]
            return None
        count, pager.count = int(pager.count or 0), ""
        if key in self._prefixes:
            pager.mode = NextKey(key, lambda second: self._run_command(key + second, count))
            return None
        return self._run_command(key, count)

    def _run_command(self, key: str, count: int) -> Task:
        for binding in self._bindings.get(key, ()):
            if binding.when is None or binding.when(self._pager):
                return binding.command(self._pager, count)
        return None
