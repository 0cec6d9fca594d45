"""The bottom line, which names the file, the function and the position; and the title of each of several panes."""

from __future__ import annotations

from collections.abc import Iterable

from hlview.base.stand_ins import one_line
from hlview.render.layout import without_middle, without_start
from hlview.tui.drawing.pieces import fitted, total_width
from hlview.tui.model.text import Styled
from hlview.tui.model.viewport import Viewport


def status_row(view: Viewport, width: int, theme: str, notices: Iterable[str] = (), among: str = "") -> Styled:
    """`notices` come before the language, and `among` says which of several files this is, such as "2/5"."""
    among = f" ({among})" if among else ""
    # The file and the function matter more than the theme and the language, but a long path may lose its folders.
    folders = len(view.buffer.title.rpartition("/")[0]) * (not view.buffer.describe)
    wanted = total_width(_whereabouts(view, 2 * width, among)) - folders + 1
    language, place, notices = view.document.scan.language_title, position(view), list(notices)
    for parts in (language, place, without_start(theme, 14)), (language, place), (place,):
        if total_width(right := joined([*notices, *parts])) + wanted <= width:
            break
    return spread(_whereabouts(view, width - total_width(right), among), right, width)


def title_row(view: Viewport, width: int, has_focus: bool) -> Styled:
    title = without_start(one_line(view.buffer.title), max(1, width - 4))
    rule = "━" if has_focus else "─"
    line, name = ("gutter.current", "header") if has_focus else ("gutter", "gutter")
    label = [(line, rule), (name, f" {title} ")]
    return fitted([*label, (line, rule * (width - total_width(label)))], width)


def spread(left: Styled, right: Styled, width: int) -> Styled:
    """A status line with these at its two ends."""
    return fitted([*left, ("", " " * (width - total_width(left + right))), *right], width, "status")


def joined(parts: Iterable[str]) -> Styled:
    return [("", " " + " · ".join(filter(None, parts)) + " ")]


def position(view: Viewport) -> str:
    count, rows = len(view.document.text), view.rows()
    line = min(view.cursor[0] + 1, count)
    if not view.document.is_loaded:
        return f"{line}/{count}+"
    return f"{line}/{count} {min(100, 100 * (view.fold_end(rows[-1][0]) + 1) // count) if rows else 100}%"


def _whereabouts(view: Viewport, room: int, among: str) -> Styled:
    buffer = view.buffer
    if buffer.describe and view.cursor[0] < len(view.document.text) and (pieces := buffer.describe(view.cursor[0])):
        return _squeezed([("", " "), *pieces], room - 1)
    room -= len(among) + 2
    inside: Styled = []
    if function := view.document.findings_at(view.cursor[0]).function_at(view.cursor[0] + 1):
        for_name = room - len(function.kind) - 3 - min(len(buffer.title), max(12, room // 3))
        inside = [("", f"  {function.kind} "), ("status.accent", without_middle(function.name, max(1, for_name)))]
    title = without_start(one_line(buffer.title), max(8, room - total_width(inside)))
    return [("status.accent", " " + title), ("", among), *inside]


def _squeezed(pieces: Styled, room: int) -> Styled:
    """Shortens the longest pieces until all fit."""
    longest = room
    while longest > 6 and sum(min(len(text), longest) for _, text in pieces) > room:
        longest -= 1
    return [(name, without_middle(text, longest)) for name, text in pieces]
