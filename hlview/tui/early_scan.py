"""Scans just enough of a text for one screen: its colours, and the headers that are pinned above it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from hlview.base.patterns import pattern
from hlview.base.settings import Settings
from hlview.project.reading import highlighter_for
from hlview.source.reader import part_of
from hlview.syntax.engine.spans import Spans
from hlview.syntax.languages.detection import head_size, language_by_name
from hlview.syntax.languages.language import ScannedLanguage
from hlview.tui.model.lines import Lines
from hlview.tui.model.text import Findings

# Up to this far down, all above the screen is scanned. Beyond, scanning starts where the last function above it ended.
_SCANNED_FROM_THE_TOP = 1 << 16
_LINES_OF_RUN_UP, _LINES_OF_RUN_OUT, _LINES_OF_HEADER = 2000, 100, 200
_LONGEST_FUNCTION = 50_000
_PIECE_SIZE = 1 << 11
_CONDITIONAL = r"\# [ \t]*+ (?: (if) | el | (endif) )"


class EarlyScan:
    """Of the lines `wanted` in `text`. `chunks` are those of the text, and may read more of it."""

    def __init__(self, name: str, settings: Settings, text: Lines, chunks: Iterable[str], wanted: range) -> None:
        self._name, self._settings = name, settings
        self._highlighter = highlighter_for(name, settings, headers=False)
        stop = _end_of_statement(text, wanted.stop)
        blocks = self._highlighter.spans(self._pieces(chunks, stop))
        first, kept = 0, dict[int, str]()
        self.is_from_the_top = sum(map(len, text.chunks[: text.chunk_of(wanted.start)])) < _SCANNED_FROM_THE_TOP
        if not self.is_from_the_top:
            next(blocks, None)  # That settles the language.
            language = self._highlighter.language
            first = _top_level_above(text, wanted.start)
            if wanted.start - first > _LINES_OF_RUN_UP:
                function_start, first = first, _end_of_statement(text, wanted.start - _LINES_OF_RUN_UP)
                kept = _frame_of_function(text, function_start, first)
            kept |= _open_conditionals(text, first) if language.has_directives else {}
            lines = _at_their_lines(kept, first) + text.between(first, stop) + "\n"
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


def _end_of_statement(text: Lines, stop: int) -> int:
    """That index, or a later one, before which the colours depend on nothing that follows."""
    later = range(min(stop, len(text)), min(stop + _LINES_OF_RUN_OUT, len(text)))
    for index in later:
        line = text[index - 1]
        if line.endswith((";", "}")) or (line.startswith(("#define", "#include")) and not line.endswith("\\")):
            return index
    return later.stop


def _top_level_above(text: Lines, index: int) -> int:
    """A line outside every function, going by the indent; or failing that, one that starts a statement."""
    for reach in _LINES_OF_RUN_UP, _LONGEST_FUNCTION:
        first = max(0, index - reach)
        above = text.between(first, index)
        if (start := max(above.rfind("\n}\n\n"), above.rfind("\n};\n"), above.rfind("\n\ndef "))) >= 0:
            return first + above.count("\n", 0, start) + 2
    return first and _end_of_statement(text, index - _LINES_OF_RUN_UP)


def _frame_of_function(text: Lines, first: int, stop: int) -> dict[int, str]:
    """Of a function too long to scan: its first lines, and those that open or close a block, each by its index."""
    header_end = _end_of_statement(text, first + _LINES_OF_HEADER)
    lines = enumerate(text.between(first, stop).split("\n"), first)
    return {
        index: line
        for index, line in lines
        if (index < header_end or line.count("{") != line.count("}")) and not line.lstrip().startswith("#")
    }


def _open_conditionals(text: Lines, stop: int) -> dict[int, str]:
    """The `#if` lines that are still open at that index, and their `#else` lines, each by its index."""
    groups: list[list[tuple[int, int, str]]] = []
    last = text.chunk_of(stop)
    for start, chunk in zip(text.starts, [*text.chunks[:last], text.between(text.starts[last], stop)], strict=False):
        for found in pattern(_CONDITIONAL).finditer(chunk):
            line_start = chunk.rfind("\n", 0, found.start()) + 1
            if chunk[line_start : found.start()].strip() or not (found[1] or groups):
                continue
            if found[2]:
                groups.pop()
                continue
            groups += [[]] if found[1] else []
            groups[-1].append((start, line_start, chunk))
    kept = {}
    for start, offset, chunk in (each for group in groups for each in group):
        index = start + chunk.count("\n", 0, offset)
        kept[index] = text[index]
        while kept[index].endswith("\\") and index + 1 < stop:
            index += 1
            kept[index] = text[index]
    return kept


def _at_their_lines(lines: dict[int, str], count: int) -> str:
    """A text of `count` lines, which are empty but for these."""
    pieces: list[str] = []
    done = 0
    for index, line in sorted(lines.items()):
        pieces += "\n" * (index - done), line
        done = index
    return "".join(pieces) + "\n" * (count - done)


def _taken(blocks: Iterator[Spans], lines: int) -> list[Spans]:
    taken = []
    for block in blocks:
        taken.append(block)
        lines -= block.line_count()
        if lines <= 0:
            break
    return taken
