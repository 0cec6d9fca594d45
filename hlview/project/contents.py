"""Reads a whole file as bytes, for a search."""

import os
import stat
from contextlib import suppress

from hlview.errors import InputError
from hlview.source.reader import Input, text_of

LARGEST_FILE = 1 << 27
_BINARY_PROBE, _READ_AHEAD = 8000, 1 << 18
_WIDE_MARKS = (b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")


def content_of(path: str, encoding: str) -> bytes:
    """A regular file's text as UTF-8, or in any encoding that spells names alike. Lines end in line feeds."""
    data = _bytes_of(path)
    if encoding != "utf-8" or data.startswith(_WIDE_MARKS):
        return "".join(Input(path, encoding).chunks()).encode(errors="replace")
    if data.find(b"\0", 0, _BINARY_PROBE) >= 0:
        # It may be wide text with no mark. If it then holds a name, scanning it will say why it cannot be read.
        data = data.replace(b"\0", b"")
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def text_in(path: str, encoding: str) -> str:
    """A regular file's. The kernel's own claim to be empty, and count as such: reading some of them waits for ever."""
    data = _bytes_of(path)
    return "".join(Input(path, encoding).chunks()) if b"\0" in data else text_of(data, encoding)


def read_ahead(path: str) -> None:
    """Has the system fetch the start of a file, without waiting for it."""
    if hasattr(os, "posix_fadvise"):  # macOS lacks it.
        with suppress(OSError):
            descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
            try:
                os.posix_fadvise(descriptor, 0, _READ_AHEAD, os.POSIX_FADV_WILLNEED)
            finally:
                os.close(descriptor)


def looks_binary(path: str) -> bool:
    head = _bytes_of(path, _BINARY_PROBE)
    return b"\0" in head and not head.startswith(_WIDE_MARKS)


def _bytes_of(path: str, most: int = 0) -> bytes:
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        try:
            status = os.fstat(descriptor)
            if not stat.S_ISREG(status.st_mode):
                raise InputError("is not a regular file")
            if status.st_size > LARGEST_FILE and not most:
                raise InputError(f"is not searched, since it is larger than {LARGEST_FILE >> 20} MB")
            return os.read(descriptor, most or status.st_size)
        finally:
            os.close(descriptor)
    except OSError as error:
        raise InputError(error.strerror or str(error)) from None
