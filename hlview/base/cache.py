"""Remembers the results of slow, pure start-up work from one run to the next.

Compiling patterns, parsing TOML and importing Rich cost more than showing a small file does.
A key holds its input, or when that was written, so an entry cannot go stale,
and losing the file only costs time.
"""

from __future__ import annotations

import atexit
import marshal
import os
import sys
from collections.abc import Callable, Hashable
from functools import cache

from hlview import __version__
from hlview.base.user_folders import cache_folder

TYPE_CHECKING = False  # Importing typing would add a sixth to start-up.
if TYPE_CHECKING:
    from typing import Any, TypeVar

    T = TypeVar("T")

_MOST_ENTRIES = 400
_unsaved: list[Hashable] = []


def remember(key: Hashable, compute: Callable[[], T]) -> T:
    """The result of `compute`, which must depend on `key` alone. Both must be plain data."""
    entries = _entries()
    if key not in entries:
        if len(entries) >= _MOST_ENTRIES:
            entries.clear()
        entries[key] = compute()
        _unsaved.append(key)
    value: T = entries[key]
    return value


def recall(key: Hashable) -> Any:
    """What was remembered for `key`, or None."""
    return _entries().get(key)


def _path() -> str:
    return os.path.join(cache_folder(), f"start-up-{__version__}-{sys.hexversion:x}")


@cache
def _entries() -> dict[Hashable, Any]:
    try:
        with open(_path(), "rb") as file:
            return dict(marshal.loads(file.read()))
    except (OSError, EOFError, ValueError, TypeError):
        return {}


@atexit.register
def save() -> None:
    if not _unsaved:
        return
    _unsaved.clear()
    draft = f"{_path()}.{os.getpid()}"
    try:
        data = marshal.dumps(_entries())
        os.makedirs(cache_folder(), mode=0o700, exist_ok=True)
        with open(draft, "wb") as file:
            file.write(data)
        os.replace(draft, _path())
    except (OSError, ValueError):
        if os.path.exists(draft):
            os.remove(draft)
