"""Shares work with copies of this process, which start at once and know all that it has learnt."""

import gc
import os
import sys
from collections.abc import Callable

from hlview.base.light_imports import signal


def usable_cores() -> int:
    """How many processes can work at once. A fork would copy only one of several threads, with the others' locks."""
    if "threading" in sys.modules and sys.modules["threading"].active_count() > 1:
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Fork:
    """Runs `work` in a new process, which then ends without a word, whatever happened."""

    def __init__(self, work: Callable[[], object]) -> None:
        self._id = os.fork()
        if not self._id:
            try:
                gc.freeze()  # A collection would walk the parent's objects, and so copy their pages.
                work()
            finally:
                os._exit(0)  # The rest of the program is the parent's to run.

    def end(self) -> None:
        try:
            if not os.waitpid(self._id, os.WNOHANG)[0]:
                os.kill(self._id, signal.SIGKILL)
                os.waitpid(self._id, 0)
        except (ChildProcessError, ProcessLookupError):  # Where SIGCHLD is ignored, nothing is left to wait for.
            return
