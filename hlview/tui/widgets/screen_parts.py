"""Mounts each widget once, when it is first needed, and keeps them all in step with the pager's state."""

from collections.abc import Iterator
from functools import partial
from typing import TypeVar

from textual.containers import Container
from textual.geometry import Region
from textual.widget import Widget

from hlview.tui.commands import files, pointing
from hlview.tui.drawing import lists
from hlview.tui.model import geometry
from hlview.tui.model.modes import Prompt
from hlview.tui.model.picker import Picker
from hlview.tui.pager import Pager
from hlview.tui.widgets.line_editor import LineEditor
from hlview.tui.widgets.pane import PaneWidget
from hlview.tui.widgets.panel import Panel
from hlview.tui.widgets.row_list import RowList
from hlview.tui.widgets.status import Status
from hlview.tui.widgets.surface import Act

W = TypeVar("W", bound=Widget)


class ScreenParts:
    def __init__(self, pager: Pager, act: Act) -> None:
        self._pager = pager
        self._act = act
        self._panes = [PaneWidget(pager, act, 0)]
        self._pane_area = Container(*self._panes)
        self._status, self._panel, self._editor = Status(pager, act), Panel(pager, act), LineEditor(pager)
        self._choices = RowList(pager, act, partial(pointing.click_in_list, pager), partial(pointing.wheel, pager, 0))
        self._tree = RowList(
            pager, act, partial(files.click_in_tree, pager), lambda rows: pager.tree.move_to(pager.tree.index + rows)
        )
        self._tree.styles.layer = "tree"
        self._mounted: list[Widget] = [self._pane_area, self._status, *[self._tree] * pager.tree.is_visible]

    def __iter__(self) -> Iterator[Widget]:
        return iter(self._mounted)

    @property
    def clickable(self) -> list[Widget]:
        return [each for each in (*self._panes, self._panel, self._choices, self._tree) if each.is_running]

    def editor(self) -> LineEditor | None:
        return self._ready(self._editor)

    def mount_the_rest(self) -> None:
        """So that the first prompt or list need not wait."""
        for widget in self._panel, self._choices, self._editor:
            self._ready(widget)

    def _ready(self, widget: W, is_needed: object = True) -> W | None:
        """The widget if it is mounted. If it is needed, it soon will be, and the pager hears of that."""
        if is_needed and widget not in self._mounted:
            self._mounted.append(widget)
            screen = self._pane_area.screen
            screen.mount(widget)
            widget.call_later(self._pager.notify)
        return widget if widget.is_mounted else None

    def redraw(self) -> None:
        pager, mode = self._pager, self._pager.mode
        above = max(0, pager.height - 1)
        self._redraw_tree(Region(0, 0, pager.tree_width(), above))
        self._redraw_panes()
        self._status.redraw(pager.width, 1)
        region = self._panel_region(above)
        if panel := self._ready(self._panel, region.area):
            panel.styles.offset = region.offset
            panel.redraw(*region.size)
        picker = mode if isinstance(mode, Picker) else None
        if choices := self._ready(self._choices, picker):
            below = len(lists.picker_details(picker, *region.size)) if picker else 0
            inside = region.shrink((1, 0, below, 0)) if picker and picker.matches else Region()
            entries, index, widest = (picker.matches, picker.index, picker.widest_where) if picker else ((), 0, 0)
            choices.show(inside, entries, index, partial(lists.choice_row, widest))
        if editor := self._ready(self._editor, picker or isinstance(mode, Prompt)):
            editor.screen.set_focus(editor, scroll_visible=False)
            if isinstance(mode, Prompt):
                columns = self._status.field(mode, pager.width)
                editor.place(mode, Region(columns.start, above, len(columns), 1), "status")
            else:
                columns = lists.picker_heading(picker, region.width)[1] if picker and region.area else range(0)
                editor.place(picker, Region(region.x + columns.start, region.y, len(columns), 1), "panel")

    def _redraw_tree(self, region: Region) -> None:
        pager, tree = self._pager, self._pager.tree
        self._pane_area.styles.offset = region.width, 0
        if widget := self._ready(self._tree, region.area):
            entries = tree.entries or (tree.no_files if tree.is_listed else tree.not_yet)
            draw = partial(lists.tree_row, tree, pager.path)
            widget.show(region, entries, tree.index, draw, (pager.path, tree.has_focus))

    def _redraw_panes(self) -> None:
        panes = self._pager.panes
        self._pane_area.styles.layout = "horizontal" if panes.side_by_side else "vertical"
        for place in range(len(self._panes), len(panes)):
            self._panes.append(PaneWidget(self._pager, self._act, place))
            self._pane_area.mount(self._panes[-1])
        for place, widget in enumerate(self._panes):
            widget.redraw(*(panes.sizes[place] if place < len(panes) else (0, 0)))

    def _panel_region(self, above: int) -> Region:
        pager, mode = self._pager, self._pager.mode
        if not (isinstance(mode, Picker) and mode.beside):
            return Region(0, above - pager.panel_height, pager.width, pager.panel_height)
        # It covers code, so that no line moves when it opens; but not the pane that it is about, if there are others.
        width = geometry.side_list_width(max(mode.widest, len(mode.title) + 16), pager.width)
        is_on_the_left = pager.panes.side_by_side and 2 * pager.panes.place >= len(pager.panes)
        return Region(0 if is_on_the_left else pager.width - width, 0, width, above)
