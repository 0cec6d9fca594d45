"""Prints a long diff on every core: it is cut between files, and workers colour and lay out whole pieces."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from hlview.base.forks import usable_cores
from hlview.base.output import complain, write, write_bytes
from hlview.base.settings import Settings
from hlview.config.files import settings_for
from hlview.errors import InputError
from hlview.project.reading import highlighter_for
from hlview.source.reader import Input
from hlview.structure.excerpts import Excerpt, LinePicker

Render = Callable[[Iterable[Excerpt]], Iterator[str]]

_NEXT_FILE = "\ndiff --git "
_SHORTEST_PIECE, _LONGEST_PIECE = 1 << 15, 1 << 21
_MOST_AHEAD = 48


def _can_be_cut(settings: Settings) -> bool:
    """A worker knows neither how many lines came before its piece, nor what was printed for them."""
    picks_lines = settings.ranges or settings.highlighted or settings.kernels or settings.only or settings.hide_inactive
    return settings.format == "ansi" and not picks_lines and not settings.shows("header") and usable_cores() > 1


def print_long_diff(source: Input, settings: Settings, render: Render) -> bool:
    """Any other input is printed as usual, and so are a diff's start and whatever is slow to come.

    Returns False, having read nothing, where the settings or the machine rule pieces out.
    """
    settings = settings_for(source.name, settings)
    if not _can_be_cut(settings):
        return False
    first = highlighter = highlighter_for(source.name, settings, report=complain)
    text = _Cutter(source.chunks())
    while not text.has_ended:
        stretch = text.stretch(may_end=lambda: first.language.is_diff)
        for output in render(LinePicker(settings).excerpts(highlighter.spans(stretch))):
            write(output)
        if not text.has_ended:
            settings = settings.but(language=first.language.name)
            highlighter = highlighter_for(source.name, settings)
            _print_pieces(text.pieces(), source.name, settings, render)
    return True


def _print_pieces(pieces: Iterator[list[str]], name: str, settings: Settings, render: Render) -> None:
    from hlview.project.parallel import from_workers

    reader = cache(lambda: _PieceReader(name, settings))  # Each worker makes its own.

    def printed(piece: list[str]) -> bytes:
        return b"".join(map(str.encode, render(reader().excerpts(piece))))

    for output in from_workers(printed, pieces, _MOST_AHEAD):
        write_bytes(output)


class _PieceReader:
    """Takes its pieces for one diff, and so keeps its git and its scanners from one to the next."""

    def __init__(self, name: str, settings: Settings) -> None:
        self._chunks: deque[str] = deque()
        blocks = highlighter_for(name, settings).spans(iter(self._chunks.popleft, None))
        self._excerpts = LinePicker(settings).excerpts(blocks)

    def excerpts(self, piece: list[str]) -> Iterator[Excerpt]:
        self._chunks += *piece, ""
        lines = sum(chunk.count("\n") for chunk in piece)
        while lines:
            excerpt = next(self._excerpts)
            lines -= excerpt.spans.line_count()
            yield excerpt


class _Cutter:
    """Hands an input's chunks out in runs that end before a file's header."""

    def __init__(self, chunks: Iterator[str]) -> None:
        self.has_ended = False
        self._chunks = chunks
        self._put_back: deque[str] = deque()
        self._error: InputError | None = None

    def stretch(self, may_end: Callable[[], bool]) -> Iterator[str]:
        """One run, as it comes."""
        yield from self._run(may_end)
        if self._error and not self._put_back:
            raise self._error

    def pieces(self) -> Iterator[list[str]]:
        """Whole runs, up to one that stalls, fails or is too long to hold."""
        while not self.has_ended:
            piece, size = [], 0
            for chunk in self._run(lambda: True):
                piece.append(chunk)
                size += len(chunk)
                if not chunk.endswith("\n") or size > _LONGEST_PIECE:
                    break
            else:
                if not self._error:
                    yield piece
                    continue
            self._put_back.extendleft(reversed(piece))
            self.has_ended = False
            return

    def _run(self, may_end: Callable[[], bool]) -> Iterator[str]:
        size = 0
        while (chunk := self._next()) is not None:
            end = chunk.find(_NEXT_FILE, max(0, _SHORTEST_PIECE - size)) + 1 if may_end() else 0
            if end:
                self._put_back.appendleft(_part(chunk, end, len(chunk)))
                yield _part(chunk, 0, end)
                return
            size += len(chunk)
            yield chunk
        self.has_ended = True

    def _next(self) -> str | None:
        try:
            return self._put_back.popleft() if self._put_back else next(self._chunks, None)
        except InputError as error:  # It must wait until what came before it has been printed.
            self._error = error
            return None


def _part(chunk: str, start: int, end: int) -> str:
    """A slice would lose git's colours."""
    part: Callable[[int, int], str] | None = getattr(chunk, "part", None)
    return part(start, end) if part else chunk[start:end]
