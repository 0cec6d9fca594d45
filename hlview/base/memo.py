"""A dictionary that computes what it lacks, so that `map` can look a whole block up without a Python step."""

from __future__ import annotations

from collections.abc import Callable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    T = TypeVar("T")

_COST_OF_AN_ENTRY = 32


class Memo(dict[str, "T"]):
    """Forgets everything once its keys outgrow `size` characters, which keeps memory flat on endless input."""

    __slots__ = ("_compute", "_room", "_size")

    def __init__(self, compute: Callable[[str], T], size: int = 1 << 19) -> None:
        self._compute = compute
        self._room = self._size = size

    def __missing__(self, key: str) -> T:
        self._room -= len(key) + _COST_OF_AN_ENTRY
        if self._room < 0:
            self.clear()
            self._room = self._size
        value = self[key] = self._compute(key)
        return value
