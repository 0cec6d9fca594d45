"""The buffers of the files that have been opened. Only the latest few keep their text."""

import os
from collections.abc import Callable, Container, Iterator, Mapping

from hlview.base.settings import Settings
from hlview.source.reader import Input
from hlview.syntax.languages.registry import language_if_named
from hlview.tui.model.buffer import Buffer
from hlview.tui.model.document import Document

_MOST_LOADED_FILES = 3


class Buffers:
    """`inputs` are those that the command line named."""

    def __init__(self, inputs: Mapping[str, Input], notify: Callable[[], None]) -> None:
        self.inputs = inputs
        self._notify = notify
        self._by_file: dict[str, Buffer] = {}
        self._named = {_key(path): path for path in inputs}

    def __iter__(self) -> Iterator[Buffer]:
        """Those that have their text."""
        return (buffer for buffer in list(self._by_file.values()) if not buffer.is_released)

    def knows(self, path: str) -> bool:
        return _key(path) in self._by_file or _key(path) in self._named

    def get(self, path: str, settings: Settings, in_use: Container[Buffer]) -> Buffer:
        """A file has one buffer, however its path is spelt."""
        key = _key(path)
        path = self._named.get(key, path)
        buffer = self._by_file.pop(key, None)
        if buffer is None or buffer.is_released:
            language = language_if_named(settings.language)
            source = self.inputs.get(path) or Input(
                buffer.path if buffer else path or os.devnull, settings.encoding, None, language
            )
            document = Document(source, settings, self._notify)
            if buffer:
                buffer.replace_document(document)
            else:
                buffer = Buffer(path, document)
                buffer.has_signs = settings.shows("changes") and document.is_file
        self._by_file[key] = buffer
        for other in list(self)[:-_MOST_LOADED_FILES]:
            if other.document.is_file and not other.is_kept and other not in in_use:
                other.release()
        return buffer


def _key(path: str) -> str:
    return path if path in ("", "-") else os.path.abspath(path)
