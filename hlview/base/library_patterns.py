"""Takes the patterns that libraries compile as they load from the start-up cache. Textual's take 13 ms."""

from __future__ import annotations

import re
from _thread import get_ident
from collections.abc import Iterator
from contextlib import contextmanager

from hlview.base.cache import shelf
from hlview.base.patterns import CAN_STORE, stored

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


@contextmanager
def stored_patterns() -> Iterator[None]:
    """Only for this thread, and only meanwhile: any other pattern may hold what the user typed or viewed."""
    usual, threads = re.compile, [get_ident()] * CAN_STORE

    def compile(pattern: Any, flags: int = 0) -> Any:
        if get_ident() not in threads or not isinstance(pattern, str):
            return usual(pattern, flags)
        return stored(pattern, int(flags), shelf("libraries"))

    re.compile = compile
    try:
        yield
    finally:
        re.compile = usual
        threads.clear()
