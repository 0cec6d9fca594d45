"""Hands the output to the pager that the user named."""

from __future__ import annotations

import os
import shlex
import signal
import subprocess
from contextlib import suppress

from hlview import output
from hlview.errors import UsageError
from hlview.source.places import END, Place


class OtherPager:
    def __init__(self, command: str, place: Place, quits_if_short: bool) -> None:
        try:
            words = shlex.split(command)
            if os.path.basename(words[0]) == "less":
                start = (
                    f"+/{place.pattern}"
                    if place.pattern
                    else "+G"
                    if place.line == END
                    else f"+{place.line}" * bool(place.line)
                )
                words += ["-R", *([start] if start else ["-F"] * (quits_if_short and len(words) == 1))]
            # Were that pager hlview, or less with hlview as its filter, it must not start all over again.
            environment = os.environ | {"HLVIEW_PAGER": "builtin", "LESSOPEN": ""}
            self._process = subprocess.Popen(words, stdin=subprocess.PIPE, env=environment)
        except (OSError, ValueError, IndexError) as error:
            raise UsageError(f"cannot run the pager '{command}': {getattr(error, 'strerror', error)}") from None

    def write(self, text: str) -> None:
        assert self._process.stdin is not None
        output.write(text, self._process.stdin.fileno())

    def __enter__(self) -> OtherPager:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # It is the pager's to handle.
        return self

    def __exit__(self, *_: object) -> None:
        assert self._process.stdin is not None
        with suppress(OSError):
            self._process.stdin.close()
        self._process.wait()
