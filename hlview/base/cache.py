"""Remembers the results of slow, pure start-up work from one run to the next.

Compiling patterns, parsing TOML and importing Rich cost more than showing a small file does. The file opens with a
checksum of its contents and of the code that wrote them, so damage or an upgrade only costs a rebuild.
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
_MOST_INSTALLS = 4
_CHECKSUM_SIZE = 4

_unsaved: list[Hashable] = []


def remember(key: Hashable, compute: Callable[[], T]) -> T:
    """The result of `compute`, which must depend on `key` and the package's files alone.

    Both go to disk: they must be plain data, and hold nothing that the user typed or viewed.
    """
    entries = _entries()
    if key not in entries:
        if len(entries) >= _MOST_ENTRIES:
            entries.clear()
        entries[key] = compute()
        _unsaved.append(key)
    value: T = entries[key]
    return value


def _path() -> str:
    """Each install has a file of its own."""
    return os.path.join(cache_folder(), f"{_PREFIX}{zlib.crc32(os.fsencode(_PACKAGE + sys.version)):08x}")


def _change_times(folder: str) -> Iterator[int]:
    for entry in os.scandir(folder):
        if not entry.is_dir():
            yield entry.stat().st_ctime_ns  # Unlike the time of writing, no installer can set this one back.
        elif entry.name != "__pycache__":
            yield from _change_times(entry.path)


@cache
def _code_stamp() -> int:
    """Changes with any file of the package, and when a library is installed or upgraded."""
    libraries = [path for path in sys.path if path.endswith("-packages") and os.path.isdir(path)]
    times = sum(_change_times(_PACKAGE)) + sum(os.stat(path).st_ctime_ns for path in set(libraries))
    return zlib.crc32(f"{times} {sys.version}".encode())


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data, _code_stamp()).to_bytes(_CHECKSUM_SIZE)


@cache
def _entries() -> dict[Hashable, Any]:
    try:
        _code_stamp()  # Now, so that an upgrade during this run is not credited with what the old code computes.
        with open(_path(), "rb") as file:
            checksum, data = file.read(_CHECKSUM_SIZE), file.read()
        return dict(marshal.loads(data)) if checksum == _checksum(data) else {}
    except OSError:
        return {}


@atexit.register
def _save() -> None:
    if not _unsaved:
        return
    draft = f"{_path()}.{os.getpid()}"
    try:
        data = marshal.dumps(_entries())
        os.makedirs(cache_folder(), mode=0o700, exist_ok=True)
        with open(draft, "wb") as file:
            file.write(_checksum(data) + data)
        os.replace(draft, _path())
        _remove_leftovers()
    except (OSError, ValueError):
        if os.path.exists(draft):
            os.remove(draft)


def _remove_leftovers() -> None:
    """Keeps the files of the latest few installs. Anything else under the prefix is a draft or of another format."""
    files = [entry for entry in os.scandir(cache_folder()) if entry.name.startswith(_PREFIX)]
    files.sort(key=lambda entry: entry.stat().st_mtime, reverse=True)
    kept = [entry for entry in files if entry.name.removeprefix(_PREFIX).isalnum()][:_MOST_INSTALLS]
    for entry in files:
        is_being_written = entry.name.startswith(os.path.basename(_path())) and time.time() - entry.stat().st_mtime < 60
        if entry not in kept and not is_being_written:
            os.remove(entry.path)
