"""A process that colours batches of a long diff while this one finishes those before them."""

from __future__ import annotations

import os
import pickle
import signal
import threading
from collections.abc import Callable
from contextlib import suppress

from hlview.syntax.diff.hunks import Part

Colour = Callable[[list[Part], list[str]], list[str]]


def is_worth_having() -> bool:
    """A fork would copy only one of several threads, with the locks that the others hold."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return cores > 1 and threading.active_count() == 1


class Helper:
    """A fork, which takes `colour` over with all that it has learnt. It ends when this process does.

    Each request must be answered before the next is made. If the fork has gone, that raises OSError or EOFError.
    """

    def __init__(self, colour: Colour) -> None:
        (its_input, our_output), (our_input, its_output) = os.pipe(), os.pipe()
        self._process = os.fork()
        if not self._process:
            try:
                os.close(our_input)
                os.close(our_output)
                for stream in (0, 1):  # Or the programs on both sides of ours would wait for it too.
                    os.dup2(os.open(os.devnull, os.O_RDWR), stream)
                _serve(colour, its_input, its_output)
            finally:
                os._exit(0)
        os.close(its_input)
        os.close(its_output)
        self._requests, self._answers = os.fdopen(our_output, "wb"), os.fdopen(our_input, "rb")

    def ask(self, parts: list[Part], codes: list[str]) -> None:
        with suppress(OSError):  # The missing answer will show it.
            pickle.dump((parts, codes), self._requests)
            self._requests.flush()

    def answer(self) -> list[str]:
        try:
            lines: list[str] = pickle.load(self._answers)
        except pickle.UnpicklingError:
            raise EOFError from None
        return lines

    def close(self) -> None:
        with suppress(OSError):
            os.kill(self._process, signal.SIGKILL)
            os.waitpid(self._process, 0)
        with suppress(OSError), self._answers:
            self._requests.close()


def _serve(colour: Colour, its_input: int, its_output: int) -> None:
    with os.fdopen(its_input, "rb") as requests, os.fdopen(its_output, "wb") as answers:
        while True:
            pickle.dump(colour(*pickle.load(requests)), answers)
            answers.flush()
