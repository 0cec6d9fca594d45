"""Prints a long input on every core: it is cut at its seams, and workers colour and lay out whole pieces."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain

from hlview.base.output import complain, write, write_bytes
from hlview.base.settings import Settings
from hlview.cli.cutting import Cutter, Seam
from hlview.config.files import settings_for
from hlview.project.reading import has_flags, highlighter_for
from hlview.source.reader import Input
from hlview.structure.excerpts import Excerpt, numbered
from hlview.syntax.engine.seams import Seams
from hlview.syntax.engine.spans import after_line
from hlview.syntax.languages.language import Language, ScannedLanguage

Render = Callable[[Iterable[Excerpt]], Iterator[str]]

_MOST_AHEAD = 48


def print_in_pieces(source: Input, settings: Settings, render: Render) -> None:
    """The start is printed as usual, and so is whatever is slow to come or has no seams."""
    settings = settings_for(source.name, settings)
    first = highlighter_for(source.name, settings, report=complain)
    text = Cutter(source.chunks(), lambda: _seams_of(first.language, settings) if first.is_settled else None)
    for output in render(numbered(first.spans(text.stretch()))):
        write(output)
    settings = settings.but(language=first.language.name)
    diff_reader = cache(lambda: _DiffReader(source.name, settings))  # Each worker makes its own.

    def excerpts(seam: Seam, chunks: Iterable[str]) -> Iterator[Excerpt]:
        number, lead = seam
        blocks = highlighter_for(source.name, settings).spans(chain([lead] if lead else [], chunks))
        return numbered(after_line(lead.count("\n"), blocks), number)

    def printed(piece: tuple[Seam, list[str]]) -> bytes:
        lines = diff_reader().excerpts(piece[1]) if first.language.is_diff else excerpts(*piece)
        return b"".join(map(str.encode, render(lines)))

    while not text.has_ended:
        from hlview.project.parallel import from_workers

        for data in from_workers(printed, text.pieces(), _MOST_AHEAD):
            write_bytes(data)
        if not text.has_ended:
            for output in render(excerpts(text.seam, text.stretch())):
                write(output)


def _seams_of(language: Language, settings: Settings) -> Seams:
    if language.is_diff and settings.format == "ansi" and not settings.highlighted:  # Its workers count no lines.
        return _BetweenFiles()
    if isinstance(language, ScannedLanguage) and not has_flags(settings):  # With flags, every macro counts.
        return language.scanner(settings.words).seams()
    return Seams()


class _BetweenFiles(Seams):
    def last_in(self, chunk: str) -> int:
        return chunk.rfind("\ndiff --git ") + 1


class _DiffReader:
    """Takes its pieces for one diff, and so keeps its git and its scanners from one to the next."""

    def __init__(self, name: str, settings: Settings) -> None:
        self._chunks: deque[str] = deque()
        self._excerpts = numbered(highlighter_for(name, settings).spans(iter(self._chunks.popleft, None)))

    def excerpts(self, piece: list[str]) -> Iterator[Excerpt]:
        self._chunks += *piece, ""
        lines = sum(chunk.count("\n") for chunk in piece)
        while lines:
            excerpt = next(self._excerpts)
            lines -= excerpt.spans.line_count()
            yield excerpt
