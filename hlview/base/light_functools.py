"""What the command takes from `functools` and `__future__`, without their cost. See `CORES` in `stored_code`."""

import _functools  # type: ignore[import-not-found,unused-ignore]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def lru_cache(maxsize: int | None = 128) -> "Callable[[Any], Any]":
    """What `functools.lru_cache(maxsize)` makes, less the statistics."""

    def decorate(function: "Any") -> "Any":
        wrapper = _functools._lru_cache_wrapper(function, maxsize, False, None)  # type: ignore[attr-defined,unused-ignore]
        wrapper.__module__, wrapper.__qualname__ = function.__module__, function.__qualname__
        return wrapper

    return lru_cache(128)(maxsize) if callable(maxsize) else decorate


cache, partial = lru_cache(None), _functools.partial
annotations = None  # The compiler has obeyed it.
