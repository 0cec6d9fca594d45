"""Keeps the middle of a very long line from the scanner, since colouring takes memory in proportion."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from hlview.syntax.c import lexer
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import Spans

LONGEST_COLOURED_LINE = 1 << 18
# Stands for each stretch that is left out. No decoded text holds a lone surrogate.
_OMITTED = "\udffe"
_KEEP_THEIR_KIND = (k.COMMENT, k.DOC_COMMENT, k.STRING, k.INACTIVE)


class LongLines:
    """A block scanner has one of its own, since it knows how a line starts: inside a comment, say."""

    def __init__(self, split: Callable[[str], tuple[list[str], list[str]]] = lexer.split) -> None:
        self._split = split
        self._omitted: list[str] = []

    def abridged(self, lines: str, before: str | None = None) -> str:
        """`before` leads up to `lines` from outside any word. Without it, each line is taken to start outside one."""
        if len(lines) <= LONGEST_COLOURED_LINE:
            return lines
        from hlview.syntax.engine.abridging import stretches_to_omit

        pieces = lines.split("\n")
        for index, line in enumerate(pieces):
            if len(line) > LONGEST_COLOURED_LINE:
                lead = "" if before is None else before + "".join(each + "\n" for each in pieces[:index])
                text, kept, done = lead + line, [], len(lead)
                for start, end in stretches_to_omit(text, len(lead), self._split):
                    kept.append(text[done:start])
                    self._omitted.append(text[start:end])
                    done = end
                pieces[index] = _OMITTED.join((*kept, text[done:]))
        return "\n".join(pieces)

    def set_aside(self, chunks: Iterable[str]) -> Iterator[str]:
        return map(self.abridged, chunks)

    def put_back(self, blocks: Iterable[Spans]) -> Iterator[Spans]:
        for block in blocks:
            yield self._restored(block) if self._omitted else block

    def _restored(self, block: Spans) -> Spans:
        offsets = [0]
        for piece in block.text().split(_OMITTED)[:-1][: len(self._omitted)]:
            offsets += offsets[-1] + len(piece), offsets[-1] + len(piece) + 1
        if len(offsets) == 1:
            return block
        pieces = list(block.cut_at_offsets(offsets[1:]))
        pieces[1::2] = [
            Spans.of_kind(mark.kinds if mark.kinds in _KEEP_THEIR_KIND else k.TEXT, self._omitted.pop(0))
            for mark in pieces[1::2]
        ]
        return Spans.join(pieces)
