"""Cuts arriving text into blocks that can each be scanned alone.

A block ends after a semicolon, where no rule looks further, so the spans do not depend on how the text arrived.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from hlview.syntax.c import lexer
from hlview.syntax.engine.long_lines import LongLines
from hlview.syntax.engine.spans import Spans, interleave

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hlview.syntax.engine.seams import Seams

BLOCK_SIZE = 1 << 15
# A table or a raw string may go on for megabytes. Past this size it is cut at a line end regardless.
LONGEST_STATEMENT = 1 << 17


class BlockScanner:
    """A language that splits into words and gaps, and whose statements end in semicolons."""

    def split(self, text: str) -> tuple[list[str], list[str]]:
        raise NotImplementedError

    def classify(self, gaps: list[str], words: list[str]) -> Spans:
        raise NotImplementedError

    def seams(self) -> Seams:
        """Uses this scanner up."""
        raise NotImplementedError

    def scan(self, text: str) -> Spans:
        """The spans of a text that is known to be whole."""
        return self.classify(*self.split(text))

    def stream(self, chunks: Iterable[str]) -> Iterator[Spans]:
        """The spans of `chunks`, which hold whole lines. An empty chunk asks for all that is being held back."""
        long_lines = LongLines(self.split)
        return long_lines.put_back(_HeldText(self, long_lines).blocks(chunks))


class _HeldText:
    """The lines of an unfinished statement, and how many of them have been given out early."""

    def __init__(self, scanner: BlockScanner, long_lines: LongLines) -> None:
        self._long_lines = long_lines
        self._scanner = scanner
        self._text = ""
        self._lines_shown = 0
        self._all_shown = True

    def blocks(self, chunks: Iterable[str]) -> Iterator[Spans]:
        for chunk in chunks:
            yield from self._add(chunk) if chunk else self._show()
        yield from self._show()

    def _add(self, chunk: str) -> Iterator[Spans]:
        start = 0
        while start < len(chunk):
            room = max(0, min(BLOCK_SIZE, LONGEST_STATEMENT - len(self._text)))
            end = chunk.find("\n", start + room) + 1 or len(chunk)
            piece, start = self._long_lines.abridged(chunk[start:end], self._text), end
            self._text += piece
            self._all_shown = False
            if ";\n" in piece:
                yield from self._release_through(";\n")
            if len(self._text) > LONGEST_STATEMENT:
                yield from self._release_through("\n")
            if len(self._text) > LONGEST_STATEMENT and self._text.endswith("\n"):
                yield from self._release_inside_word()

    def _show(self) -> Iterator[Spans]:
        """Gives out the held lines as they look so far, and keeps them as context for the rest."""
        if not self._all_shown:
            yield self._unshown(self._scanner.scan(self._text))
            self._lines_shown, self._all_shown = self._text.count("\n"), True

    def _release_through(self, ending: str) -> Iterator[Spans]:
        gaps, words = self._scanner.split(self._text)
        for index in reversed(range(len(gaps))):
            if ending in gaps[index]:
                before, _, after = gaps[index].rpartition(ending)
                self._text = interleave([after, *gaps[index + 1 :]], words[index:])
                self._all_shown = not self._text
                gaps[index:] = [before + ending]
                del words[index:]
                yield self._unshown(self._scanner.classify(gaps, words))
                return

    def _release_inside_word(self) -> Iterator[Spans]:
        gaps, words = self._scanner.split(self._text)
        yield self._unshown(self._scanner.classify(gaps, words))
        self._text = lexer.reopener(words[-1]) if words and not gaps[-1] else ""
        self._lines_shown, self._all_shown = self._text.count("\n"), True

    def _unshown(self, spans: Spans) -> Spans:
        if not self._lines_shown:
            return spans
        shown, rest = spans.cut([self._lines_shown])
        self._lines_shown -= shown.line_count()
        return rest
