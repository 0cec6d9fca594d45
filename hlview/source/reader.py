"""Turns a file or a pipe into chunks of whole lines."""

from __future__ import annotations

import codecs
import os
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

import webencodings

from hlview.base import terminal
from hlview.errors import InputError, UsageError

LONGEST_LINE = 1 << 24
_READ_SIZE = 1 << 16
_FIRST_READ = 1 << 13  # The first screen waits while all of it is cleaned.
_BINARY_PROBE = 8000
_FOLLOW_SECONDS = 0.1
_LOGS = (".log", ".out", ".err")
_SAVED_FROM_GIT = (".diff", ".patch", ".txt", "")
# How compressed files begin, and the command that unpacks each.
_PACKED = (
    (b"\x1f\x8b", "gzip"), (b"\xfd7zXZ\0", "xz"), (b"\x28\xb5\x2f\xfd", "zstd"), (b"\x04\x22\x4d\x18", "lz4"),
    *((b"BZh%d1AY&SY" % level, "bzip2") for level in range(1, 10)),
)  # fmt: skip

# The decoder marks a bad byte with a lone surrogate, which no good input can hold.
_UNDECODED = "\udfff"
codecs.register_error("hlview", lambda error: (_UNDECODED, getattr(error, "end", 0)))


def encoding_named(name: str) -> webencodings.Encoding:
    try:
        "a".encode(name)
        return webencodings.Encoding(name, codecs.lookup(name))
    except (LookupError, ValueError):
        if encoding := webencodings.lookup(name):
            return encoding
        raise UsageError(f"unknown encoding '{name}'") from None


TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    class LanguageTraits(Protocol):
        """What reading asks of a language's record."""

        is_diff: bool
        is_plain: bool


class Input:
    """One file, or standard input for "-". `name` is what the user is shown, and what suggests the language.

    A `language` that the user named makes it source, whose escape sequences are shown and not read.
    """

    def __init__(
        self, path: str, encoding: str = "utf-8", name: str | None = None, language: LanguageTraits | None = None
    ) -> None:
        self.named_language = language
        self.path = path
        self.name = name or ("" if path == "-" else path)
        self.encoding = encoding
        self.had_bad_bytes = False
        # While this says so, the end of a regular file is a pause and not the end.
        self.keep_waiting: Callable[[], bool] = bool
        self._descriptor = terminal.STDIN

    @property
    def title(self) -> str:
        return self.name or "(standard input)"

    @property
    def is_regular_file(self) -> bool:
        return self.path != "-" and os.path.isfile(self.path)

    def move_off_stdin(self) -> None:
        """Frees descriptor 0 for the keyboard. Call it before any reading."""
        if self.path == "-":
            self._descriptor = os.dup(terminal.STDIN)
        elif self.path == "/dev/stdin":
            self.path, self._descriptor = "-", os.dup(terminal.STDIN)

    def bad_bytes_notice(self) -> str:
        return f"some bytes are not valid {self.encoding} and show as \ufffd; name the file's encoding with --encoding"

    def chunks(self) -> Iterator[str]:
        """Whole lines, ending in LF but perhaps for the last. An empty chunk means that more is slow to come.

        A chunk of another program's output may be a `tool_output.Annotated`.
        """
        try:
            yield from self._cleaned(_whole_lines(self._decoded()))
        except IsADirectoryError:
            raise InputError("is a folder; browsing needs a terminal, and --outline lists what is in it") from None
        except OSError as error:
            raise InputError(error.strerror or str(error)) from None
        except UnicodeError as error:
            raise InputError(f"cannot be read as {self.encoding}: {error}") from None

    def _cleaned(self, chunks: Iterator[str]) -> Iterator[str]:
        head = next(chunks, None)
        if head is None:
            return iter(())
        chunks = chain([head], chunks)
        extension = os.path.splitext(self.path)[1].lower()
        is_piped = self.path == "/dev/stdin" or not (extension or self.is_regular_file)
        reads_colours = (is_piped or extension in _LOGS) and not self.named_language
        if not is_piped and not reads_colours and "@@ -" not in head and extension not in _SAVED_FROM_GIT:
            return map(_with_line_feeds, chunks)
        from hlview.source.tool_output import cleaned, is_coloured_by_git

        if (not self.named_language or self.named_language.is_diff) and (is_piped or extension in _SAVED_FROM_GIT):
            reads_colours = reads_colours or (is_piped and not head) or is_coloured_by_git(head)
        return cleaned(
            chunks, reads_colours, may_be_blame=is_piped and not (self.named_language and self.named_language.is_plain)
        )

    def _decoded(self) -> Iterator[str | None]:
        decode = None
        size = 0
        for data in self._reads():
            if data is None:
                yield None
                continue
            decode = decode or _decoder(self.encoding, data)
            text = decode(data, not data)
            if size < _BINARY_PROBE and "\0" in text[: _BINARY_PROBE - size]:
                from hlview.source.binary import why_binary

                raise InputError(why_binary(data))
            size += len(text)
            if _UNDECODED in text:
                self.had_bad_bytes, text = True, text.replace(_UNDECODED, "\ufffd")
            yield text

    def _reads(self) -> Iterator[bytes | None]:
        """Bytes as they come, None for a stall, and last of all empty bytes."""
        with open(self._descriptor if self.path == "-" else self.path, "rb", 0, closefd=self.path != "-") as file:
            descriptor = file.fileno()
            if terminal.is_regular_file(descriptor):
                yield from self._file_reads(descriptor)
            else:
                from hlview.source.pipes import pipe_reads

                yield from pipe_reads(descriptor, _FIRST_READ, _READ_SIZE)
        yield b""

    def _file_reads(self, descriptor: int) -> Iterator[bytes | None]:
        size = _FIRST_READ
        while True:
            if data := os.read(descriptor, size):
                yield data
                size = _READ_SIZE
            elif self.keep_waiting():
                yield None
                time.sleep(_FOLLOW_SECONDS)
            else:
                return


class TextInput(Input):
    """Text that hlview made itself."""

    def __init__(self, text: str, name: str) -> None:
        super().__init__("", name=name)
        self.text = text

    def chunks(self) -> Iterator[str]:
        start = 0
        while start < len(self.text):
            end = self.text.find("\n", start + _READ_SIZE) + 1 or len(self.text)
            yield self.text[start:end]
            start = end


def part_of(chunk: str, start: int, end: int) -> str:
    """Some whole lines of a chunk. A slice would lose the colours that a tool gave them."""
    part: Callable[[int, int], str] | None = getattr(chunk, "part", None)
    return part(start, end) if part else chunk[start:end]


def text_of(data: bytes, encoding: str) -> str:
    """A whole file's text, as `Input` would read it."""
    try:
        return _with_line_feeds(_decoder(encoding, data)(data, True).replace(_UNDECODED, "\ufffd"))
    except UnicodeError as error:
        raise InputError(f"cannot be read as {encoding}: {error}") from None


def _decoder(encoding: str, head: bytes) -> Callable[[bytes, bool], str]:
    """A byte-order mark overrules `encoding`."""
    for start, command in _PACKED:
        if head.startswith(start):
            raise InputError(f"is compressed with {command}; unpack it with `{command} -dc FILE | hlview`")
    named = encoding_named(encoding)
    # The web has no UTF-32, so its decoder would take that mark for UTF-16's.
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return codecs.getincrementaldecoder("utf-32")("hlview").decode
    if named.codec_info.name in ("utf-16", "utf-32"):  # Without a mark, the first character's zeros give the order.
        named = encoding_named(named.codec_info.name + ("-be" if head.startswith(b"\0") else "-le"))
    decode: Callable[[bytes, bool], str] = webencodings.IncrementalDecoder(named, errors="hlview").decode
    return decode


def _with_line_feeds(chunk: str) -> str:
    return chunk.replace("\r\n", "\n").replace("\r", "\n") if "\r" in chunk else chunk


def _whole_lines(pieces: Iterable[str | None]) -> Iterator[str]:
    """Returns are still in the lines."""
    unfinished: list[str] = []
    size = 0
    for piece in pieces:
        if piece is None:
            yield ""
            continue
        end = piece.rfind("\n") + 1 or _after_lone_return(piece)
        if end:
            yield "".join((*unfinished, piece[:end]))
            unfinished, size = [], 0
        unfinished.append(piece[end:])
        size += len(piece) - end
        if size > LONGEST_LINE:
            raise InputError(f"a line is longer than the limit of {LONGEST_LINE >> 20} MB")
    if last := "".join(unfinished):
        yield last


def _after_lone_return(piece: str) -> int:
    """A return at the very end, or before a colour, may yet turn out to be half of a CRLF."""
    end = piece.rfind("\r", 0, -1) + 1
    return 0 if piece.startswith("\x1b", end) else end
