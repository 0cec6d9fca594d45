"""The screen that shows while Textual is imported. It scans only what it needs, and draws the pager's rows."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator

from hlview.base import terminal
from hlview.base.settings import NO_END, Settings
from hlview.config.files import settings_for
from hlview.errors import HlviewError
from hlview.source.places import Place
from hlview.source.rewindable import Rewindable
from hlview.tui.drawing.rows import Mark, code_rows
from hlview.tui.drawing.status import status_row
from hlview.tui.early_scan import EarlyScan
from hlview.tui.model.annotated import Annotated
from hlview.tui.model.arrival import go_to_place, line_asked_for
from hlview.tui.model.text import Position, Styled, Text
from hlview.tui.model.viewport import Viewport

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hlview.base.patterns import Match

# Up to this size an input is read to its end, so that the gutter and the status line know its length.
_READ_WHOLE, _SECONDS_FOR_A_PIPE = 1 << 18, 0.002
# A diff's gutter does not depend on its length, so past this size the end of one that is still coming is not awaited.
_LONG_DIFF = 1 << 12
_MOST_OF_A_FILE, _MOST_OF_A_PIPE = 1 << 28, 1 << 26
DIGITS_FOR_A_PIPE, _SHORT_LINE = 6, 25
_SECONDS_TO_SEARCH = 0.1


def first_screen(place: Place, source: Rewindable, settings: Settings) -> FirstScreen | None:
    """None where only the pager can tell what will show."""
    if settings.only or settings.kernels or settings.hide_inactive or settings.side_by_side:
        return None
    try:
        screen = FirstScreen(source, settings_for(source.name, settings), terminal.size())
        return screen if screen.open_at(place) else None
    except (HlviewError, TimeoutError):  # The pager will say what is wrong, or search for longer.
        return None


def _find_nothing(_: str) -> Iterator[Match[str]]:
    return iter(())


class FirstScreen:
    def __init__(self, source: Rewindable, settings: Settings, size: tuple[int, int]) -> None:
        self._source, self._settings = source, settings
        self._width, self._height = size
        self._chunks = source.chunks_at_hand()
        self._file_size = os.path.getsize(source.path) if source.is_regular_file else 0
        self._most_read = _MOST_OF_A_FILE if source.is_regular_file else _MOST_OF_A_PIPE
        self._reads_as_needed = False
        self._find: Callable[[str], Iterator[Match[str]]] = _find_nothing
        self._has_numbers = settings.style is None or settings.shows("numbers")
        self.document = Text(is_loaded=False)
        self.buffer = Annotated(self.document, source.title)
        self.buffer.has_signs = settings.shows("changes") and source.is_regular_file
        self.view = Viewport(self.buffer, settings, settings.ranges)

    def open_at(self, place: Place) -> bool:
        """Returns whether the place is in the text that is at hand."""
        text = self.document.text
        number = max(line_asked_for(place, self._settings), min(self._settings.ranges, default=(0, 0))[0])
        self._read_to(number + self._height)
        if not len(text) or (not self.document.is_loaded and number > len(text)):
            return False
        index, match = max(0, min(number, len(text)) - 1), None
        if place.pattern:
            if not (match := self._first_match(place.pattern, index)):
                return False
            index = match[0]
            self._read_to(index + self._height)
        self._reserve_digits()
        if is_settled := self._scan_around(index):
            self._show(place, match)
        return is_settled

    def rows(self, theme: str) -> list[Styled]:
        rows = code_rows(self.view) if self._find is _find_nothing else code_rows(self.view, self._matches)
        rows += [[("", " " * self._width)]] * (self._height - 1 - len(rows))
        return [*rows, status_row(self.view, self._width, theme, [self._settings.arch or ""])]

    def hand_over(self) -> Handover:
        del self._rest_of_scan
        return Handover(self.buffer)

    def _read_to(self, number: int) -> None:
        text = self.document.text
        while len(text) < number and text.size < self._most_read and self._read_more():
            pass
        self._reads_as_needed = self._is_long_diff()
        if self._reads_as_needed or self._file_size > _READ_WHOLE:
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
        """The language, or the marks of a change that starts on the screen, may depend on text that is not yet read."""
        text = self.document.text
        yield from text.chunks
        while text.size < _READ_WHOLE and (self._reads_as_needed or self._file_size) and self._read_more():
            yield text.chunks[-1]

    def _read_more(self) -> bool:
        chunk = next(self._chunks, "")
        self.document.text.append(chunk)
        self.document.is_loaded = not chunk and self._source.has_ended
        return bool(chunk)

    def _first_match(self, typed: str, index: int) -> Position | None:
        from hlview.base.typed_pattern import finder_for

        self._find, text = finder_for(typed, _SECONDS_TO_SEARCH), self.document.text
        chunk = text.chunk_of(index)
        while chunk < len(text.chunks) or (text.size < self._most_read and self._read_more()):
            if any(self._find(text.chunks[chunk])):
                for at, line in enumerate(text.chunks[chunk].split("\n"), text.starts[chunk]):
                    if at >= index and (match := next(self._find(line), None)):
                        return at, match.start()
            chunk += 1
        return None

    def _matches(self, index: int, _near: int) -> list[Mark]:
        try:
            found = [match.span() for match in self._find(self.document.text[index][: self._width * self._height])]
        except TimeoutError:
            self._find, found = _find_nothing, []
        return [
            (start, end, "match.current" if (index, start) == self.view.cursor else "match") for start, end in found
        ]

    def _reserve_digits(self) -> None:
        """So that the code does not move when the last line's number becomes known. The guess errs on the wide side."""
        text = self.document.text
        if not self.document.is_loaded and self._file_size:
            line_size = min(text.size / len(text) / 2, _SHORT_LINE)
            self.buffer.least_digits = len(str(int(self._file_size / line_size)))
        elif not self.document.is_loaded:
            self.buffer.least_digits = DIGITS_FOR_A_PIPE

    def _scan_around(self, index: int) -> bool:
        """Returns whether that has settled the layout."""
        document = self.document
        wanted = range(max(0, index - self._height), index + self._height)
        scan = EarlyScan(self._source.name, self._settings, document.text, self._chunks_to_scan(), wanted)
        document.scan = scan.findings(with_facts=index > 0)  # The top of a file has no pinned lines.
        document.early_kinds, document.early_findings = scan.kinds, document.scan
        if document.scan.notes:
            from hlview.tui.model.review import annotate

            annotate(self.buffer, document.scan.notes)
        # A list of locations opens with a second pane, and a diff's line numbers follow from its hunks.
        traits = document.scan.traits
        if traits.is_tool_output or (traits.is_diff and not scan.is_from_the_top):
            return False
        self._rest_of_scan = scan.rest  # Dropping it stops a diff's git, which can wait until the screen is drawn.
        return True

    def _show(self, place: Place, match: Position | None) -> None:
        view = self.view
        self.buffer.marked = self._settings.highlighted
        view.fit(self._width, self._height - 1, self._has_numbers)
        if number := line_asked_for(place, self._settings):
            go_to_place(view, place, number)
        if match:
            view.go_to(match, view.height // 2)
        view.settle()


class Handover:
    """What the pager keeps of the first screen, so that nothing moves. That leaves out the text, which may be large."""

    def __init__(self, buffer: Annotated) -> None:
        self._digits = buffer.least_digits
        self._kinds, self._findings = buffer.document.early_kinds, buffer.document.early_findings

    def give_to(self, buffer: Annotated) -> None:
        buffer.least_digits = self._digits
        buffer.document.early_kinds, buffer.document.early_findings = self._kinds, self._findings
