"""A vocabulary that unpacks only the words which begin as those asked for. A screen needs about a tenth of them."""

from __future__ import annotations

import marshal
from collections.abc import Iterator, Mapping

from hlview.base.cache import PACKAGE, remember

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_FOLDER = PACKAGE + "/syntax/languages/vocabulary"
_START = 3


class PackedWords(Mapping[str, str]):
    """Each word of the named lists, with its section."""

    def __init__(self, word_lists: tuple[str, ...]) -> None:
        self._word_lists = word_lists
        self._parts: dict[str, Any] = {}  # By the words' start: a dictionary, or its bytes.

    def _load(self) -> dict[str, Any]:
        sources = ["__init__.py", *(name + ".txt" for name in self._word_lists)]
        made_from = [__file__, *(f"{_FOLDER}/{name}" for name in sources)]
        self._parts = remember(self._word_lists, lambda: _packed(self._word_lists), made_from)
        return self._parts

    def get(self, word: str, default: Any = None) -> Any:
        part = (self._parts or self._load()).get(word[:_START])
        if type(part) is bytes:
            part = self._parts[word[:_START]] = marshal.loads(part)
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
        for part in (self._parts or self._load()).values():
            words |= marshal.loads(part) if type(part) is bytes else part
        return words


def _packed(word_lists: tuple[str, ...]) -> dict[str, bytes]:
    from hlview.syntax.languages.vocabulary import read_words

    parts: dict[str, dict[str, str]] = {}
    for word, section in read_words(*word_lists).items():
        parts.setdefault(word[:_START], {})[word] = section
    return {start: marshal.dumps(part) for start, part in parts.items()}
