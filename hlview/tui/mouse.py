"""Clicks, drags and the wheel, in cells of the screen."""

from hlview.tui.buffer import Selection
from hlview.tui.commands import copying, files
from hlview.tui.modes import Picker, Reading, Task, first_visible
from hlview.tui.pager import Pager
from hlview.tui.search import Position

_WHEEL_ROWS = 3


class Mouse:
    def __init__(self, pager: Pager) -> None:
        self._pager = pager
        self._pressed_at: Position | None = None

    def wheel(self, x: int, direction: int) -> None:
        pager = self._pager
        pager.stop_follow_up()
        if isinstance(pager.mode, Picker | Reading):
            pager.mode.press("down" if direction > 0 else "up")
        elif x < pager.tree_width():
            pager.tree.move_to(pager.tree.index + direction)
        else:
            pager.view.scroll(direction * _WHEEL_ROWS)

    def press(self, x: int, y: int) -> Task:
        pager, mode = self._pager, self._pager.mode
        pager.message = ""
        if isinstance(mode, Picker):
            top = 1 if mode.side_width else pager.height - pager.panel_height()
            index = first_visible(mode.index, len(mode.matches), mode.rows) + y - top
            if (
                (mode.side_width and x < pager.width - pager.picker_width())
                or not 0 <= y - top < mode.rows
                or index >= len(mode.matches)
            ):
                return None
            mode.move_to(index)
            return mode.press("enter")
        if mode:
            return mode.press("escape")
        if x < pager.tree_width():
            tree = pager.tree
            tree.move_to(first_visible(tree.index, len(tree.entries), pager.height - 1) + y)
            return files.activate_entry(pager, 0)
        pager.tree.has_focus, pager.buffer.selection = False, None
        self._pressed_at = self._position(x, y)
        pager.view.cursor = self._pressed_at or pager.view.cursor
        return None

    def drag(self, x: int, y: int) -> None:
        pager = self._pager
        if self._pressed_at is None:
            return
        if y >= pager.view.height or (y <= 0 and pager.view.cursor[0] == pager.view.top[0] != self._pressed_at[0]):
            pager.view.scroll(1 if y > 0 else -1)
        if (position := self._position(x, y)) and (position != self._pressed_at or pager.buffer.selection):
            pager.buffer.selection, pager.view.cursor = Selection(self._pressed_at, by_lines=False), position

    def release(self, x: int, y: int) -> None:
        if self._pressed_at:
            self.drag(x, min(y, self._pager.view.height - 1))
            self._pressed_at = None
            copying.copy_selection(self._pager)

    def _position(self, x: int, y: int) -> Position | None:
        pager = self._pager
        return pager.view.position_at(x - pager.tree_width() - pager.gutter_width(), y)
