"""How the one who asked follows work that may take long, and stops it."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import partial

from hlview.errors import InputError

TYPE_CHECKING = False  # The compiler should not wait for typing to load.
if TYPE_CHECKING:
    from typing import TypeVar

    T = TypeVar("T")
    R = TypeVar("R")

# A compiler can take gigabytes, and a machine with many cores is often shared.
MOST_AT_ONCE = min(4, os.cpu_count() or 1)


class Stopped(InputError):
    def __init__(self) -> None:
        super().__init__("stopped")


class Watch:
    """`time_limit` is in seconds, for each tool. Any thread may cancel."""

    def __init__(self, time_limit: float, report: Callable[[str], None] = lambda doing: None) -> None:
        self.time_limit = time_limit
        self.report = report
        self.is_cancelled = False
        # Added to each tool's, so that it gives way to what the user is doing meanwhile.
        self.niceness = 0
        # What cancelling calls, to end the processes and remove their files.
        self.stoppers: list[Callable[[], None]] = []
        self._chores: list[Callable[[], object]] = []

    def tick(self) -> None:
        """Called a few times a second while a tool runs, from another thread."""

    def check(self) -> None:
        if self.is_cancelled:
            raise Stopped

    def cancel(self) -> None:
        self.is_cancelled = True
        for stop in self.stoppers.copy():
            stop()

    def meanwhile(self, chore: Callable[[], object]) -> None:
        """Has it done while the next tool runs, when it costs no time. If none is run, it is not done."""
        self._chores.append(chore)

    def load_meanwhile(self, *modules: str) -> None:
        self._chores += [partial(__import__, module) for module in modules]

    def catch_up(self) -> None:
        """Does the chores, the latest first: those are needed the soonest."""
        while not self.is_cancelled:
            try:
                chore = self._chores.pop()
            except IndexError:  # Another thread may have taken the last.
                return
            chore()

    def at_once(self, work: Callable[[T], R], items: Sequence[T]) -> list[R]:
        """The result of `work` on each item, a few at a time."""
        if len(items) < 2:
            return list(map(work, items))
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(MOST_AT_ONCE) as pool:
            try:
                return list(pool.map(work, items))
            except BaseException:
                self.cancel()
                raise
