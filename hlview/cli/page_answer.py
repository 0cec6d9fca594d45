"""Shows our own coloured output in the pager, which reads it as it would another program's."""

from collections.abc import Iterator

from hlview.base.settings import Settings
from hlview.source.places import Place
from hlview.source.reader import Input
from hlview.tui.launch import run_pager

_PIECE = 1 << 16


class _Coloured(Input):
    def __init__(self, title: str, text: str) -> None:
        super().__init__("-", name=title)
        self._data = text.encode()

    def _reads(self) -> Iterator[bytes]:
        yield from (self._data[start : start + _PIECE] for start in range(0, len(self._data), _PIECE))
        yield b""


def page_answer(title: str, text: str, settings: Settings, language: str = "text") -> int:
    plain = settings.but(language=language, kernels=(), only=(), style=frozenset())
    return run_pager([Place(title)], [_Coloured(title, text)], plain)
