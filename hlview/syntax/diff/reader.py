"""Unified diffs and git's logs: cuts them into batches of whole hunks, and those into headers and hunks."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from hlview.base.settings import Settings
from hlview.errors import InputError
from hlview.source.tool_output import Annotated
from hlview.syntax.annotations import styles_by_line
from hlview.syntax.diff.batch import Batch
from hlview.syntax.diff.colouring import Colouring
from hlview.syntax.diff.git_colours import GitColours
from hlview.syntax.diff.headers import HUNK_HEADER, Graph, Headers
from hlview.syntax.diff.hunks import OpenHunk, first_characters
from hlview.syntax.diff.line_codes import RETURN, coded
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import Spans

# Batches are small for about a screen, which is wanted at once, and then grow until their fixed cost no longer counts.
_SMALL_BATCH, _SCREEN, _FULL_BATCH = 20, 80, 700
_LONGEST_UNCUT, _LONGEST_CHANGE = 150, 8000


def diff_spans(
    chunks: Iterable[str],
    path: str,
    settings: Settings,
    dim: Callable[[Iterable[Spans]], Iterator[Spans]],
    shows_styles: bool,
) -> Iterator[Spans]:
    """`path` is the diff's own, if it has one. With `shows_styles`, colours that say more than ours are kept."""
    colouring = Colouring(path, settings, dim)
    reader = _Reader(colouring, shows_styles)
    try:
        for chunk in chunks:
            yield from reader.read(chunk) if chunk else reader.flush()
        yield from reader.flush()
    except InputError:  # What came before the fault is still shown.
        yield from reader.flush()
        raise
    finally:
        colouring.close()


class _Reader:
    def __init__(self, colouring: Colouring, shows_styles: bool) -> None:
        self._colouring = colouring
        self._shows_styles = shows_styles
        self._colours = GitColours()
        self._headers = Headers()
        self._graph: Graph | None = None
        self._hunk: OpenHunk | None = None
        self._is_word_diff = False
        self._index = 0
        self._ending = "\n"
        # The lines that wait, with their styles and graphs if any has one.
        self._lines: list[str] = []
        self._styles: list[str] = []
        self._graphs: list[str] = []

    def read(self, chunk: str) -> Iterator[Spans]:
        self._ending = "\n" * chunk.endswith("\n")
        lines = chunk.replace("\r", RETURN).removesuffix("\n").split("\n")
        if isinstance(chunk, Annotated):
            self._colours.learn(chunk.legend)
            self._colouring.originals = chunk.originals or self._colouring.originals
        if self._styles or (isinstance(chunk, Annotated) and chunk.styles):
            self._styles += [""] * (len(self._lines) - len(self._styles)) + styles_by_line(chunk)[: len(lines)]
        if not self._index and not self._lines and chunk.startswith("* "):
            self._graph = Graph()
        if self._graph:
            graphs, lines = self._graph.split(lines)
            self._graphs += graphs
        self._lines += lines
        while count := self._ready():
            yield self._batch(count, "\n").spans(self._colouring, self._shows_styles)

    def flush(self) -> Iterator[Spans]:
        if self._lines:
            yield self._batch(len(self._lines), self._ending).spans(self._colouring, self._shows_styles)

    def _ready(self) -> int:
        """How many lines make the next batch, if enough have come.

        Only a long hunk is cut, and if possible not between removed lines and those that replace them.
        """
        size = _SMALL_BATCH if self._index < _SCREEN else min(_FULL_BATCH, 2 * self._index)
        lines, is_in_change = self._lines, True
        for index in range(size, min(len(lines), _LONGEST_CHANGE)):
            if lines[index].startswith(("@@ -", "diff ", "commit ")):
                return index
            if index == size + _LONGEST_UNCUT:
                is_in_change = any(line.startswith("-") and not line.startswith("--- ") for line in lines[:index])
            if index >= size + _LONGEST_UNCUT and (not is_in_change or lines[index].startswith(" ")):
                return index
        return _LONGEST_CHANGE if len(lines) > _LONGEST_CHANGE else 0

    def _batch(self, count: int, ending: str) -> Batch:
        batch = Batch(self._lines[:count], self._styles[:count], self._graphs[:count], self._colours, ending)
        lines, firsts = batch.lines, first_characters(batch.lines)
        index = 0
        while index < count:
            if self._hunk:
                part = self._hunk.take(lines, firsts, batch.styles, index, self._colours)
                self._is_word_diff = self._hunk.is_word_diff
                if part.hunk.signs:
                    part.hunk.index = self._index + index
                    part.hunk.graph_width = len(self._graphs[index]) if self._graphs else 0
                    self._headers.notes.append(part.hunk)
                    batch.add_part(part)
                index = part.end
                self._hunk = self._hunk if index == count else None
                continue
            line = lines[index]
            if firsts[index] == "@" and (header := HUNK_HEADER.match(line)):
                self._hunk = OpenHunk(header, self._headers.file_for_hunk(self._index + index), self._is_word_diff)
                batch.add_header(coded(k.HUNK_HEADER, header[0]) + coded(k.COMMENT, line[header.end() :]))
            else:
                batch.add_header(self._headers.read(line, self._index + index))
            index += 1
        del self._lines[:count], self._styles[:count], self._graphs[:count]
        self._index += count
        batch.notes, self._headers.notes = self._headers.notes, []
        return batch
