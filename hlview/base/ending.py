"""Ends the run from a signal handler, whatever code is running then.

A handler can only do that by raising, and its exception may not arrive. Python wraps one that passes through
`__set_name__` and drops one in a finaliser, and a library may catch it. So the status is noted first, and that counts.
"""

from __future__ import annotations

import sys

from hlview.base.light_imports import signal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, TypeVar

    T = TypeVar("T")

ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
_SECONDS_TO_RAISE_AGAIN = 0.001


def handle_unless_ignored(numbers: Iterable[int], handler: Callable[[int, Any], object]) -> dict[int, Any]:
    """Returns the handlers that it replaced. What `nohup` or a shell has turned off stays off."""
    return {each: signal.signal(each, handler) for each in numbers if signal.getsignal(each) != signal.SIG_IGN}


class _Ending:
    def __init__(self) -> None:
        self.status: int | None = None  # The first one that was asked for.
        self.may_interrupt = False  # Otherwise asking only notes the status.

    def run(self, work: Callable[[], int]) -> int:
        """Returns the exit status. Asking interrupts the work, but not the tidying up that follows."""
        try:
            self.may_interrupt = True
            self.interrupt_if_asked()
            status = work()
        except BaseException:
            if self.status is None:
                raise
            return self.status
        finally:
            self.may_interrupt = False
            if self.status is not None:
                signal.setitimer(signal.ITIMER_REAL, 0)
        return self.status or status

    def put_off_for(self, work: Callable[[], T]) -> T:
        """For short work that must not be left half done."""
        may_interrupt, self.may_interrupt = self.may_interrupt, False
        try:
            return work()
        finally:
            self.may_interrupt = may_interrupt
            self.interrupt_if_asked()

    def ask(self, status: int) -> None:
        if self.status is None:
            self.status = status
        self.interrupt_if_asked()

    def on_signal(self, number: int, _: object) -> None:
        self.ask(128 + number)

    def interrupt_if_asked(self, *_: object) -> None:
        if self.status is not None and self.may_interrupt:
            sys.unraisablehook = self._on_dropped
            raise KeyboardInterrupt

    def _on_dropped(self, dropped: sys.UnraisableHookArgs) -> None:
        """Anything else that is dropped now comes from an object that the interruption left half made."""
        if dropped.exc_type is KeyboardInterrupt:
            signal.signal(signal.SIGALRM, self.interrupt_if_asked)
            signal.setitimer(signal.ITIMER_REAL, _SECONDS_TO_RAISE_AGAIN)


ENDING = _Ending()
