"""The rows of a list to pick from, of text to read and of the tree of files."""

from __future__ import annotations

import textwrap
from typing import Any

from hlview.render import layout
from hlview.tui.drawing.pieces import fitted, shrunk, total_width, without_middle, without_start
from hlview.tui.model.modes import Field, Reading
from hlview.tui.model.picker import Picker
from hlview.tui.model.text import Styled
from hlview.tui.model.tree import FileTree


def first_visible(chosen: int, count: int, rows: int) -> int:
    """Where a list starts, so that the chosen entry is near the middle."""
    return max(0, min(chosen - rows // 2, count - rows))


def typed(field: Field, room: int) -> Styled:
    """A field's text with its cursor, scrolled so that the cursor shows."""
    before = field.text[: field.cursor][-max(1, room - 1) :]
    while before and layout.width_of(before) >= room:
        before = before[1:]
    under, after = field.text[field.cursor : field.cursor + 1], field.text[field.cursor + 1 :]
    return [("", before), ("match.current", under or " "), ("", after)]


def picker_heading(picker: Picker[Any], width: int) -> Styled:
    count = f" {picker.index + bool(picker.matches)}/{len(picker.matches)}{'+' * picker.is_filling} "
    title = f" {without_middle(picker.title, max(8, width * 2 // 3 - len(count)))} "
    left = [("header", title), *typed(picker.field, width - layout.width_of(title) - len(count))]
    return fitted([*left, ("", " " * (width - total_width(left) - len(count))), ("gutter", count)], width, "panel")


def picker_details(picker: Picker[Any], width: int, most_rows: int) -> list[Styled]:
    pieces = picker.details(picker.chosen.value) if picker.chosen else []
    rows = [[(name, " " + row)] for name, text in pieces for row in textwrap.wrap(text[:400], max(4, width - 2))]
    return [fitted(row, width, "panel") for row in [[], *rows][:most_rows]] if rows else []


def picker_entries(picker: Picker[Any], width: int, height: int) -> list[Styled]:
    first = first_visible(picker.index, len(picker.matches), height)
    rows = []
    for index, choice in enumerate(picker.matches[first : first + height], first):
        over = "panel.selected" if index == picker.index else ""
        rows.append(fitted([("", " "), *shrunk(choice.styled, choice.shrinks, width - 2)], width, "panel", over))
    if not rows:
        rows.append(fitted([("gutter", " looking…" if picker.is_filling else " no match")], width, "panel"))
    return (rows + [fitted([], width, "panel")] * height)[:height]


def reading_rows(reading: Reading, width: int, height: int) -> list[Styled]:
    lines = [[("header", reading.title)], *reading.rows[reading.top : reading.top + height]]
    return [fitted([("", " "), *line], width, "panel") for line in (lines + [[]] * height)[:height]]


def tree_rows(tree: FileTree, open_path: str, width: int, height: int) -> list[Styled]:
    first = first_visible(tree.index, len(tree.entries), height)
    rows = []
    for index, entry in enumerate(tree.entries[first : first + height], first):
        marker = ("▾ " if tree.is_expanded(entry) else "▸ ") if entry.is_folder else "  " * bool(tree.folders)
        name = "header" if entry.path == open_path else "function" if entry.is_folder else ""
        indent = " " + "  " * entry.depth + marker
        label = (without_middle if tree.folders else without_start)(entry.label, max(4, width - len(indent) - 1))
        over = "panel.selected" if index == tree.index and tree.has_focus else ""
        rows.append(fitted([("gutter", indent), (name, label)], width, "panel", over))
    if not rows:
        rows.append(fitted([("gutter", " no files" if tree.is_listed else " reading…")], width, "panel"))
    return (rows + [fitted([], width, "panel")] * height)[:height]
