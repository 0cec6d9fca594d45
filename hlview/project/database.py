"""Finds and reads `compile_commands.json`."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from io import BytesIO

from hlview.errors import InputError
from hlview.project.commands import read_command, words_of
from hlview.project.compile_flags import Flags
from hlview.project.roots import DATABASE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

LARGEST_DATABASE = 1 << 28
_CHUNK = 1 << 20
_OPENER, _BETWEEN = re.compile(r"(?:\xef\xbb\xbf)?\s*+\["), re.compile(r"[\s,]*+")
# No path or argument holds these, and the system's calls refuse them.
_IMPOSSIBLE = re.compile("[\0\ud800-\udc7f\udd00-\udfff]")


class Database:
    """It keeps only where each entry is, since their commands take three times the file's size in memory."""

    def __init__(self, path: str) -> None:
        self.path = path
        # Of several entries for one file the first counts, as it does for clangd.
        self._entries: dict[str, tuple[int, int]] = {}
        with _opened(path) as file:
            for entry, extent in _entries_in(file):
                if isinstance(entry, dict) and (name := _text(entry.get("file"))):
                    self._entries.setdefault(os.path.normpath(os.path.join(self._folder(entry), name)), extent)

    @property
    def sources(self) -> list[str]:
        return list(self._entries)

    def source_named(self, path: str) -> str | None:
        """The database's own spelling of `path`, which may differ by links."""
        if path in self._entries:
            return path
        real = os.path.realpath(path)
        endings = ("/" + os.path.basename(path), "/" + os.path.basename(real))
        return next((each for each in self._entries if each.endswith(endings) and os.path.realpath(each) == real), None)

    def command_for(self, source: str) -> Flags:
        start, size = self._entries[source]
        with _opened(self.path) as file:
            file.seek(start)
            entry = dict(json.loads(file.read(size)))
        arguments = entry.get("arguments")
        words = list(map(_text, arguments)) if isinstance(arguments, list) else words_of(_text(entry.get("command")))
        return read_command([word for word in words if word], self._folder(entry), source)

    def _folder(self, entry: dict[str, object]) -> str:
        return os.path.join(os.path.dirname(self.path), _text(entry.get("directory")))


def _text(value: object) -> str:
    return value if isinstance(value, str) and not _IMPOSSIBLE.search(value) else ""


@contextmanager
def _opened(path: str) -> Iterator[BinaryIO]:
    """As UTF-8."""
    try:
        with open(path, "rb") as file:
            encoding = json.detect_encoding(file.peek(4)[:4])
            yield file if encoding.startswith("utf-8") else BytesIO(file.read().decode(encoding).encode())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{path} {error}") from None
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}") from None


def _entries_in(file: BinaryIO) -> Iterator[tuple[object, tuple[int, int]]]:
    """Each with its offset and its size. Read as Latin-1, characters count as bytes do."""
    text, passed = file.read(_CHUNK).decode("latin-1"), 0
    if not (opener := _OPENER.match(text)):
        json.loads(text.encode("latin-1") + file.read())
        raise InputError("is not a compilation database, which is a list of commands")
    decode, end = json.JSONDecoder().raw_decode, opener.end()
    while not text.startswith("]", start := _BETWEEN.match(text, end).end()):  # type: ignore[union-attr]
        try:
            entry, end = decode(text, start)
        except json.JSONDecodeError as error:
            if not (more := file.read(max(_CHUNK, len(text) - start))):
                raise ValueError(f"{error.msg.removesuffix(' at')} at byte {passed + error.pos + 1:,}") from None
            text, passed, end = text[start:] + more.decode("latin-1"), passed + start, 0
            continue
        if not text.isascii():
            entry = json.loads(text[start:end].encode("latin-1"))
        yield entry, (passed + start, end - start)


def database_at(path: str) -> Database:
    """`path` is the file, or its folder. A database is read again only once it has changed."""
    path = os.path.abspath(os.path.join(path, DATABASE) if os.path.isdir(path) else path)
    if not os.path.isfile(path):
        raise InputError(f"{path}: {'not a regular file' if os.path.exists(path) else 'no such file'}")
    status = os.stat(path)
    if status.st_size > LARGEST_DATABASE:
        raise InputError(f"{path} is larger than the limit of {LARGEST_DATABASE >> 20} MB")
    return _database(path, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=4)
def _database(path: str, _time: int, _size: int) -> Database:
    return Database(path)
