"""Scans just enough of a text for one screen: its colours, and the headers that are pinned above it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial

from hlview.base.settings import Settings
from hlview.project.reading import highlighter_for
from hlview.source.reader import part_of
from hlview.syntax.engine.spans import Spans
from hlview.syntax.languages.language import Language, ScannedLanguage
from hlview.tui.model.lines import Lines, end_of_statement
from hlview.tui.model.text import Findings

# Up to this far down, all above the screen is scanned.
_SCANNED_FROM_THE_TOP = 1 << 16
_PIECE_SIZE = 1 << 11


class EarlyScan:
    """Of the lines `wanted` in `text`. `chunks` are those of the text, and may read more of it."""

    def __init__(self, name: str, settings: Settings, text: Lines, chunks: Iterable[str], wanted: range) -> None:
        self._highlighter = highlighter_for(name, settings, headers=False)
        stop = end_of_statement(text, wanted.stop)
        self._highlighter.shorten = partial(_pieces, stop)
        blocks = self._highlighter.spans(chunks)
        first, kept = 0, dict[int, str]()
        self.is_from_the_top = sum(map(len, text.chunks[: text.chunk_of(wanted.start)])) < _SCANNED_FROM_THE_TOP
        if not self.is_from_the_top:
            from hlview.tui.run_up import at_their_lines, run_up

            next(blocks, None)  # That settles the language.
            language = self._highlighter.language
            first, kept = run_up(text, wanted.start, language.has_directives)
            lines = at_their_lines(kept, first) + text.between(first, stop) + "\n"
            blocks = highlighter_for(name, settings.but(language=language.name), headers=False).spans([lines])
        self._blocks = _taken(blocks, wanted.stop)
        self.rest = blocks
        painted = Lines("".join(block.painted() for block in self._blocks))
        self.kinds = dict(enumerate(painted.between(first, stop).split("\n"), first))
        self.kinds |= {index: painted[index] for index in kept}

    def findings(self, with_facts: bool) -> Findings:
        language = self._highlighter.language
        findings = Findings("", language.name, language.title)
        findings.notes = [note for block in self._blocks for note in getattr(block, "notes", ())]
        if with_facts and not language.is_diff:
            from hlview.structure.facts import facts_of

            findings.facts = facts_of(self._blocks)
        return findings


def _pieces(stop: int, language: Language, chunks: Iterable[str]) -> Iterator[str]:
    """Small ones, so that scanning can stop soon. At the line `stop`, what is being held back is asked for."""
    for chunk in chunks:
        if getattr(chunk, "margins", ()):  # A blame's cannot be cut.
            yield chunk
            continue
        start = 0
        while start < len(chunk):
            end = chunk.find("\n", start + _PIECE_SIZE) + 1 or len(chunk)
            count = chunk.count("\n", start, end)
            if 0 < stop < count:
                end, count = end - len(chunk[start:end].split("\n", stop)[-1]), stop
            yield part_of(chunk, start, end)
            start, stop = end, stop - count
            if not stop and isinstance(language, ScannedLanguage):
                yield ""


def _taken(blocks: Iterator[Spans], lines: int) -> list[Spans]:
    taken = []
    for block in blocks:
        taken.append(block)
        lines -= block.line_count()
        if lines <= 0:
            break
    return taken
