"""Goes through several inputs, of which some may be bad."""

import gc
from collections.abc import Callable, Iterable

from hlview.base.output import complain
from hlview.errors import InputError
from hlview.source.reader import Input


def for_each(inputs: Iterable[Input], show: Callable[[Input], None], mentions_bad_bytes: bool = True) -> int:
    """Reports an input that cannot be shown, and goes on. Returns the exit status."""
    status = 0
    for number, source in enumerate(inputs):
        if number:
            gc.collect(0)  # A scanner refers to itself, and a folder has thousands of files.
        try:
            show(source)
        except InputError as error:
            complain(f"{source.title}: {error}")
            status = error.status
        if source.had_bad_bytes and mentions_bad_bytes:
            complain(f"{source.title}: {source.bad_bytes_notice()}")
    return status
