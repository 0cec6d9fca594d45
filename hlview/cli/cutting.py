"""Hands an input's chunks out in runs that end at its seams."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator

from hlview.errors import InputError
from hlview.source.reader import part_of
from hlview.syntax.engine.seams import Seams

Seam = tuple[int, str]  # The number of the line after it, and its lead.

_SHORTEST_PIECE, _LONGEST_PIECE = 1 << 15, 1 << 21


class Cutter:
    """`seams_if_known` gives None until the language is settled. The next run starts at `seam`."""

    def __init__(self, chunks: Iterator[str], seams_if_known: Callable[[], Seams | None]) -> None:
        self.has_ended = False
        self.seam: Seam = 1, ""
        self._items = _with_seams(chunks, seams_if_known)
        self._put_back: deque[str] = deque()
        self._error: InputError | None = None

    def stretch(self) -> Iterator[str]:
        """One run, as it comes."""
        yield from self._run()
        if self._error:
            raise self._error

    def pieces(self) -> Iterator[tuple[Seam, list[str]]]:
        """Whole runs, up to one that stalls, fails or is too long to hold."""
        while not self.has_ended:
            start, piece, size = self.seam, [], 0
            for chunk in self._run():
                piece.append(chunk)
                size += len(chunk)
                if not chunk.endswith("\n") or size > _LONGEST_PIECE:
                    break
            else:
                if not self._error:
                    if piece:
                        yield start, piece
                    continue
            self._put_back += piece
            self.has_ended = False
            return

    def _run(self) -> Iterator[str]:
        while self._put_back:
            yield self._put_back.popleft()
        try:
            for item in self._items:
                if not isinstance(item, str):
                    self.seam = item
                    return
                yield item
        except InputError as error:  # It must wait until what came before it has been printed.
            self._error = error
        self.has_ended = True


def _with_seams(chunks: Iterator[str], seams_if_known: Callable[[], Seams | None]) -> Iterator[str | Seam]:
    seams, unseen = None, []
    number, size = 1, 0
    for chunk in chunks:
        unseen += [chunk] if chunk else []
        size += len(chunk)
        end = 0
        if seams := seams or (seams_if_known() if size >= _SHORTEST_PIECE else None):
            while unseen:
                end = seams.last_in(unseen.pop(0))
        if chunk and end and size - len(chunk) + end >= _SHORTEST_PIECE:
            assert seams is not None
            yield part_of(chunk, 0, end)
            yield number + chunk.count("\n", 0, end), seams.lead
            size = len(chunk) - end
            if size:
                yield part_of(chunk, end, len(chunk))
        else:
            yield chunk
        number += chunk.count("\n")
