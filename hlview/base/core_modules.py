"""Finds names such as `Iterator`, `partial` and `mul` in the built-in modules that define them.

Their public modules only pass them on, and importing those would take 3 ms, a fifth of what hlview adds to Python's own
start. So the command's `from ... import` looks here first. A test holds that each name means the same either way.
"""

import _functools  # type: ignore[import-not-found,unused-ignore]
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# These are private, and the same in these releases.
CORES = {
    "collections.abc": "_collections_abc", "collections": "_collections", "operator": "_operator", "bisect": "_bisect",
    "functools": __name__, "__future__": __name__,
} if sys.version_info < (3, 15) else {}  # fmt: skip


def lru_cache(maxsize: int | None = 128) -> "Callable[[Any], Any]":
    """What `functools.lru_cache(maxsize)` makes, less the statistics."""

    def decorate(function: "Any") -> "Any":
        wrapper = _functools._lru_cache_wrapper(function, maxsize, False, None)  # type: ignore[attr-defined,unused-ignore]
        wrapper.__module__, wrapper.__qualname__ = function.__module__, function.__qualname__
        return wrapper

    return lru_cache(128)(maxsize) if callable(maxsize) else decorate


cache, partial = lru_cache(None), _functools.partial
annotations = None  # The compiler has obeyed it.
