"""Runs a look-up in a process of its own, for the pager: a look-up forks, and holds Python's lock for long.

In goes one request. Out come progress, warnings, results in batches, and perhaps an error, all pickled.
"""

from __future__ import annotations

import gc
import os
import pickle
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from hlview.base import cache
from hlview.base.helper_process import start_helper
from hlview.base.settings import Settings
from hlview.errors import HlviewError

if TYPE_CHECKING:
    from hlview.project.codebase import Codebase

Subject = TypeVar("Subject")
Result = TypeVar("Result")

_SECONDS_BETWEEN = 0.03
# The pager cannot take a key while it unpickles one of these.
_BATCH = 500


def apart(
    lookup: Callable[[Codebase, Subject], Iterator[Result]],
    what: Subject,
    settings: Settings,
    paths: Sequence[str] = (),
    origin: str = "",
    text: str | None = None,
    progress: Callable[[str], None] = lambda _: None,
    warn: Callable[[str], None] = lambda _: None,
    on_cancel: Callable[[Callable[[], None]], None] = lambda _: None,
) -> Iterator[Result]:
    """What `lookup` gives. `on_cancel` is handed a function that ends it at once, from any thread."""
    process = start_helper(__name__)
    assert process.stdin is not None and process.stdout is not None
    was_cancelled = False

    def cancel() -> None:
        nonlocal was_cancelled
        was_cancelled = True
        if process.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)

    on_cancel(cancel)
    try:
        with process.stdin:
            pickle.dump((lookup, what, settings, tuple(paths), origin, text), process.stdin)
        while (message := pickle.load(process.stdout))[0] != "done":
            subject, detail = message
            if subject == "results":
                yield from detail
            elif subject == "error":
                raise detail
            else:
                (progress if subject == "progress" else warn)(detail)
    except (EOFError, pickle.UnpicklingError, BrokenPipeError):
        if not was_cancelled:
            raise HlviewError("the look-up stopped before its end") from None
    finally:
        cancel()
        process.stdout.close()
        process.wait()


def main() -> None:
    from hlview.project.codebase import Codebase

    gc.set_threshold(100_000)
    os.nice(3)
    lookup, what, settings, paths, origin, text = pickle.load(sys.stdin.buffer)
    results: list[object] = []
    leader, due = os.getpid(), 0.0

    def send(subject: str, detail: object) -> None:
        """Results go out before anything else, and a look-up reports progress before each long step."""
        if os.getpid() == leader:
            messages: list[tuple[str, object]]
            messages = [("results", results[at : at + _BATCH]) for at in range(0, len(results), _BATCH)]
            messages.append((subject, detail))
            sys.stdout.buffer.write(b"".join(map(pickle.dumps, messages)))
            sys.stdout.buffer.flush()
            results.clear()

    def progress(text: str) -> None:
        nonlocal due
        if results or time.monotonic() >= due:
            due = time.monotonic() + _SECONDS_BETWEEN
            send("progress", text)

    codebase = Codebase(settings, paths, origin, text, progress, lambda warning: send("warning", warning))
    try:
        for result in lookup(codebase, what):
            results.append(result)
    except HlviewError as error:
        send("error", error)
    cache.save()  # The parent ends this process as soon as it hears.
    send("done", None)
