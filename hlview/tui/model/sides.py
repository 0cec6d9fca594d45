"""A diff as two texts with the same number of lines, the old side and the new, for two panes to show."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Sequence

from hlview.base.settings import Settings
from hlview.render.gutter import Column
from hlview.syntax.notes import ADDED, REMOVED, side_by_side
from hlview.tui.model.buffer import Buffer
from hlview.tui.model.document import EVERYTHING, Document, GivenText
from hlview.tui.model.laid_out import LaidOutLine
from hlview.tui.model.review import Review
from hlview.tui.model.text import Findings
from hlview.tui.model.viewport import Viewport

# Rows are made this many at a time, between keys, and this far ahead of the screen.
_STEP = 2000
_FILLER = -1


class Sides:
    """Where one side has a line that the other lacks, the other has an empty one."""

    def __init__(self, diff: Buffer, titles: tuple[str, str], settings: Settings, notify: Callable[[], None]) -> None:
        self.diff = diff
        self._review = diff.state(Review)
        self._notify = notify
        self._done = self._hunks_done = 0
        # For each row, the index of its line in the diff.
        self._indexes = {REMOVED: array("l"), ADDED: array("l")}
        self.views: dict[str, Viewport] = {}
        self.buffers = {
            side: Buffer(f"{title} ({side})", SideDocument(self, side, title, settings))
            for side, title in zip((REMOVED, ADDED), titles, strict=True)
        }
        for side, buffer in self.buffers.items():
            buffer.notes = _Padding(self, side)
            buffer.describe = self._describer(side)
            buffer.document.across = self.buffers[other(side)].document
        self.extend(0)

    def index_of(self, row: int, side: str) -> int:
        """In the diff. An empty line stands for the one across from it."""
        if row >= len(self._indexes[side]):
            return self._done
        index = self._indexes[side][row]
        return index if index != _FILLER else self._indexes[other(side)][row]

    def row_of(self, index: int) -> tuple[int, str]:
        """And the side that has the line, the new one if both do."""
        while self._done <= index and self._step():
            pass
        for side in (ADDED, REMOVED):
            try:
                return self._indexes[side].index(index, index // 2, index + 1), side
            except ValueError:
                continue
        return max(0, len(self._indexes[ADDED]) - 1), ADDED

    @property
    def has_caught_up(self) -> bool:
        return self._done >= len(self.diff.document.scan.painted)

    def extend(self, row: int) -> None:
        """Takes one step towards having the rows up to some way past this one."""
        if row + _STEP > len(self._indexes[ADDED]) and self._step():
            self._notify()
        original = self.diff.document
        original.want(EVERYTHING if row == EVERYTHING else self.index_of(row, ADDED) + _STEP)
        for side, buffer in self.buffers.items():
            buffer.document.is_loaded = original.scan.is_done and self.has_caught_up
            buffer.document.is_stalled = original.is_stalled and buffer.document.is_scanned
            buffer.numbers = [self._numbers(side)]

    def _step(self) -> bool:
        document = self.diff.document
        scanned = min(len(document.scan.painted), len(document.text))
        self._review.follow(document.scan.notes)
        hunks, first, stop = self._review.hunks, self._done, min(scanned, self._done + _STEP)
        pairs: list[tuple[int, int]] = []
        while self._done < stop:
            hunk = hunks[self._hunks_done] if self._hunks_done < len(hunks) else None
            if hunk is None or self._done < hunk.index or hunk.sign_width != 1:
                end = stop if hunk is None else min(stop, hunk.index) if self._done < hunk.index else hunk.end
                pairs += zip(range(self._done, end), range(self._done, end), strict=True)
            else:
                end = hunk.end
                pairs += [
                    (old + hunk.index * (old >= 0), new + hunk.index * (new >= 0)) for old, new in side_by_side(hunk)
                ]
            self._done = end
            self._hunks_done += bool(hunk and end == hunk.end)
        if pairs:
            self._append(first, pairs)
        return bool(pairs)

    def _append(self, first: int, pairs: list[tuple[int, int]]) -> None:
        original = self.diff.document
        texts, kinds = (
            lines.between(first, self._done).split("\n") for lines in (original.text, original.scan.painted)
        )
        for (side, buffer), indexes in zip(self.buffers.items(), zip(*pairs, strict=True), strict=True):
            self._indexes[side].extend(indexes)
            for lines, source in ((buffer.document.scan.painted, kinds), (buffer.document.text, texts)):
                lines.append("\n".join([source[index - first] if index != _FILLER else "" for index in indexes]) + "\n")

    def _numbers(self, side: str) -> Column:
        """The wider pane's gutter takes up the difference, so that a line wraps alike on both sides."""
        rooms = {each: view.width + view.gutter.width for each, view in self.views.items()}
        is_wider = len(rooms) == 2 and rooms[side] == rooms[other(side)] + 1

        def cell(row: int) -> tuple[str, str]:
            return "gutter", str(self._review.number(self.index_of(row - 1, side), side) or "")

        return Column(self._review.digits + is_wider, cell)

    def _describer(self, side: str) -> Callable[[int], list[tuple[str, str]]]:
        return lambda row: self._review.described(self.index_of(row, side), side)


def other(side: str) -> str:
    return ADDED if side == REMOVED else REMOVED


class SideDocument(Document):
    """It grows when a pane wants more of it, from what the diff's own document has scanned."""

    def __init__(self, sides: Sides, side: str, title: str, settings: Settings) -> None:
        super().__init__(GivenText(title, "", findings=Findings("", "diff", "Diff")), settings, lambda: None)
        self.sides = sides
        self.side = side

    @property
    def is_scanned(self) -> bool:
        return self.sides.diff.document.is_scanned and self.sides.has_caught_up

    def want(self, index: int) -> None:
        self.sides.extend(index)


class _Padding(dict[int, Sequence[tuple[str, str]]]):
    """Empty notes under each line that wraps to fewer rows than the line across from it, found when asked for."""

    def __init__(self, sides: Sides, side: str) -> None:
        self._sides = sides
        self._side = side
        self._counts: dict[tuple[int, int, int], int] = {}

    def __bool__(self) -> bool:
        return True

    def __contains__(self, index: object) -> bool:
        return isinstance(index, int) and bool(self.get(index))

    def get(self, index: int, default: object = None) -> Sequence[tuple[str, str]]:
        own, across = (self._sides.views.get(side) for side in (self._side, other(self._side)))
        if own is None or across is None or not own.wrap_width or index >= len(own.document.text):
            return super().get(index, ())
        key = index, own.wrap_width, across.wrap_width
        if key not in self._counts:
            if len(self._counts) > _STEP:
                self._counts.clear()
            self._counts[key] = _height(across, index) - _height(own, index)
        return [("", "")] * self._counts[key]


def _height(view: Viewport, index: int) -> int:
    return LaidOutLine(view.document.text[index], view.document.painted(index), view.tabs, view.wrap_width).height


def in_diff(buffer: Buffer, index: int) -> tuple[Buffer, int, str]:
    """The diff's own buffer, a line's index there, and the side that the line is seen from."""
    document = buffer.document
    if isinstance(document, SideDocument):
        return document.sides.diff, document.sides.index_of(index, document.side), document.side
    return buffer, index, buffer.state(Review).side_at(index)


def from_diff(buffer: Buffer, index: int) -> int:
    """The other way round."""
    document = buffer.document
    return document.sides.row_of(index)[0] if isinstance(document, SideDocument) else index
