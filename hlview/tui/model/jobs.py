"""Work that goes on in a thread while the keys still answer."""

import time
from collections.abc import Callable
from threading import Lock, Thread
from typing import Any, Generic, TypeVar

from hlview.errors import InputError

T = TypeVar("T")


class Job(Generic[T]):
    """`work` is given the job, so that it can report and see that it was cancelled. It must leave the pager alone."""

    def __init__(self, label: str, work: Callable[["Job[Any]"], T], notify: Callable[[], None]) -> None:
        self.label = label
        self.progress = ""
        self.is_done = self.is_cancelled = False
        self.notify = notify
        self._started = time.monotonic()
        self._value: T
        self._error: BaseException | None = None
        self._stoppers: list[Callable[[], object]] = []
        self._lock = Lock()
        self._thread = Thread(target=self._run, args=(work,), daemon=True)
        self._thread.start()

    @property
    def is_running(self) -> bool:
        return not (self.is_done or self.is_cancelled)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    def report(self, progress: str) -> None:
        self.progress = progress
        self.notify()

    def on_cancel(self, stop: Callable[[], object]) -> None:
        """Has `stop` called when the job is cancelled, or now if it has been."""
        with self._lock:
            if not self.is_cancelled:
                self._stoppers.append(stop)
                return
        stop()

    def cancel(self) -> None:
        with self._lock:
            if not self.is_running:
                return
            self.is_cancelled = True
        for stop in self._stoppers:
            stop()
        self.notify()

    def join(self, seconds: float) -> None:
        self._thread.join(seconds)

    def result(self) -> T:
        """Once it is done: what the work returned, or else raises what it raised."""
        if isinstance(self._error, OSError):
            raise InputError(f"{self.label}: {self._error.strerror or self._error}")
        if self._error:
            raise self._error
        return self._value

    def _run(self, work: Callable[["Job[Any]"], T]) -> None:
        try:
            self._value = work(self)
        except BaseException as error:  # It is raised again where the result is asked for.
            self._error = error
        self.is_done = True
        self.notify()
