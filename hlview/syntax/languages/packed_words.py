"""A vocabulary that unpacks only the words which begin as those asked for. A screen needs about a tenth of them."""

from __future__ import annotations

import marshal
from collections.abc import Iterator, Mapping
from functools import cache

from hlview.base.cache import PACKAGE, remember

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_FOLDER = PACKAGE + "/syntax/languages/vocabulary"
_START = 3
_ALL = ""
_LARGEST_PACKED = 2500  # In bytes. A few parts, such as that of `cud`, are two thirds of the whole.


class PackedWords(Mapping[str, str]):
    """Each word of the named lists, with its section."""

    def __init__(self, word_lists: tuple[str, ...]) -> None:
        self._word_lists = word_lists
        # By the words' start: a dictionary, its bytes, or no bytes if it is kept apart.
        self._parts: dict[str, Any] = {}

    def _remembered(self, start: str) -> Any:
        sources = ["__init__.py", *(name + ".txt" for name in self._word_lists)]
        made_from = [__file__, *(f"{_FOLDER}/{name}" for name in sources)]
        return remember((self._word_lists, start), lambda: _packed(self._word_lists)[start], made_from)

    def _part(self, start: str) -> dict[str, str] | None:
        self._parts = self._parts or self._remembered(_ALL)
        part = self._parts.get(start)
        if type(part) is bytes:
            part = self._parts[start] = marshal.loads(part) if part else self._remembered(start)
        return part

    def get(self, word: str, default: Any = None) -> Any:
        part: Any = self._parts.get(word[:_START]) if self._parts else b""
        if type(part) is bytes:
            part = self._part(word[:_START])
        return part.get(word, default) if part else default

    def __getitem__(self, word: str) -> str:
        section: str | None = self.get(word)
        if section is None:
            raise KeyError(word)
        return section

    def __iter__(self) -> Iterator[str]:
        return iter(self.unpacked())

    def __len__(self) -> int:
        return len(self.unpacked())

    def unpacked(self) -> dict[str, str]:
        words: dict[str, str] = {}
        self._parts = self._parts or self._remembered(_ALL)
        for start in self._parts:
            words |= self._part(start) or {}
        return words


@cache
def _packed(word_lists: tuple[str, ...]) -> dict[str, dict[str, Any]]:
    """The words of each part, and under `_ALL` the parts' bytes."""
    from hlview.syntax.languages.vocabulary import read_words

    parts: dict[str, dict[str, Any]] = {}
    for word, section in read_words(*word_lists).items():
        parts.setdefault(word[:_START], {})[word] = section
    packed = {start: marshal.dumps(part) for start, part in parts.items()}
    kept_apart = {start: b"" for start, data in packed.items() if len(data) > _LARGEST_PACKED}
    return parts | {_ALL: packed | kept_apart}
