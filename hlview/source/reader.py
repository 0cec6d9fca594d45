"""Turns a file or a pipe into chunks of whole lines."""

from __future__ import annotations

import codecs
import io
import os
import time
from collections.abc import Callable, Iterable, Iterator

import webencodings

from hlview.base import terminal
from hlview.errors import InputError, UsageError
from hlview.source.git_colours import without_git_colours

LONGEST_LINE = 1 << 24
_READ_SIZE = 1 << 16
_BINARY_PROBE = 8000
# A pipe counts as slow once it has kept us waiting this long for fewer than this many bytes.
_STALL_SECONDS, _STALL_BYTES = 0.15, 1 << 12
_FOLLOW_SECONDS = 0.1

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


class Input:
    """One file, or standard input for "-". `name` is what the user is shown, and what suggests the language."""

    def __init__(self, path: str, encoding: str = "utf-8", name: str | None = None) -> None:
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
        """Whole lines, ending in LF but perhaps for the last. An empty chunk means that more is slow to come."""
        try:
            yield from _whole_lines(without_git_colours(self._decoded(), is_stdin=self.path == "-"))
        except IsADirectoryError:
            raise InputError("is a folder; browsing needs a terminal, and --outline lists what is in it") from None
        except OSError as error:
            raise InputError(error.strerror or str(error)) from None
        except UnicodeError as error:
            raise InputError(f"cannot be read as {self.encoding}: {error}") from None

    def _decoded(self) -> Iterator[str | None]:
        decoder = webencodings.IncrementalDecoder(encoding_named(self.encoding), errors="hlview")
        size = 0
        for data in self._reads():
            if data is None:
                yield None
                continue
            text = decoder.decode(data, final=not data)
            if size < _BINARY_PROBE and "\0" in text[: _BINARY_PROBE - size]:
                raise InputError("binary file: it holds NUL bytes (for UTF-16 or UTF-32, use --encoding)")
            size += len(text)
            if _UNDECODED in text:
                self.had_bad_bytes, text = True, text.replace(_UNDECODED, "\ufffd")
            yield text

    def _reads(self) -> Iterator[bytes | None]:
        """Bytes as they come, None for a stall, and last of all empty bytes."""
        with open(self._descriptor if self.path == "-" else self.path, "rb", 0, closefd=self.path != "-") as file:
            descriptor = file.fileno()
            yield from self._file_reads(descriptor) if terminal.is_regular_file(descriptor) else _pipe_reads(descriptor)
        yield b""

    def _file_reads(self, descriptor: int) -> Iterator[bytes | None]:
        while True:
            if data := os.read(descriptor, _READ_SIZE):
                yield data
            elif self.keep_waiting():
                yield None
                time.sleep(_FOLLOW_SECONDS)
            else:
                return


def _whole_lines(pieces: Iterable[str | None]) -> Iterator[str]:
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    unfinished: list[str] = []
    size = 0
    for piece in pieces:
        if piece is None:
            yield ""
            continue
        lines, line_end, rest = newlines.decode(piece).rpartition("\n")
        if line_end:
            yield "".join((*unfinished, lines, line_end))
            unfinished, size = [], 0
        unfinished.append(rest)
        size += len(rest)
        if size > LONGEST_LINE:
            raise InputError(f"a line is longer than the limit of {LONGEST_LINE >> 20} MB")
    if last := "".join(unfinished) + newlines.decode("", final=True):
        yield last


def _pipe_reads(descriptor: int) -> Iterator[bytes | None]:
    waited, received = 0.0, 0
    while True:
        start = time.monotonic()
        is_ready = terminal.is_readable(descriptor, _STALL_SECONDS - waited)
        waited += time.monotonic() - start
        if not is_ready:
            yield None
            terminal.is_readable(descriptor, 1e9)
        if not (data := os.read(descriptor, _READ_SIZE)):
            return
        yield data
        received += len(data)
        if received > _STALL_BYTES or not is_ready:
            waited, received = 0.0, 0
