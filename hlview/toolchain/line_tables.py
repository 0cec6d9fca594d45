"""The `.file` directive, which PTX and AMD's assembly share, and its quoted names."""

import os
from collections.abc import Callable

from hlview.base.patterns import Match, pattern
from hlview.toolchain.code import Chain

# Turns a path that a tool gave into the real path of the file.
Resolve = Callable[[str], str]

QUOTED = r'"((?:[^"\\\n]|\\.)*+)"'
_FILE = pattern(rf"\.file [ \t]+ (\d{{1,9}}) [ \t]+ {QUOTED} (?: [ \t]+ {QUOTED} )?")
_ESCAPE = pattern(r"\\ (?: ([0-3][0-7]{2}) | (.) )")
_LETTERS = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f"}


def unescaped(name: str) -> str:
    """A quoted name, whose bytes beyond ASCII are in octal."""

    def byte(escape: Match[str]) -> str:
        return chr(int(escape[1], 8)) if escape[1] else _LETTERS.get(escape[2], escape[2])

    one_a_byte = _ESCAPE.sub(byte, os.fsencode(name).decode("latin-1"))
    return os.fsdecode(one_a_byte.encode("latin-1")).replace("\0", "")


class Files:
    """Those that a text names, by their numbers as written."""

    def __init__(self, text: str, resolve: Resolve) -> None:
        self._paths = {
            number: resolve(os.path.join(unescaped(first), unescaped(second)) if second else unescaped(first))
            for number, first, second in _FILE.findall(text)
        }

    def frame(self, file: str, line: str) -> Chain:
        """One frame, or none for line 0 or a file that is not named."""
        return ((self._paths[file], int(line)),) if file in self._paths and line.isdecimal() and int(line) else ()
