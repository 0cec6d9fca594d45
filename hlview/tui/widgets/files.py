"""The tree, or list, of files."""

from functools import partial

from textual import events
from textual.strip import Strip

from hlview.tui.commands import files
from hlview.tui.drawing.lists import first_visible, tree_rows
from hlview.tui.model.modes import Task
from hlview.tui.widgets.surface import Surface


class Files(Surface):
    DEFAULT_CSS = "Files { dock: left; }"

    def draw(self, width: int, height: int) -> list[Strip]:
        return [self.strip(row, width) for row in tree_rows(self.pager.tree, self.pager.path, width, height)]

    def on_mouse_down(self, event: events.MouseDown) -> None:
        tree = self.pager.tree
        self.act(partial(self._activate, first_visible(tree.index, len(tree.entries), self.size.height) + event.y))

    def _activate(self, index: int) -> Task:
        if self.pager.mode:
            return self.pager.mode.press("escape")
        if index >= len(self.pager.tree.entries):
            return None
        self.pager.tree.move_to(index)
        return files.activate_entry(self.pager, 0)

    def on_mouse_scroll_down(self) -> None:
        self.act(lambda: self.pager.tree.move_to(self.pager.tree.index + 1))

    def on_mouse_scroll_up(self) -> None:
        self.act(lambda: self.pager.tree.move_to(self.pager.tree.index - 1))
