"""The code, with its gutter and whatever is marked on it."""

import time

from rich.segment import Segment
from textual.strip import Strip

from hlview.base.memo import Memo
from hlview.base.settings import in_ranges
from hlview.render import layout
from hlview.render.look import TINTS, Look
from hlview.syntax.engine.spans import runs
from hlview.tui import words
from hlview.tui.pager import Pager
from hlview.tui.viewport import LaidOutLine
from hlview.tui.widgets.surface import Surface

# From one offset up to another, with the name of its style.
Mark = tuple[int, int, str]
# While a row is drawn, a mark is a bit added to the kinds under it. Later ones lie on top.
_LAYERS = ("match", "match.current", "bracket", "selection", "cursor")
_KIND_BITS = 10
_SECONDS_FOR_MATCHES = 0.012
_FARTHEST_BRACKET = 500
_MOST_ROWS_KEPT = 2000


def _layer_names(kind: str) -> str:
    bits, base = divmod(ord(kind), 1 << _KIND_BITS)
    return " ".join((*Look.names_for(chr(base)), *(name for bit, name in enumerate(_LAYERS) if bits >> bit & 1)))


class Code(Surface):
    DEFAULT_CSS = "Code { width: 1fr; height: 1fr; }"

    def __init__(self, pager: Pager) -> None:
        super().__init__(pager)
        self._names = Memo(_layer_names)
        self._strips: dict[tuple[object, ...], Strip] = {}
        self._drawn_for: tuple[object, ...] = ()

    def draw(self, width: int, height: int) -> list[Strip]:
        pager, view = self.pager, self.pager.view
        conditions = pager.palette, width, view.left, pager.gutter_width(), pager.has_numbers
        if conditions != self._drawn_for or len(self._strips) > _MOST_ROWS_KEPT:
            self._strips, self._drawn_for = {}, conditions
        rows = view.rows()[:height]
        fixed = self._cursor_marks()
        deadline = time.monotonic() + _SECONDS_FOR_MATCHES
        marks: dict[int, tuple[Mark, ...]] = {}
        for index, row in rows:
            if index not in marks:
                line = view.line(index)
                matches = (
                    self._matches(index, line.offset_at(line.row_starts[row] + view.left))
                    if time.monotonic() < deadline
                    else []
                )
                marks[index] = (*matches, *self._selected(index), *fixed.get(index, ()))
        strips = []
        for index, row in rows:
            line = view.line(index)
            tint = "highlight" if in_ranges(index + 1, pager.buffer.marked) else TINTS.get(line.kinds[:1], "")
            gutter = self._gutter(index, row)
            key = line, row, tint, marks[index], gutter
            if key not in self._strips:
                self._strips[key] = self._row(line, row, tint, marks[index], gutter)
            strips.append(self._strips[key])
        return strips

    def _cursor_marks(self) -> dict[int, list[Mark]]:
        pager = self.pager
        document, (index, offset) = pager.document, pager.view.cursor
        span = words.word_span(document.text[index], offset) if index < len(document.text) else None
        if span is None or pager.tree.has_focus or pager.buffer.selection:
            return {}
        marks = {index: [(*span, "cursor")]}
        if partner := words.partner(document, (index, span[0]), _FARTHEST_BRACKET):
            marks[index].append((*span, "bracket"))
            marks.setdefault(partner[0], []).append((partner[1], partner[1] + 1, "bracket"))
        return marks

    def _matches(self, index: int, near: int) -> list[Mark]:
        pager = self.pager
        search = pager.buffer.search if pager.shows_matches and pager.buffer.search else pager.buffer.filter
        if search is None or (search is pager.buffer.filter and search.query.by_kind):
            return []
        return [
            (start, end, "match.current" if (index, start) == pager.view.cursor else "match")
            for start, end in search.matches_in(index, near)
        ]

    def _selected(self, index: int) -> list[Mark]:
        selected = self.pager.buffer.selected()
        if selected is None or not selected[0][0] <= index <= selected[1][0]:
            return []
        (first, start), (last, end) = selected
        return [(start if index == first else 0, end if index == last else 1 << 62, "selection")]

    def _gutter(self, index: int, row: int) -> tuple[tuple[str, str], ...]:
        pager = self.pager
        width = pager.gutter_width()
        if row or not width:
            return (("gutter", " " * width),)
        name = "gutter.current" if index == pager.view.cursor[0] else "gutter"
        number = f"{index + 1:>{width - 2}}" if pager.has_numbers else ""
        if change := pager.document.changes.get(index + 1):
            return (name, number), (layout.CHANGE_STYLES[change], change + " ")
        return ((name, number + "  "),)

    def _row(
        self, line: LaidOutLine, row: int, tint: str, marks: tuple[Mark, ...], gutter: tuple[tuple[str, str], ...]
    ) -> Strip:
        view, styles = self.pager.view, self.pager.palette.styles
        start, end = line.row_span(row)
        if not view.wrap_width:
            start, end = line.place_at(0, view.left), line.place_at(0, view.left + view.width) + 1
        kinds = line.kinds[start:end]
        fill = tint
        for first, last, name in marks:
            left, right = max(0, line.place_of(first) - start), line.place_of(last) - start
            if left < min(right, len(kinds)):
                bit = 1 << _KIND_BITS + _LAYERS.index(name)
                kinds = kinds[:left] + "".join([chr(ord(kind) | bit) for kind in kinds[left:right]]) + kinds[right:]
            if name == "selection" and last > len(line.text):
                fill = name
        text = line.shown[start:end]
        segments = [Segment(piece, styles[f"{tint} {self._names[kind]}"]) for kind, piece in runs(text, kinds)]
        margin = [Segment(piece, styles[name]) for name, piece in gutter if piece]
        width = view.width + self.pager.gutter_width()
        if text.isascii() and len(text) <= view.width:
            return Strip([*margin, *segments, Segment(" " * (view.width - len(text)), styles[fill])], width)
        # A wide character may straddle either edge.
        overhang = 0 if view.wrap_width else max(0, view.left - layout.width_of(line.shown[:start]))
        return Strip([*margin, *Strip(segments).crop_extend(overhang, overhang + view.width, styles[fill])], width)
