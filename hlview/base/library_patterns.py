"""Takes the patterns that libraries compile as they are imported from the start-up cache. Textual's take 13 ms."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from threading import get_ident
from typing import Any

from hlview.base.cache import PACKAGE, remember
from hlview.base.patterns import CAN_STORE, loaded, program_of

_MAKERS = [f"{PACKAGE}/base/patterns.py"]


@contextmanager
def stored_patterns() -> Iterator[None]:
    """Only for this thread, and only meanwhile: any other pattern may hold what the user typed or viewed."""
    usual, threads = re.compile, [get_ident()] * CAN_STORE

    def compile(pattern: Any, flags: int = 0) -> Any:
        if get_ident() not in threads or not isinstance(pattern, str):
            return usual(pattern, flags)
        key = "re", pattern, int(flags)
        return loaded(pattern, remember(key, lambda: program_of(pattern, int(flags)), made_from=_MAKERS))

    re.compile = compile
    try:
        yield
    finally:
        re.compile = usual
        threads.clear()
