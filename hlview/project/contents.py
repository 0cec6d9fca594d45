"""Reads a whole file as bytes, for a search."""

import os
import stat

from hlview.errors import InputError
from hlview.source.reader import Input

LARGEST_FILE = 1 << 27
_WIDE_MARKS = (b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")


def content_of(path: str, encoding: str) -> bytes:
    """A regular file's text as UTF-8, or in any encoding that spells names alike. Lines end in line feeds."""
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        try:
            status = os.fstat(descriptor)
            if not stat.S_ISREG(status.st_mode):
                raise InputError("is not a regular file")
            if status.st_size > LARGEST_FILE:
                raise InputError(f"is not searched, since it is larger than {LARGEST_FILE >> 20} MB")
            data = os.read(descriptor, status.st_size)
        finally:
            os.close(descriptor)
    except OSError as error:
        raise InputError(error.strerror or str(error)) from None
    if encoding != "utf-8" or data.startswith(_WIDE_MARKS):
        return "".join(Input(path, encoding).chunks()).encode(errors="replace")
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data
