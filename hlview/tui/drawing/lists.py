"""The rows of a list to pick from, of text to read and of the tree of files."""

from __future__ import annotations

import textwrap
from typing import Any

from hlview.base.stand_ins import one_line
from hlview.render import layout
from hlview.render.layout import without_middle, without_start
from hlview.tui.drawing.pieces import fitted, shrunk, total_width
from hlview.tui.model.modes import Reading
from hlview.tui.model.picker import Choice, Picker
from hlview.tui.model.text import Styled
from hlview.tui.model.tree import Entry, FileTree

_SHORT_LIST = 12
_AFTER_A_MATCH = 8


def width_beside(picker: Picker[Any], width: int) -> int:
    """A list beside the code is as wide as its entries, but leaves the code some room."""
    return min(max(picker.widest + 2, len(picker.title) + 18, 24), width * 5 // 8 if width < 110 else width // 2)


def height_beside(picker: Picker[Any], height: int) -> int:
    """A plain menu, such as that of themes, leaves the code under it in view."""
    return height if picker.details else min(height, len(picker.choices) + 1, max(_SHORT_LIST, height // 3))


def height_below(picker: Picker[Any], height: int) -> int:
    """A list that fills as results come takes all that it may, so that it does not grow under the reader's eyes."""
    most = min(max(_SHORT_LIST, height // 3), height // 2)
    return most if picker.job or picker.is_filling else min(most, max(len(picker.choices), 1) + 1)


def picker_heading(picker: Picker[Any], width: int) -> tuple[Styled, range]:
    """The row, and the columns in it that are left for typing."""
    count = f" {picker.index + bool(picker.matches)}/{len(picker.matches)}{'+' * picker.is_growing} "
    count = count.rjust(2 * len(str(len(picker.choices))) + 3)  # So that typing does not change the field's width.
    title = f" {without_middle(one_line(picker.title), max(8, width * 2 // 3 - len(count)))} "
    field = range(layout.width_of(title), width - len(count))
    return fitted([("header", title), ("", " " * len(field)), ("gutter", count)], width, "panel"), field


def picker_details(picker: Picker[Any], width: int, height: int) -> list[Styled]:
    """The rows under the list, in a panel of that size."""
    pieces = picker.details(picker.chosen.value) if picker.details and picker.chosen else []
    rows = [[(name, " " + row)] for name, text in pieces for row in textwrap.wrap(text[:400], max(4, width - 2))]
    return [fitted(row, width, "panel") for row in [*[[]] * picker.beside, *rows][: height // 3]] if rows else []


def choice_row(picker: Picker[Any], choice: Choice[Any], is_chosen: bool, width: int) -> Styled:
    room = min(picker.widest_where, max(20, width * 3 // 10))
    where = [("header", without_middle(choice.where, room).ljust(room) + "  ")] if choice.where else []
    least = 12 if picker.beside else max(12, width * 2 // 5)
    pieces = [("", " "), *where, *shrunk(choice.styled, choice.shrinks, width - 2, least)]
    return fitted(_with_match_in_view(pieces, width), width, "panel", "panel.selected" * is_chosen)


def _with_match_in_view(pieces: Styled, width: int) -> Styled:
    """What leads up to a match loses its start."""
    at = next((at for at, (name, _) in enumerate(pieces) if name == "match"), 0)
    if not at or (excess := total_width(pieces[: at + 1]) + _AFTER_A_MATCH - width) <= 0:
        return pieces
    name, text = pieces[at - 1]
    return [*pieces[: at - 1], (name, without_start(text, max(2, layout.width_of(text) - excess))), *pieces[at:]]


def reading_rows(reading: Reading, width: int, height: int) -> list[Styled]:
    lines = [[("header", reading.title)], *reading.rows[reading.top : reading.top + height]]
    return [fitted([("", " "), *line], width, "panel") for line in (lines + [[]] * height)[:height]]


def tree_row(tree: FileTree, open_path: str, entry: Entry, is_chosen: bool, width: int) -> Styled:
    marker = ("▾ " if tree.is_expanded(entry) else "▸ ") if entry.is_folder else "  " * bool(tree.folders)
    name = "header" if entry.path == open_path else "function" if entry.is_folder else ""
    indent = " " + "  " * entry.depth + marker
    label = (without_middle if tree.folders else without_start)(entry.label, max(4, width - len(indent) - 1))
    return fitted(
        [("gutter", indent), (name, label)], width, "panel", "panel.selected" * (is_chosen and tree.has_focus)
    )
