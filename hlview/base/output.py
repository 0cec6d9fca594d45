"""Writes to standard output and standard error."""

import os

from hlview.base import terminal
from hlview.base.stand_ins import one_line


class OutputError(Exception):
    """Standard output takes no more. The message is empty if the reader has simply gone."""


def write(text: str, descriptor: int = terminal.STDOUT) -> None:
    """Unbuffered, so that a line shows as soon as it is ready."""
    write_bytes(text.encode(), descriptor)


def write_bytes(encoded: bytes, descriptor: int = terminal.STDOUT) -> None:
    data = memoryview(encoded)
    try:
        while data:
            data = data[os.write(descriptor, data) :]
    except BrokenPipeError:
        raise OutputError from None
    except OSError as error:
        raise OutputError(f"cannot write the output: {error.strerror}") from None


def complain(message: str) -> None:
    try:
        write(f"hlview: {one_line(message)}\n", terminal.STDERR)
    except OutputError:
        return
