"""How the one who asked follows work that may take long, and stops it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from hlview.errors import InputError

TYPE_CHECKING = False  # A cached answer does without typing.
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
        self._stoppers: list[Callable[[], None]] = []
        self._tidiers: list[Callable[[], None]] = []

    def on_cancel(self, stop: Callable[[], None]) -> None:
        self._stoppers.append(stop)
        if self.is_cancelled:
            stop()

    @contextmanager
    def tidying(self, tidy: Callable[[], None]) -> Iterator[None]:
        """Calls `tidy` afterwards, and also on cancelling: the program may exit before the working thread gets to."""
        self._tidiers.append(tidy)
        try:
            if self.is_cancelled:
                raise Stopped
            yield
        finally:
            tidy()

    def cancel(self) -> None:
        self.is_cancelled = True
        for action in (*self._stoppers, *self._tidiers):
            action()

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
