"""The outline of a diff: what its changes touch, at the lines of the changed files."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from hlview.base.settings import Settings
from hlview.project.reading import highlighter_for
from hlview.project.source_files import may_be_source
from hlview.project.versions import Quote, Versions, quote_of
from hlview.structure.outline import outline_of
from hlview.structure.symbols import Symbol
from hlview.syntax.engine.spans import Spans
from hlview.syntax.notes import ADDED, NO_FILE, REMOVED, File, Hunk, Noted


def outline_of_diff(blocks: Iterable[Spans], diff_path: str, settings: Settings) -> list[Symbol]:
    """File by file. Of a file that is deleted, the lines are those that it had."""
    versions = Versions(diff_path, settings)
    symbols: list[Symbol] = []
    for file, quoted in groupby(_quoted_hunks(blocks), key=lambda each: each[0].file):
        symbols += _touched(file, list(quoted), versions, settings)
    return symbols


def _quoted_hunks(blocks: Iterable[Spans]) -> Iterator[tuple[Hunk, Quote]]:
    hunks: list[Hunk] = []
    texts = []
    for block in blocks:
        texts.append(block.text())
        hunks += [note for note in block.notes if isinstance(note, Hunk)] if isinstance(block, Noted) else []
    lines = "".join(texts).split("\n")
    for hunk in hunks:
        side = REMOVED if hunk.file.new_path == NO_FILE else ADDED
        yield hunk, quote_of(hunk, lines[hunk.index : hunk.end], side)


def _touched(file: File, hunks: list[tuple[Hunk, Quote]], versions: Versions, settings: Settings) -> list[Symbol]:
    """Where the whole file is not to be had, each hunk is read alone, and gives what begins in it."""

    def outline(text: str) -> list[Symbol]:
        plain = Settings(words=settings.words, languages=settings.languages)
        return outline_of(highlighter_for(file.path, plain).spans([text]), file.path)

    if not may_be_source(file.path, settings):
        return []
    if version := versions.quoted(hunks[0][1]):
        changed = [lines for hunk, quote in hunks for lines in _changed_lines(hunk, quote.side)]
        whole = outline(version.text)
        return [each for each in whole if any(first <= each.end and each.start <= last for first, last in changed)]
    parts: list[tuple[int, list[str]]] = []
    for hunk, quote in hunks:
        if hunk.is_first_part or not parts:
            parts.append((quote.number - 1, []))
        parts[-1][1].extend(quote.lines)
    return [
        each._replace(line=each.line + shift, start=each.start + shift, end=each.end + shift)
        for shift, lines in parts
        for each in outline("\n".join(lines) + "\n")
    ]


def _changed_lines(hunk: Hunk, side: str) -> Iterator[tuple[int, int]]:
    """The first and the last of each stretch. Where lines only went, the last is the one before the first."""
    for start, end in hunk.changes(apart=1):
        first, after = (hunk.numbers_at(hunk.index + offset)[side == ADDED] for offset in (start, end))
        yield first, after - 1
