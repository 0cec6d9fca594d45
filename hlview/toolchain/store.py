"""Keeps compilers' results between runs: privately, within a size, and only while every file read is unchanged.

A key is stored only as its digest. Losing an entry only costs time, so no failure here is reported.
"""

from __future__ import annotations

import marshal
import os
import sys
import time
import zlib
from collections.abc import Callable, Iterable, Mapping
from functools import cache

from hlview.base.cache import stamp_of
from hlview.base.light_imports import blake2b
from hlview.base.user_folders import cache_folder

# What changes whenever a file does, or None for a file that is not there.
Stamp = tuple[int, int, int, int] | None

TYPE_CHECKING = False  # A cached answer does without typing.
if TYPE_CHECKING:
    from typing import Any, TypeVar

    T = TypeVar("T")
    # What to keep, and the stamps of the files that it depends on, if those are certain.
    Result = tuple[Any, dict[str, Stamp] | None]

MOST_BYTES = 512 << 20
LARGEST_ENTRY = MOST_BYTES // 4
_MOST_ENTRIES = 4000
_CHECKSUM = 4
_SECOND = 1_000_000_000
# A file's times come from a clock that lags by up to a tick of the kernel's.
_TICK = _SECOND // 50


def digest(*parts: object) -> str:
    hasher = blake2b(digest_size=20)
    for part in parts:
        hasher.update(part if isinstance(part, bytes) else ascii(part).encode())
    return hasher.hexdigest()


def stamp(path: str) -> Stamp:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino


def _are_unchanged(stamps: Mapping[str, Stamp]) -> bool:
    return all(stamp(path) == earlier for path, earlier in stamps.items())


def stamps_before(start: int, paths: Iterable[str]) -> dict[str, Stamp] | None:
    """The stamps of files that a compiler read, unless one may have changed since it started, at `start` ns."""
    stamps = {path: stamp(path) for path in paths}
    for each in stamps.values():
        # Some file systems keep only whole seconds. A time well ahead is another machine's clock, not an edit.
        if not each or start - (_TICK if each[0] % _SECOND else 2 * _SECOND) < each[0] < time.time_ns() + _SECOND:
            return None
    return stamps


@cache
def _code_stamp() -> int:
    """What an entry holds may change with the code that writes it."""
    return stamp_of([os.path.dirname(__file__)])


def _path(key: object) -> str:
    return os.path.join(cache_folder(), "compiled", digest(_code_stamp(), sys.version, key))


def entry(key: object) -> Result | None:
    """What was saved under `key`, with its stamps."""
    path = _path(key)
    try:
        with open(path, "rb", 0) as file:
            checksum, data = file.read(_CHECKSUM), file.read()
        if checksum != zlib.crc32(data).to_bytes(_CHECKSUM):  # marshal must not see damaged data.
            return None
        stamps, value = marshal.loads(data)
        if not _are_unchanged(stamps):
            return None
        if os.access(path, os.W_OK):
            os.utime(path)  # The least recently used go first.
    except (OSError, EOFError):
        return None
    return value, stamps


def load(key: object) -> Any:
    """What was saved under `key`, or None."""
    found = entry(key)
    return found and found[0]


def save(key: object, value: Any, stamps: Mapping[str, Stamp]) -> None:
    """`value` must be plain data. It is not compressed, since that would take longer than colouring it did."""
    from contextlib import suppress

    path, data = _path(key), marshal.dumps((dict(stamps), value))
    if len(data) > LARGEST_ENTRY:
        return
    draft = f"{path}.{os.urandom(8).hex()}"
    try:
        with suppress(OSError):
            for folder in (cache_folder(), os.path.dirname(path)):
                os.makedirs(folder, mode=0o700, exist_ok=True)
            with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
                file.writelines((zlib.crc32(data).to_bytes(_CHECKSUM), data))
            os.replace(draft, path)
            # Looking at every entry takes 10 ms, so after a small one it is done one time in sixteen.
            if len(data) > MOST_BYTES // 1024 or path.endswith("0"):
                _trim(os.path.dirname(path))
    finally:
        with suppress(OSError):
            os.remove(draft)


def remembered(key: object, compute: Callable[[], T]) -> T:
    """The result of `compute`, which must depend on `key` alone."""
    value: T | None = load(key)
    if value is None:
        value = compute()
        save(key, value, {})
    return value


def _trim(folder: str) -> None:
    """Leaves room for the small entries that come before the next time."""
    entries = sorted(((each.stat(), each.path) for each in os.scandir(folder)), key=lambda pair: -pair[0].st_mtime)
    total = 0
    for count, (status, path) in enumerate(entries):
        total += status.st_size
        if total > MOST_BYTES * 7 // 8 or count >= _MOST_ENTRIES:
            os.remove(path)
