"""Starts the pager before Textual is imported, and draws its whole screen once that has settled.

This is the early screen wherever `first_screen` cannot tell what will show: with a tree, two panes, a filter or folds.
"""

import time
from contextlib import nullcontext
from functools import partial
from threading import Event

from hlview.base import terminal
from hlview.base.settings import NO_END
from hlview.render.choice import look_for
from hlview.tui.commands import files
from hlview.tui.commands.all_features import all_features
from hlview.tui.console import Console
from hlview.tui.drawing.lists import tree_row
from hlview.tui.drawing.rows import code_rows
from hlview.tui.drawing.screen import pane_marks, status_pieces
from hlview.tui.drawing.status import title_row
from hlview.tui.drawing.styles import encoded_screen
from hlview.tui.first_screen import DIGITS_FOR_A_PIPE
from hlview.tui.keys import Keyboard
from hlview.tui.model import geometry
from hlview.tui.model.pane import Pane
from hlview.tui.model.text import Styled
from hlview.tui.pager import Pager
from hlview.tui.palette import Palette

# After that Textual would have been ready, so it is no use to hold it up any longer.
_MOST_SECONDS = 0.25
_SECONDS_BETWEEN_LOOKS = 0.01


def open_early(pager: Pager, console: Console) -> Keyboard:
    """Draws the pager's own screen if that settles soon. Returns its queue, on which the rest of the opening waits."""
    deadline = time.monotonic() + _MOST_SECONDS
    opening = _Opening(pager)
    while not (has_settled := opening.has_settled()) and time.monotonic() < deadline:
        console.look_for_quit()
    if has_settled or not pager.path:  # While a large folder is listed, there is no text that could move.
        background = console.question.background
        pager.palette = Palette(look_for(pager.settings, lambda: background), background)
        console.write(encoded_screen(opening.rows(), pager.palette.look, background))
    return opening.keyboard


class _Opening:
    """The pager's host until Textual is there. No key is run meanwhile, so it only has to share the screen out."""

    suspend = nullcontext

    def __init__(self, pager: Pager) -> None:
        self._pager = pager
        self._news = Event()
        pager.host, pager.wake = self, self._news.set
        pager.width, pager.height = terminal.size()
        self.keyboard = Keyboard(pager, all_features())
        self.keyboard.run()
        self.keyboard.enqueue(lambda: files.start(pager, all_features()))

    def has_settled(self) -> bool:
        """Goes as far as it can, and waits a moment for news if that is not far enough."""
        self._news.clear()
        was_complete = self._is_complete()  # News that comes during a run may need another.
        self.keyboard.run()
        if not self._is_complete():
            self._news.wait(_SECONDS_BETWEEN_LOOKS)
            return False
        for pane in self._pager.panes:
            if not pane.document.is_loaded:
                pane.buffer.least_digits = DIGITS_FOR_A_PIPE
        return was_complete

    def _is_complete(self) -> bool:
        pager = self._pager
        return not pager.is_busy and pager.tree.is_listed and all(map(_has_all_rows, pager.panes))

    def rows(self) -> list[Styled]:
        pager, sizes = self._pager, self.lay_out()
        panes = [_pane_rows(pager, pane, *size) for pane, size in zip(pager.panes, sizes, strict=True)]
        columns = panes if pager.panes.side_by_side else [[row for rows in panes for row in rows]]
        if width := self._tree_width():
            columns.insert(0, _tree_rows(pager, width, pager.height - 1))
        rows = [[piece for part in parts for piece in part] for parts in zip(*columns, strict=False)]
        return [*rows, status_pieces(pager, pager.width)]

    def _tree_width(self) -> int:
        tree = self._pager.tree
        return geometry.width_of_tree(tree.entries, self._pager.width) if tree.is_visible else 0

    def lay_out(self) -> list[tuple[int, int]]:
        panes, width = self._pager.panes, self._pager.width - self._tree_width()
        panes.choose_direction(width)
        return geometry.pane_sizes(len(panes), width, self._pager.height - 1, panes.side_by_side)

    def focus_pane(self, pane: Pane) -> None:
        self._pager.panes.focused, self._pager.tree.has_focus = pane, False

    def _only_for_keys(self, *_: object, **__: object) -> None:
        raise AssertionError("no key is run before Textual is there")

    exit = move_focus = edit = repaint = copy_to_clipboard = _only_for_keys


def _has_all_rows(pane: Pane) -> bool:
    document, view = pane.document, pane.view
    is_read = document.is_loaded if document.is_file else document.has_line(view.top[0] + view.height)
    is_painted = all(document.is_painted(index) for index, _ in view.rows()[-1:])
    return is_read and is_painted and not pane.is_aiming and (document.is_scanned or not view.folds.hides_inactive)


def _pane_rows(pager: Pager, pane: Pane, width: int, height: int) -> list[Styled]:
    has_rule, has_title = pager.panes.frame(pane)
    has_focus = pane is pager.pane and not pager.tree.has_focus
    rows = code_rows(pane.view, partial(pane_marks, pager, pane, NO_END), has_focus)
    rows += [[("", " " * (width - has_rule))]] * height
    title = [[("gutter", "┬")] * has_rule + title_row(pane.view, width - has_rule, has_focus)] * has_title
    return [*title, *([("gutter", "│")] * has_rule + row for row in rows)][:height]


def _tree_rows(pager: Pager, width: int, height: int) -> list[Styled]:
    tree = pager.tree
    entries = list(enumerate(tree.entries or (tree.no_files if tree.is_listed else tree.not_yet)))
    top = max(0, min(tree.index - height // 2, len(entries) - height))
    rows = [tree_row(tree, pager.path, entry, at == tree.index, width) for at, entry in entries[top : top + height]]
    return rows + [[("panel", " " * width)]] * (height - len(rows))
