"""The `.file` directive, which PTX and AMD's assembly share, and its quoted names."""

import os
import re
from collections.abc import Callable

# Turns a path that a tool gave into the real path of the file.
Resolve = Callable[[str], str]

QUOTED = r'"((?:[^"\\\n]|\\.)*+)"'
_FILE = re.compile(rf"\.file[ \t]+(\d{{1,9}})[ \t]+{QUOTED}(?:[ \t]+{QUOTED})?")
_ESCAPES = {b"n": b"\n", b"t": b"\t", b"r": b"\r", b"b": b"\b", b"f": b"\f"}


def unescaped(name: str) -> str:
    """A quoted name, whose bytes beyond ASCII are in octal."""

    def byte(escape: re.Match[bytes]) -> bytes:
        return bytes([int(escape[1], 8)]) if escape[1] else _ESCAPES.get(escape[2], escape[2])

    return os.fsdecode(re.sub(rb"\\(?:([0-3][0-7]{2})|(.))", byte, os.fsencode(name))).replace("\0", "")


def files_named(text: str, resolve: Resolve) -> dict[str, str]:
    """Each file's path, by its number as written."""
    return {
        number: resolve(os.path.join(unescaped(first), unescaped(second)) if second else unescaped(first))
        for number, first, second in _FILE.findall(text)
    }
