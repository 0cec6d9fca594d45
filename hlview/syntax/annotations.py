"""Lays an input's own colours over the scanned blocks, and notes a blame's margins."""

from __future__ import annotations

from collections import deque

from hlview.base.patterns import pattern
from hlview.source.input_styles import UNSTYLED
from hlview.source.tool_output import Annotated
from hlview.syntax.engine.dimmed import keeping_dead
from hlview.syntax.engine.spans import Spans
from hlview.syntax.notes import Blamed, Note, Noted

_STYLED_RUN = r"([^\0]) \1*+"


def overlaid(spans: Spans, styles: str) -> Spans:
    """`styles` has a letter for each character. Where that is a style's, it takes the place of the kind."""
    runs = list(pattern(_STYLED_RUN).finditer(styles))
    if not runs:
        return spans
    pieces = list(spans.cut_at_offsets(edge for run in runs for edge in run.span()))
    pieces[1::2] = [Spans.of_kind(run[1], piece.text()) for run, piece in zip(runs, pieces[1::2], strict=True)]
    return Spans.join(pieces)


def styles_by_line(chunk: str) -> list[str]:
    """One entry for each line that `split` gives, with a letter for each of its characters or else empty."""
    if not isinstance(chunk, Annotated) or not chunk.styles:
        return [""] * (chunk.count("\n") + 1)
    styles, end = chunk.styles, -1
    return [styles[end + 1 : (end := end + 1 + length)] for length in map(len, chunk.split("\n"))]


class Annotations:
    """Keeps what chunks bring until their lines come out of the scanner, in blocks that are cut elsewhere."""

    def __init__(self, shows_styles: bool) -> None:
        self._shows_styles = shows_styles
        self._unsplit: list[Annotated] = []  # A diff never asks for these.
        self._styles: deque[tuple[int, str]] = deque()
        self._blamed: list[Blamed] = []
        self._unsent: list[Note] = []

    def add(self, chunk: str) -> None:
        if not isinstance(chunk, Annotated):
            return
        if chunk.styles and self._shows_styles:
            self._unsplit.append(chunk)
        if chunk.margins:
            self._blamed.append(Blamed(chunk.first_index, chunk.margins))
            self._unsent.append(self._blamed[-1])

    def laid_over(self, block: Spans, first_index: int) -> Spans:
        while self._unsplit:
            chunk = self._unsplit.pop(0)
            numbered = enumerate(styles_by_line(chunk), chunk.first_index)
            self._styles += [(index, styles) for index, styles in numbered if styles.strip(UNSTYLED)]
        if self._styles and self._styles[0][0] <= first_index + block.line_count():
            lines = [UNSTYLED * len(line) for line in block.text().split("\n")]
            end = first_index + len(lines) - (not lines[-1])
            while self._styles and self._styles[0][0] < end:
                index, styles = self._styles.popleft()
                lines[index - first_index] = styles
            block = keeping_dead(block, overlaid(block, UNSTYLED.join(lines)))
        if self._blamed:
            while self._blamed[1:] and self._blamed[1].index <= first_index:
                del self._blamed[0]
            block, self._unsent = Noted(block, list(self._blamed), self._unsent), []
        return block
