"""One line on standard error that says how far a long job has come."""

import os
import time

from hlview.base import output, terminal
from hlview.base.stand_ins import one_line

_CLEAR_LINE = "\r\x1b[K"
_SECONDS_BETWEEN = 0.05


class Progress:
    """Clear it before anything else is written. A job that ends within `delay` seconds shows nothing."""

    def __init__(self, is_wanted: bool = True, delay: float = 0) -> None:
        # Piped into less or fzf, the screen is theirs.
        self._is_wanted = (
            is_wanted
            and os.isatty(terminal.STDERR)
            and not terminal.is_dumb()
            and (os.isatty(terminal.STDOUT) or terminal.is_regular_file(terminal.STDOUT))
        )
        self._due = time.monotonic() + delay
        self._is_shown = False

    def show(self, text: str) -> None:
        if self._is_wanted and (now := time.monotonic()) >= self._due:
            output.write(_CLEAR_LINE + one_line(text)[:39], terminal.STDERR)
            self._due, self._is_shown = now + _SECONDS_BETWEEN, True

    def clear(self) -> None:
        if self._is_shown:
            output.write(_CLEAR_LINE, terminal.STDERR)
            self._is_shown = False
