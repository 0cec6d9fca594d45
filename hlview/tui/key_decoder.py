"""Turns a terminal's bytes into Textual's events. This is the only use of a private part of Textual.

Its parser knows every terminal's keys, and has no public name. Left to itself it crashes on bytes that are not UTF-8,
drops an Esc that comes in one burst with the next key, and types out any sequence that it does not know. So the bytes
are cut into whole sequences here, and it only names them.
"""

import codecs
import re
from collections.abc import Iterator

from textual import events
from textual._xterm_parser import XTermParser
from textual.message import Message

_TOKEN = re.compile(
    rb"""  \x1b\[200~ (?P<paste> .*? ) (?: \x1b\[201~ | \x03\Z )
         | \x1b\[M (?P<old_mouse> ... )
         | (?P<unfinished> \x1b (?: \[200~ .* | \[M .{0,2} | \[ [ -?]* | O
                                  | \] (?: 11? | 11; [^\x07\x1b]* \x1b? )? ) \Z )
         | (?P<sequence> \x1b (?: \[\[? [ -?]* [@-~] | O [@-~] ) )
         | (?P<escape> \x1b )
         | (?P<text> [^\x1b]+ )
    """,
    re.VERBOSE | re.DOTALL,
)
_OLD_MOUSE_OFFSET = 32
_RELEASED = 3


class KeyDecoder:
    def __init__(self) -> None:
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._parser = XTermParser()

    def events(self, data: bytes) -> tuple[list[Message], bytes]:
        """The events in `data`, and the start of a sequence whose end has not come."""
        found: list[Message] = []
        for token in _TOKEN.finditer(data):
            if token.lastgroup == "unfinished":
                return found, token[0]
            found += self._events_of(str(token.lastgroup), token[str(token.lastgroup)])
        return found, b""

    def keys_of(self, unfinished: bytes) -> list[Message]:
        """What a sequence means if its end never comes: Esc, and then other keys."""
        return [events.Key("escape", None), *self._events_of("text", unfinished[1:].replace(b"\x1b", b""))]

    def _events_of(self, form: str, data: bytes) -> Iterator[Message]:
        if form == "paste":
            yield events.Paste(data.decode(errors="replace"))
        elif form == "escape":
            yield events.Key("escape", None)
        elif form == "old_mouse":
            button, x, y = (byte - _OLD_MOUSE_OFFSET for byte in data)
            ending = "0;{};{}m" if button == _RELEASED else f"{button};{{}};{{}}M"
            yield from self._named("\x1b[<" + ending.format(x, y))
        elif form == "sequence":
            yield from self._named(data.decode())
        elif text := self._decode(data):
            yield from self._parser.feed(text)

    @staticmethod
    def _named(sequence: str) -> list[Message]:
        """A parser of its own, since an unknown sequence would leave the shared one waiting for more."""
        found = list(XTermParser().feed(sequence))
        return found if len(found) == 1 else []
