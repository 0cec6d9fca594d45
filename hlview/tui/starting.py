"""From the first screen to the running application. All the while, a `q` quits at once."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

from hlview.base.ending import ENDING
from hlview.base.library_patterns import stored_patterns
from hlview.tui.console import Console
from hlview.tui.pager import Pager

_SECONDS_BETWEEN_LOOKS = 0.01


def run_until_quit(pager: Pager, console: Console, has_first_screen: bool) -> int:
    """Returns the exit status. The pager loads and scans while Textual is imported."""
    keyboard = None
    if not has_first_screen:
        from hlview.tui.opening import open_early

        keyboard = open_early(pager, console)
    with _looking_for_quit(console), stored_patterns():
        from hlview.tui.running import run_app

    ENDING.may_interrupt = False  # The driver takes up what is asked from here on.
    return run_app(pager, console, keyboard)


@contextmanager
def _looking_for_quit(console: Console) -> Iterator[None]:
    def look(*_: object) -> None:
        console.look_for_quit()
        signal.setitimer(signal.ITIMER_REAL, _SECONDS_BETWEEN_LOOKS)

    signal.signal(signal.SIGALRM, look)
    signal.setitimer(signal.ITIMER_REAL, _SECONDS_BETWEEN_LOOKS)
    try:
        yield
    finally:
        signal.signal(signal.SIGALRM, lambda *_: None)
        signal.setitimer(signal.ITIMER_REAL, 0)
