"""The rows of a pane: the gutter, the code, and whatever is marked on it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise

from hlview.base.memo import Memo
from hlview.base.settings import in_ranges
from hlview.render import layout
from hlview.render.gutter import FOLDED, PINNED
from hlview.render.look import Look, tint_of
from hlview.syntax.engine.spans import runs
from hlview.tui.drawing.pieces import cropped, total_width
from hlview.tui.model import words
from hlview.tui.model.laid_out import LaidOutLine
from hlview.tui.model.text import Styled
from hlview.tui.model.viewport import Viewport

# From one offset up to another, with the name of its style. Later ones lie on top.
Mark = tuple[int, int, str]
# All that a row depends on but the width: a line, which of its rows, how far it is scrolled, its tint, its marks and
# its gutter. Equal plans give equal rows, so the widget keeps rows by them.
Plan = tuple[LaidOutLine, int, int, str, tuple[Mark, ...], tuple[tuple[str, str], ...]]
# Gives the marks of the line with an index, near an offset.
Marker = Callable[[int, int], Sequence[Mark]]

_FARTHEST_BRACKET = 500
_STYLE_NAMES = Memo(lambda kind: " ".join(Look.names_for(kind)))


def code_rows(view: Viewport, marker: Marker = lambda *_: (), has_cursor: bool = True) -> list[Styled]:
    """Each is as wide as the view with its gutter. There are fewer than its height if the text ends."""
    return [row_pieces(plan, view.width) for plan in row_plans(view, marker, has_cursor)]


def row_plans(view: Viewport, marker: Marker, has_cursor: bool) -> list[Plan]:
    gutter, blank = view.gutter, tuple(view.gutter.blank())
    plans: list[Plan] = [
        (view.line(index, is_pinned=True), 0, view.left, "panel", (), _tinted(margin, "panel"))
        for index in view.pinned()
        for margin in [gutter.pieces(index + 1, sign=PINNED)]
    ]
    at_cursor = _cursor_marks(view) if has_cursor else {}
    marks: dict[int, tuple[Mark, ...]] = {}
    for index, row in view.rows():
        line = view.line(index)
        if (beyond := row - len(line.row_starts)) >= 0:
            note, note_row = line.note_rows[beyond]
            plans.append((note, note_row, 0, "panel" if note.text else _tint(view, index, line), (), blank))
            continue
        if index not in marks:
            marks[index] = (*marker(index, line.offset_at(line.row_starts[row] + view.left)), *at_cursor.get(index, ()))
        sign = FOLDED if line.summary else ""
        numbers = blank if row else tuple(gutter.pieces(index + 1, index == view.cursor[0], sign))
        plans.append((line, row, view.left, _tint(view, index, line), marks[index], numbers))
    return plans


def _tinted(pieces: Styled, tint: str) -> tuple[tuple[str, str], ...]:
    return tuple((f"{tint} {name}", text) for name, text in pieces)


def _tint(view: Viewport, index: int, line: LaidOutLine) -> str:
    buffer = view.buffer
    if in_ranges(index + 1, buffer.marked) or (buffer.tints and any(index in each for each in buffer.tints.values())):
        return "highlight"
    return tint_of(line.kinds)


def _cursor_marks(view: Viewport) -> dict[int, list[Mark]]:
    document, (index, offset) = view.document, view.cursor
    span = words.word_span(document.text[index], offset) if index < len(document.text) else None
    if span is None:
        return {}
    marks = {index: [(*span, "cursor")]}
    if document.text[index][span[0]] not in words.BRACKETS:
        return marks
    from hlview.tui.model.brackets import partner_of

    if partner := partner_of(document, (index, span[0]), _FARTHEST_BRACKET):
        marks[index].insert(0, (*span, "bracket"))
        marks.setdefault(partner[0], []).append((partner[1], partner[1] + 1, "bracket"))
    return marks


def row_pieces(plan: Plan, width: int) -> Styled:
    line, row, left, tint, marks, gutter = plan
    if not (left or marks or line.summary) and len(line.row_starts) == 1 and _fits(line, width):  # As most rows do.
        return [*gutter, *_styled(line, 0, width, tint), (tint, " " * (width - len(line.shown)))]
    summary = list(_tinted(list(line.summary), tint))
    start, end = line.row_span(row)
    lead = [(tint, " " * line.indent)] if row else [(f"{tint} gutter", "…")] * bool(start)
    room = max(0, width - total_width(lead + summary))
    start = line.place_at(start, left)
    end = max(start, min(end, line.place_at(start, room) + 1))
    pieces = _marked(line, start, end, tint, marks)
    if left and pieces and layout.width_of(line.shown[:start]) < left:
        # A wide character straddles the edge.
        pieces[0] = pieces[0][0], " " + pieces[0][1][1:]
    if summary and total_width(pieces) > room:
        pieces = cropped(pieces, room, tint)
    is_end_selected = any(name == "selection" and last > len(line.text) for _, last, name in marks)
    return [*gutter, *cropped(lead + pieces + summary, width, "selection" if is_end_selected else tint)]


def _fits(line: LaidOutLine, width: int) -> bool:
    return len(line.shown) < width and line.shown.isascii()


def _styled(line: LaidOutLine, start: int, end: int, tint: str, over: str = "") -> Styled:
    stretch = runs(line.shown[start:end], line.kinds[start:end])
    return [(f"{tint} {_STYLE_NAMES[kind]} {over}", text) for kind, text in stretch]


def _marked(line: LaidOutLine, start: int, end: int, tint: str, marks: Sequence[Mark]) -> Styled:
    """The stretch of a line between two places."""
    placed = [(max(start, line.place_of(first)), min(end, line.place_of(last)), name) for first, last, name in marks]
    placed = [mark for mark in placed if mark[0] < mark[1]]
    edges = sorted({start, end, *(edge for mark in placed for edge in mark[:2])})
    pieces: Styled = []
    for low, high in pairwise(edges):
        over = " ".join([name for first, last, name in placed if first <= low < last])
        pieces += _styled(line, low, high, tint, over)
    return pieces
