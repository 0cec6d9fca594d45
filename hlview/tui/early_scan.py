"""Scans just enough of a text for one screen: its colours, and the headers that are pinned above it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from hlview.base.settings import Settings
from hlview.project.reading import highlighter_for
from hlview.source.reader import part_of
from hlview.syntax.engine.spans import Spans
from hlview.syntax.languages.detection import head_size, language_by_name
from hlview.syntax.languages.language import ScannedLanguage
from hlview.tui.model.lines import Lines, end_of_statement
from hlview.tui.model.text import Findings

# Up to this far down, all above the screen is scanned.
_SCANNED_FROM_THE_TOP = 1 << 16
_PIECE_SIZE = 1 << 11


class EarlyScan:
    """Of the lines `wanted` in `text`. `chunks` are those of the text, and may read more of it."""

    def __init__(self, name: str, settings: Settings, text: Lines, chunks: Iterable[str], wanted: range) -> None:
        self._name, self._settings = name, settings
        self._highlighter = highlighter_for(name, settings, headers=False)
        stop = end_of_statement(text, wanted.stop)
        blocks = self._highlighter.spans(self._pieces(chunks, stop))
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

    def _pieces(self, chunks: Iterable[str], stop: int) -> Iterator[str]:
        """Small ones, so that scanning can stop soon. At the line `stop`, what is being held back is asked for."""
        settings, size = self._settings, 0
        for_language = 0 if settings.language else head_size(language_by_name(self._name, settings.languages))
        for chunk in chunks:
            if getattr(chunk, "margins", ()):  # A blame's are noted as one.
                yield chunk
                continue
            start = 0
            while start < len(chunk):
                end = chunk.find("\n", start + _PIECE_SIZE) + 1 or len(chunk)
                count = chunk.count("\n", start, end)
                if 0 < stop < count:
                    end, count = end - len(chunk[start:end].split("\n", stop)[-1]), stop
                yield part_of(chunk, start, end)
                start, stop, size = end, stop - count, size + end - start
                if not stop and size >= for_language and isinstance(self._highlighter.language, ScannedLanguage):
                    yield ""


def _taken(blocks: Iterator[Spans], lines: int) -> list[Spans]:
    taken = []
    for block in blocks:
        taken.append(block)
        lines -= block.line_count()
        if lines <= 0:
            break
    return taken
