"""Clicks, drags and the wheel in a pane. Cells count from the corner of its frame."""

from hlview.tui.commands import copying, folding
from hlview.tui.model.modes import Reading, Task
from hlview.tui.model.pane import Pane, Selection
from hlview.tui.model.picker import Picker
from hlview.tui.model.text import Position
from hlview.tui.pager import Pager

_WHEEL_ROWS = 3


class _Drag:
    """Where the button went down, and in what. Keys typed before it comes up may have changed what shows."""

    start: Position = (0, 0)
    within: tuple[object, ...] = ()


def _shown(pager: Pager) -> tuple[object, ...]:
    return pager.view, pager.document.text, pager.mode


def _in_code(pager: Pager, x: int, y: int) -> tuple[int, int]:
    columns, rows = pager.panes.frame(pager.pane)
    return x - columns - pager.view.gutter.width, y - rows


def wheel(pager: Pager, pane: Pane, direction: int) -> Task:
    pager.stop_follow_up()
    if isinstance(pager.mode, Picker | Reading):
        return pager.mode.press("down" if direction > 0 else "up")
    if pane in pager.panes:
        pane.view.scroll(direction * _WHEEL_ROWS)
    return None


def wheel_in_list(pager: Pager, direction: int) -> Task:
    return wheel(pager, pager.pane, direction)


def click_in_list(pager: Pager, index: int) -> Task:
    if not isinstance(pager.mode, Picker):
        return None
    pager.mode.move_to(index)
    return pager.mode.press("enter")


def press(pager: Pager, pane: Pane, x: int, y: int) -> Task:
    pager.message = ""
    pager.stop_follow_up()
    if pager.mode:
        return None if isinstance(pager.mode, Picker) else pager.mode.press("escape")
    if pane not in pager.panes:
        return None
    pager.focus(pane)
    view, (x, y) = pager.view, _in_code(pager, x, y)
    pager.pane.selection = None
    if y < 0 or (position := view.position_at(x, y)) is None:
        return None
    if y < len(pinned := view.pinned()):
        pager.remember()
        view.go_to((pinned[y], 0), rows_above=y)
        return None
    view.cursor = position
    if y - len(pinned) < len(view.rows()) and folding.is_handle(pager, x):
        return folding.toggle(pager, 0)
    drag = pager.state(_Drag)
    drag.start, drag.within = position, _shown(pager)
    return None


def drag(pager: Pager, x: int, y: int) -> None:
    state, view, (x, y) = pager.state(_Drag), pager.view, _in_code(pager, x, y)
    if state.within != _shown(pager):
        return
    if y >= view.height or (y <= 0 and view.cursor[0] == view.top[0] != state.start[0]):
        view.scroll(1 if y > 0 else -1)
    if (position := view.position_at(x, y)) and (position != state.start or pager.pane.selection):
        pager.pane.selection, view.cursor = Selection(state.start, by_lines=False), position


def release(pager: Pager, x: int, y: int) -> None:
    state = pager.state(_Drag)
    if state.within == _shown(pager):
        drag(pager, x, min(y, pager.view.height - 1 + pager.panes.frame(pager.pane)[1]))
        copying.copy_selection(pager)
    state.within = ()
