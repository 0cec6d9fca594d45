"""Does the same work for many files on every core, and gives the results in order.

`concurrent.futures` takes three times as long to import, and its workers outlive a parent that is killed.
"""

from __future__ import annotations

import gc
import os
from collections.abc import Callable, Generator, Iterator, Sequence

from hlview.base import cache
from hlview.errors import HlviewError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from typing import TypeVar

    Item = TypeVar("Item")
    Result = TypeVar("Result")

_MOST_WORKERS = 16
# Less text than this is scanned before workers would have started.
WORTH_WORKERS = 1 << 17
# How many results may wait behind a slow one.
_MOST_AHEAD = 1024


def in_order(
    work: Callable[[Item], Result], items: Sequence[Item], is_much: bool = True
) -> Generator[Result, None, None]:
    """Like `map`. The workers are forks, so `work` may be a closure, but what it changes stays in the worker."""
    count = min(_usable_cores(), _MOST_WORKERS, len(items) - 1) if is_much else 0
    if count < 2:
        yield from map(work, items)
        return
    yield work(items[0])  # The workers then inherit the patterns and words that this has loaded.
    yield from _from_workers(work, items[1:], count)


def _from_workers(work: Callable[[Item], Result], items: Sequence[Item], count: int) -> Iterator[Result]:
    import selectors
    import signal
    from contextlib import suppress
    from multiprocessing.connection import Pipe

    workers: dict[Connection, int] = {}
    selector = selectors.PollSelector()
    try:
        for _ in range(count):
            ours, theirs = Pipe()
            if not (process := os.fork()):
                _serve(work, items, theirs, unused=[ours, *workers])
            theirs.close()
            workers[ours] = process
            selector.register(ours, selectors.EVENT_READ, ours)
        done: dict[int, Result | HlviewError] = {}
        idle = [*workers] * 2  # Each has its next item at hand.
        sent = 0
        for wanted in range(len(items)):
            while wanted not in done:
                try:
                    while idle and sent < min(len(items), wanted + _MOST_AHEAD):
                        idle.pop().send(sent)
                        sent += 1
                    for ready, _ in selector.select():
                        done.update([ready.data.recv()])
                        idle.append(ready.data)
                except (EOFError, OSError):
                    raise HlviewError("a process that was reading the files has stopped, so this is not all") from None
            if isinstance(result := done.pop(wanted), HlviewError):
                raise result
            yield result
    finally:
        for worker, process in workers.items():
            worker.close()
            with suppress(ProcessLookupError, ChildProcessError):
                os.kill(process, signal.SIGKILL)
                os.waitpid(process, 0)


def _serve(work: Callable[[Item], Result], items: Sequence[Item], parent: Connection, unused: list[Connection]) -> None:
    """Runs in a worker until the parent has gone, and never returns into the parent's code."""
    gc.freeze()  # A collection would walk the parent's objects, and so copy their pages.
    try:
        for connection in unused:
            connection.close()
        while True:
            index = parent.recv()
            try:
                result: Result | HlviewError = work(items[index])
            except HlviewError as error:
                result = error
            if index == len(items) - 1:
                cache.save()  # Or the patterns that only workers need would be compiled anew in every run.
            parent.send((index, result))
    finally:
        os._exit(0)


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
