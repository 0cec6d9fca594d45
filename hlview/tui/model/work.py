"""What goes on while the pager waits for keys: tasks in its own thread, and jobs in others."""

from __future__ import annotations

import time
from collections.abc import Callable, Generator, Iterator
from threading import Timer
from typing import Any, TypeVar

from hlview.tui.model.jobs import Job
from hlview.tui.model.modes import Task

T = TypeVar("T")
_SECONDS_A_TURN = 0.02
_SECONDS_TO_CLEAN_UP = 1.0


class Work:
    def __init__(self) -> None:
        super().__init__()
        # Other threads call this when they have news.
        self.wake: Callable[[], None] = lambda: None
        # A task that goes on until the next key, such as following a file; and those that go on whatever is typed.
        self.follow_up: Task = None
        self.background: list[Iterator[None]] = []
        self.jobs: list[Job[Any]] = []
        # Whether a command is waiting, and whether keys that depend on its outcome are queued behind it.
        self.is_busy = self.is_typed_ahead = False
        self._turn_began = 0.0
        self._alarm: Timer | None = None

    def notify(self) -> None:
        self.wake()

    def notify_after(self, seconds: float) -> None:
        """A later call takes the place of an earlier one."""
        if self._alarm:
            self._alarm.cancel()
        self._alarm = Timer(seconds, self.notify)
        self._alarm.daemon = True
        self._alarm.start()

    def begin_turn(self) -> None:
        self._turn_began = time.monotonic()

    def breathe(self) -> Iterator[None]:
        """A command that may loop for long yields from this as it goes, so that ctrl+c is heard."""
        if time.monotonic() - self._turn_began > _SECONDS_A_TURN:
            self.notify()
            yield

    def in_thread(self, work: Callable[[], object]) -> Callable[[], bool]:
        """Starts `work`, unseen and for good. The result tells whether it has finished."""
        job = Job("", lambda _: work(), self.notify)
        return lambda: job.is_done

    def start(self, label: str, work: Callable[[Job[Any]], T], then: Callable[[T], Task] | None = None) -> Job[T]:
        """Starts work that the status line shows and Esc cancels. `then` gets its result, in the pager's thread."""
        job = Job(label, work, self.notify)
        self.jobs = [*(each for each in self.jobs if not each.is_done), job]

        def finish() -> Iterator[None]:
            while job.is_running:
                yield
            if then and not job.is_cancelled:
                yield from then(job.result()) or ()

        self.background.append(finish())
        return job

    def wait_for(self, label: str, work: Callable[[Job[Any]], T]) -> Generator[None, None, T]:
        """Returns the work's result. Later keys queue behind it, and giving up the wait cancels it."""
        job = self.start(label, work)
        try:
            while not job.is_done:
                yield
            return job.result()
        finally:
            job.cancel()

    def cancel_jobs(self) -> list[Job[Any]]:
        """Returns those that were running."""
        running = [job for job in self.jobs if job.is_running]
        for job in running:
            job.cancel()
        return running

    def end_jobs(self) -> None:
        """Gives them a moment to remove what they have made."""
        self.cancel_jobs()
        deadline = time.monotonic() + _SECONDS_TO_CLEAN_UP
        for job in self.jobs:
            job.join(max(0, deadline - time.monotonic()))
