"""The screen that shows while Textual is imported. It scans only what it needs, and draws the pager's rows."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from itertools import chain

from hlview.base import terminal
from hlview.base.settings import NO_END, Settings
from hlview.config.files import settings_for
from hlview.errors import HlviewError
from hlview.project.reading import highlighter_for
from hlview.source.places import Place
from hlview.source.rewindable import Rewindable
from hlview.syntax.engine.spans import Spans
from hlview.tui.drawing.rows import Mark, code_rows
from hlview.tui.drawing.status import status_row
from hlview.tui.model.annotated import Annotated
from hlview.tui.model.text import Findings, Position, Styled, Text
from hlview.tui.model.viewport import Viewport

TYPE_CHECKING = False
if TYPE_CHECKING:
    import regex

# Up to this size an input is read to its end, so that the gutter and the status line know its length.
_READ_WHOLE, _SECONDS_FOR_A_PIPE = 1 << 18, 0.002
# A diff's gutter does not depend on its length, so past this size the end of one that is still coming is not awaited.
_LONG_DIFF = 1 << 13
# Up to this far down, all above the screen is scanned. Beyond, scanning starts near it, which is nearly always right.
_SCANNED_FROM_THE_TOP, _LINES_OF_RUN_UP = 1 << 17, 200
_MOST_READ = 1 << 26
_PIECE_SIZE = 1 << 11
_DIGITS_FOR_A_PIPE = 6
_SECONDS_TO_SEARCH = 0.1


def first_screen(place: Place, source: Rewindable, settings: Settings) -> FirstScreen | None:
    """None where only the pager can tell what will show."""
    if settings.only or settings.kernels or settings.hide_inactive or settings.side_by_side:
        return None
    try:
        screen = FirstScreen(place, source, settings_for(source.name, settings), terminal.size())
    except (HlviewError, TimeoutError):  # The pager will say what is wrong, or search for longer.
        return None
    # A list of locations opens with a second pane.
    return screen if screen.is_placed and not screen.document.scan.traits.is_tool_output else None


class FirstScreen:
    def __init__(self, place: Place, source: Rewindable, settings: Settings, size: tuple[int, int]) -> None:
        self._source, self._settings = source, settings
        self._width, self._height = size
        self._chunks = source.chunks_at_hand()
        self._reads_as_needed = False
        self._pattern: regex.Pattern[str] | None = None
        self._has_numbers = settings.style is None or settings.shows("numbers")
        self.document = Text(is_loaded=False)
        self.buffer = Annotated(self.document, source.title)
        self.view = Viewport(self.buffer, settings, settings.ranges)
        # The index of the first line that has been scanned, and the kinds of each line from there.
        self.kinds: tuple[int, list[str]] = 0, []

        target = self._target(place)
        self.is_placed = target is not None and len(self.document.text) > 0
        if target is not None and self.is_placed:
            self._reserve_digits()
            first = min((start - 1 for start, _ in settings.ranges), default=0)
            self._scan_around(min(max(target[0], first), len(self.document.text) - 1))
            self._show(target, place)

    def rows(self, theme: str) -> list[Styled]:
        rows = code_rows(self.view, self._matches)
        rows += [[("", " " * self._width)]] * (self._height - 1 - len(rows))
        return [*rows, status_row(self.view, self._width, theme, [self._settings.arch or ""])]

    def _target(self, place: Place) -> Position | None:
        """Where the cursor starts, with the text read to a screen past it. None if that is not at hand."""
        number = place.line or next((first for first, last in self._settings.highlighted if last), 0)
        first_shown = min((first for first, _ in self._settings.ranges), default=0)
        self._read_to(max(number, first_shown) + self._height)
        if not self.document.is_loaded and max(number, first_shown) > len(self.document.text):
            return None
        target: Position | None = max(0, number - 1), max(0, place.column - 1)
        if place.pattern and (target := self._first_match(place.pattern, max(0, number - 1))):
            self._read_to(target[0] + self._height)
        return target

    def _read_to(self, number: int) -> None:
        text = self.document.text
        while len(text) < number and text.size < _MOST_READ and self._read_more():
            pass
        self._reads_as_needed = self._is_long_diff()
        if self._reads_as_needed:
            return
        deadline = time.monotonic() + (_SECONDS_FOR_A_PIPE if self._source.is_still_written() else NO_END)
        while text.size < _READ_WHOLE and time.monotonic() < deadline and self._read_more():
            pass

    def _is_long_diff(self) -> bool:
        text, source = self.document.text, self._source
        if text.size < _LONG_DIFF or source.name or self._settings.language or not source.is_still_written():
            return False
        from hlview.syntax.diff.headers import starts_as_diff

        return starts_as_diff(text.chunks[0])

    def _chunks_to_scan(self) -> Iterator[str]:
        """A change that starts on the screen may end past what has been read, and its end decides the marks."""
        text = self.document.text
        yield from text.chunks
        while text.size < _READ_WHOLE and self._reads_as_needed and self._read_more():
            yield text.chunks[-1]

    def _read_more(self) -> bool:
        chunk = next(self._chunks, "")
        self.document.text.append(chunk)
        self.document.is_loaded = not chunk and self._source.has_ended
        return bool(chunk)

    def _first_match(self, typed: str, index: int) -> Position | None:
        from hlview.base.typed_pattern import typed_pattern

        self._pattern, text = typed_pattern(typed), self.document.text
        chunk = text.chunk_of(index)
        while chunk < len(text.chunks) or (text.size < _MOST_READ and self._read_more()):
            if self._pattern.search(text.chunks[chunk], timeout=_SECONDS_TO_SEARCH):
                for at, line in enumerate(text.chunks[chunk].split("\n"), text.starts[chunk]):
                    if at >= index and (match := self._pattern.search(line, timeout=_SECONDS_TO_SEARCH)):
                        return at, match.start()
            chunk += 1
        return None

    def _matches(self, index: int, _near: int) -> list[Mark]:
        line = self.document.text[index][: self._width * self._height]
        try:
            found = [match.span() for match in self._pattern.finditer(line, timeout=0.01)] if self._pattern else []
        except TimeoutError:
            return []
        return [
            (start, end, "match.current" if (index, start) == self.view.cursor else "match") for start, end in found
        ]

    def _reserve_digits(self) -> None:
        """So that the code does not move when the last line's number becomes known. The guess errs on the wide side."""
        text = self.document.text
        if not self.document.is_loaded and self._source.is_regular_file:
            self.buffer.least_digits = len(str(2 * len(text) * os.path.getsize(self._source.path) // text.size))
        elif not self.document.is_loaded:
            self.buffer.least_digits = _DIGITS_FOR_A_PIPE

    def _scan_around(self, index: int) -> None:
        text, stop = self.document.text, index + self._height
        highlighter = highlighter_for(self._source.name, self._settings, headers=False)
        blocks = highlighter.spans(chain.from_iterable(map(_pieces, self._chunks_to_scan())))
        first = 0
        if sum(map(len, text.chunks[: text.chunk_of(index)])) >= _SCANNED_FROM_THE_TOP:
            next(blocks, None)  # That settles the language.
            first = self._place_to_start(index - self._height)
            settings = self._settings.but(language=highlighter.language.name)
            lines = text.between(first, stop + _LINES_OF_RUN_UP) + "\n"
            blocks = highlighter_for(self._source.name, settings, headers=False).spans(_pieces(lines))
        scanned = _taken(blocks, stop - first)
        self.document.scan = Findings("", highlighter.language.name, highlighter.language.title)
        self.kinds = first, "".join(block.painted() for block in scanned).split("\n")
        self.document.paint_early(*self.kinds)
        if notes := [note for block in scanned if not first for note in getattr(block, "notes", ())]:
            from hlview.tui.model.review import annotate

            annotate(self.buffer, notes)
        elif index and not first:  # For the pinned lines, of which the top of a file has none.
            from hlview.structure.facts import facts_of

            self.document.scan.facts = facts_of(scanned)

    def _place_to_start(self, index: int) -> int:
        """A line after one that ends a statement is seldom inside a comment or a macro."""
        text = self.document.text
        above = range(max(0, index), max(0, index - _LINES_OF_RUN_UP), -1)
        return next((at for at in above if text[at - 1].endswith((";", "}"))), max(0, index))

    def _show(self, target: Position, place: Place) -> None:
        view = self.view
        self.buffer.marked = self._settings.highlighted
        view.fit(self._width, self._height - 1, self._has_numbers)
        if place.line == NO_END and not place.pattern:
            view.go_to_end()
        elif any(target) or place.line:
            view.go_to(target, view.height // 2)
        if 0 < place.line < NO_END:
            number = min(place.line, len(self.document.text))
            self.buffer.marked += ((number, number),)
        view.settle()


def _pieces(chunk: str) -> Iterator[str]:
    """Small ones, so that scanning can stop soon. A blame stays whole, since its margins are noted as one."""
    if getattr(chunk, "margins", ()):
        yield chunk
        return
    part = getattr(chunk, "part", lambda start, end: chunk[start:end])  # A slice would lose a tool's colours.
    start = 0
    while start < len(chunk):
        end = chunk.find("\n", start + _PIECE_SIZE) + 1 or len(chunk)
        yield part(start, end)
        start = end


def _taken(blocks: Iterator[Spans], lines: int) -> list[Spans]:
    taken = []
    for block in blocks:
        taken.append(block)
        lines -= block.line_count()
        if lines <= 0:
            break
    return taken
