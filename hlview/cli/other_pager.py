"""Hands the output to the pager that the user named."""

import os
import shlex
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from hlview.base import output, terminal
from hlview.base.background import wait_for_keyboard
from hlview.base.settings import NO_END
from hlview.errors import UsageError
from hlview.source.places import Place


@contextmanager
def other_pager(command: str, place: Place, quits_if_short: bool) -> Iterator[Callable[[str], None]]:
    """Gives a function that writes to the pager, and waits for the pager to end."""
    wait_for_keyboard()
    try:
        words = shlex.split(command)
        if os.path.basename(words[0]) == "less":
            words += _less_options(place, quits_if_short and len(words) == 1)
        # Were that pager hlview, or less with hlview as its filter, it must not start all over again.
        process = subprocess.Popen(
            words, stdin=subprocess.PIPE, env=os.environ | {"HLVIEW_PAGER": "builtin", "LESSOPEN": ""}
        )
    except (OSError, ValueError, IndexError) as error:
        raise UsageError(f"cannot run the pager '{command}': {getattr(error, 'strerror', error)}") from None
    assert process.stdin is not None
    with terminal.InterruptsIgnored(), process:
        yield partial(output.write, descriptor=process.stdin.fileno())


def _less_options(place: Place, quits_if_short: bool) -> list[str]:
    if place.pattern or place.line:
        return ["-R", f"+/{place.pattern}" if place.pattern else "+G" if place.line == NO_END else f"+{place.line}"]
    return ["-R", "-F"] if quits_if_short else ["-R"]
