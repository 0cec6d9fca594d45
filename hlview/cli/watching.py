"""Follows the tools for a command that prints: shows their progress, and passes on a signal that would end hlview."""

from __future__ import annotations

import time

from hlview.base.ending import ENDING, ENDING_SIGNALS, handle_unless_ignored
from hlview.base.light_imports import signal
from hlview.base.output import OutputError
from hlview.base.settings import Settings
from hlview.cli.progress import Progress
from hlview.toolchain.watch import Watch


class Watched(Watch):
    """For a `with` block. The tools have a process group of their own, which a signal to hlview does not reach."""

    def __init__(self, settings: Settings) -> None:
        self._doing = [""]
        super().__init__(settings.compile_timeout, self._doing.append)
        self._start, self._progress = time.monotonic(), Progress()

    def tick(self) -> None:
        try:
            self._progress.show(f"{time.monotonic() - self._start:.0f} s {self._doing[-1]}")
        except OutputError:
            return

    def __enter__(self) -> Watched:
        self._handlers = handle_unless_ignored(ENDING_SIGNALS, ENDING.on_signal)
        return self

    def __exit__(self, *_: object) -> None:
        self.cancel()
        for each, handler in self._handlers.items():
            signal.signal(each, handler)
        self._progress.clear()
        ENDING.interrupt_if_asked()
