"""Remembers the results of slow, pure start-up work from one run to the next.

Compiling patterns, parsing TOML and importing Rich cost more than showing a small file does. Checksums cover each
value and the code that computed it, so damage or an upgrade only costs a rebuild.
"""

from __future__ import annotations

import atexit
import marshal
import os
import sys
import time
import zlib
from collections.abc import Callable, Hashable, Iterator
from functools import cache

from hlview.base.user_folders import cache_folder

TYPE_CHECKING = False  # Importing typing would add a sixth to start-up.
if TYPE_CHECKING:
    from typing import Any, TypeVar

    T = TypeVar("T")

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
_PREFIX = "start-up-"
_MOST_ENTRIES = 1000
_MOST_FILES = 8
_WORD = 4
_LARGEST_INDEX = 1 << 24


class _Store:
    """The file is a header, an index and the values. Only the index and the values that are asked for are read."""

    def __init__(self, shelf: str) -> None:
        self._path = _path(shelf)
        self._stamp = code_stamp()  # Now, so that an upgrade during this run is not credited with our results.
        self._index: dict[Hashable, tuple[int, int, int]] = {}  # Each value's offset, size and checksum.
        self._unsaved: dict[Hashable, bytes] = {}
        try:
            self._file = os.open(self._path, os.O_RDONLY | os.O_NONBLOCK)
            header = os.read(self._file, 2 * _WORD)
            checksum, size = int.from_bytes(header[:_WORD]), min(int.from_bytes(header[_WORD:]), _LARGEST_INDEX)
            index = os.read(self._file, size)
        except OSError:
            return
        if index and checksum == zlib.crc32(index, self._stamp):
            self._index, self._values_start = marshal.loads(index), len(header) + size

    def get(self, key: Hashable) -> bytes | None:
        if key in self._unsaved or key not in self._index:
            return self._unsaved.get(key)
        offset, size, checksum = self._index[key]
        try:
            data = os.pread(self._file, size, self._values_start + offset)
        except OSError:
            return None
        return data if zlib.crc32(data) == checksum else None

    def put(self, key: Hashable, value: Any) -> None:
        try:
            data = marshal.dumps(value)
        except ValueError:  # Such as a date in a TOML file, which is a mistake that the caller will report.
            return
        if not self._unsaved:
            atexit.register(self.save)
        self._unsaved[key] = data

    def _contents(self) -> bytes:
        keys = [*self._index, *self._unsaved] if len(self._index) < _MOST_ENTRIES else list(self._unsaved)
        values = {key: data for key in keys if (data := self.get(key))}
        places, offset = {}, 0
        for key, data in values.items():
            places[key] = offset, len(data), zlib.crc32(data)
            offset += len(data)
        index = marshal.dumps(places)
        header = zlib.crc32(index, self._stamp).to_bytes(_WORD) + len(index).to_bytes(_WORD)
        return b"".join((header, index, *values.values()))

    def save(self) -> None:
        if not self._unsaved:
            return
        draft = f"{self._path}.{os.getpid()}"
        try:
            os.makedirs(cache_folder(), mode=0o700, exist_ok=True)
            with open(draft, "wb") as file:
                file.write(self._contents())
            os.replace(draft, self._path)
            _remove_leftovers()
        except OSError:
            if os.path.exists(draft):
                os.remove(draft)


_store = cache(_Store)


def remember(key: Hashable, compute: Callable[[], T], shelf: str = "") -> T:
    """The result of `compute`, which must depend on `key` and the package's files alone.

    Both go to disk: they must be plain data, and hold nothing that the user typed or viewed. A `shelf` is a
    file apart, for what only some runs need.
    """
    value: Any
    if data := _store(shelf).get(key):
        value = marshal.loads(data)
    else:
        value = compute()
        _store(shelf).put(key, value)
    result: T = value
    return result


def save() -> None:
    """For a process that will not leave in the usual way."""
    _store("").save()


def _path(shelf: str) -> str:
    """Each install has a file of its own."""
    return os.path.join(cache_folder(), f"{_PREFIX}{zlib.crc32(os.fsencode(_PACKAGE + sys.version + shelf)):08x}")


def _change_times(folder: str) -> Iterator[int]:
    for entry in os.scandir(folder):
        if not entry.is_dir():
            yield entry.stat().st_ctime_ns  # Unlike the time of writing, no installer can set this one back.
        elif entry.name != "__pycache__":
            yield from _change_times(entry.path)


@cache
def code_stamp() -> int:
    """Changes with any file of the package, and when a library is installed or upgraded."""
    libraries = [path for path in sys.path if path.endswith("-packages") and os.path.isdir(path)]
    times = sum(_change_times(_PACKAGE)) + sum(os.stat(path).st_ctime_ns for path in set(libraries))
    return zlib.crc32(f"{times} {sys.version}".encode())


def _remove_leftovers() -> None:
    """Keeps the files of the latest few installs. Anything else under the prefix is a draft or of another format."""
    files = [entry for entry in os.scandir(cache_folder()) if entry.name.startswith(_PREFIX)]
    files.sort(key=lambda entry: entry.stat().st_mtime, reverse=True)
    kept = [entry for entry in files if entry.name.removeprefix(_PREFIX).isalnum()][:_MOST_FILES]
    for entry in files:
        is_being_written = entry.name.count(".") == 1 and time.time() - entry.stat().st_mtime < 60
        if entry not in kept and not is_being_written:
            os.remove(entry.path)
