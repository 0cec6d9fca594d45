"""Says which widgets show and how large a list wants to be. Textual shares the room out."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from textual.app import ComposeResult
from textual.geometry import Region, Size
from textual.reactive import var
from textual.strip import Strip
from textual.widget import Widget

from hlview.tui.commands import files, pointing
from hlview.tui.drawing import lists
from hlview.tui.drawing.screen import prompt_field
from hlview.tui.model import geometry
from hlview.tui.model.modes import Prompt, Typing
from hlview.tui.model.pane import Pane
from hlview.tui.model.picker import Picker
from hlview.tui.pager import Pager
from hlview.tui.widgets.line_editor import LineEditor
from hlview.tui.widgets.pane import PaneWidget
from hlview.tui.widgets.panel import Panel
from hlview.tui.widgets.row_list import RowList
from hlview.tui.widgets.status import Status
from hlview.tui.widgets.surface import Act

W = TypeVar("W", bound=Widget)


class Parts(Widget):
    """Each widget is mounted once, when it is first needed, and hidden while it is not."""

    DEFAULT_CSS = """
    Parts { layers: default over top; }
    Status { split: bottom; height: 1; }
    #tree { split: left; }
    PaneWidget { width: 1fr; height: 1fr; }
    #choices { layer: top; position: absolute; }
    LineEditor { layer: top; position: absolute; height: 1; }
    """
    virtual_size = var(Size(0, 0))  # As for a `Surface`.

    def __init__(self, pager: Pager, act: Act, on_ready: Callable[[], object]) -> None:
        """`on_ready` is called whenever a widget has been mounted."""
        super().__init__()
        self._pager, self._act, self._on_ready = pager, act, on_ready
        self._status, self._panel, self.editor = Status(pager, act), Panel(pager, act), LineEditor(pager)
        self._choices = RowList(
            "choices", pager, act, partial(pointing.click_in_list, pager), partial(pointing.wheel_in_list, pager)
        )
        self.file_tree = RowList("tree", pager, act, partial(files.click_in_tree, pager), pager.tree.move)
        self._pane_widgets = [PaneWidget(pager, act, pager.pane)]
        self._regions: dict[Widget, Region] = {}
        self._laid_over: dict[Widget, Region] = {}
        self._arranged_for: object = None
        self._tree_measured: tuple[object, int] = None, 0

    def render_lines(self, crop: Region) -> list[Strip]:
        return []  # The widgets cover it.

    def compose(self) -> ComposeResult:
        return [self._status, *[self.file_tree] * self._pager.tree.is_visible, *self._pane_widgets]

    @property
    def clickable(self) -> list[Widget]:
        return [each for each in (*self._pane_widgets, self._panel, self._choices, self.file_tree) if each.is_running]

    def mount_the_rest(self) -> None:
        """So that the first prompt or list need not wait."""
        for widget in self.editor, self._panel, self._choices:
            self.mounted(widget)

    def mounted(self, widget: W) -> W:
        """It has its place at once, though it is not ready for more."""
        if widget.parent is None and self.is_attached:  # It is not, once the application has been told to exit.
            widget.display = False
            self.mount(widget)
            widget.call_later(self._on_ready)
        return widget

    def widget_of(self, pane: Pane) -> PaneWidget:
        widgets, panes = self._pane_widgets, self._pager.panes
        if widget := next((each for each in widgets if each.pane is pane), None):
            return widget
        if widget := next((each for each in widgets if each.pane not in panes), None):
            widget.pane = pane
            return widget
        widgets.append(PaneWidget(self._pager, self._act, pane))
        return self.mounted(widgets[-1])

    def lay_out(self) -> list[Size]:
        """The size of each pane. A key that was typed ahead needs it before Textual would next lay the screen out."""
        pager, panes = self._pager, self._pager.panes
        widgets = [self.widget_of(pane) for pane in panes]
        tree_width, panel_styles = self._tree_width(), self._panel.wanted_styles()
        panes.choose_direction(pager.width - tree_width)
        shape = pager.width, pager.height, widgets, panes.side_by_side, tree_width, panel_styles
        if shape != self._arranged_for:
            self._arranged_for = shape
            # In the order in which they take their room.
            shown = [self._status, *[self._panel] * bool(panel_styles), *[self.file_tree] * bool(tree_width), *widgets]
            self._show(shown, among=[self._panel, self.file_tree, *self._pane_widgets])
            self.styles.layout = "horizontal" if panes.side_by_side else "vertical"
            self.file_tree.styles.width = tree_width
            self._panel.restyle(panel_styles)
            self.sort_children(key=lambda child: shown.index(child) if child in shown else len(shown))
            placements = self.arrange(Size(pager.width, pager.height)).placements
            self._regions = {each.widget: each.region for each in placements}
        return [self._regions.get(widget, Region()).size for widget in widgets]

    def _show(self, shown: list[Widget], among: list[Widget]) -> None:
        for widget in among:
            if widget in shown:
                self.mounted(widget)
            widget.display = widget in shown

    def _tree_width(self) -> int:
        tree, width = self._pager.tree, self._pager.width
        if not tree.is_visible:
            return 0
        if self._tree_measured[0] != (tree.entries, width):
            self._tree_measured = (tree.entries, width), geometry.width_of_tree(tree.entries, width)
        return self._tree_measured[1]

    def redraw(self) -> None:
        pager, tree, regions = self._pager, self._pager.tree, self._regions
        for surface in self._status, self._panel, *self._pane_widgets:
            if surface in regions:
                surface.redraw(*regions[surface].size)
        if self.file_tree in regions:
            entries = tree.entries or (tree.no_files if tree.is_listed else tree.not_yet)
            draw = partial(lists.tree_row, tree, pager.path)
            self.file_tree.show(regions[self.file_tree].size, entries, tree.index, draw, (pager.path, tree.has_focus))
        self._redraw_choices(regions.get(self._panel, Region()))
        self._redraw_editor(regions.get(self._panel, Region()))

    def _redraw_choices(self, panel: Region) -> None:
        picker, region = self._pager.mode, Region()
        if isinstance(picker, Picker) and picker.matches:
            region = panel.shrink((1, 0, len(lists.picker_details(picker, *panel.size)), 0))
            draw = partial(lists.choice_row, picker)
            self._choices.show(region.size, picker.matches, picker.index, draw, picker.widest_where)
        self._lay_over(self._choices, region)

    def _redraw_editor(self, panel: Region) -> None:
        mode, region = self._pager.mode, Region()
        if isinstance(mode, Typing) and self.editor.is_mounted:
            if isinstance(mode, Picker):
                row, columns = panel, lists.picker_heading(mode, panel.width)[1]
            else:
                assert isinstance(mode, Prompt)
                row = self._regions[self._status]
                columns = prompt_field(mode, row.width)
            region = Region(row.x + columns.start, row.y, len(columns), min(1, row.height))
            self.editor.show(mode, "panel" if isinstance(mode, Picker) else "status")
        self._lay_over(self.editor, region)

    def _lay_over(self, widget: Widget, region: Region) -> None:
        """Puts a widget on the blank that the panel or the status line has left for it."""
        if region == self._laid_over.get(widget, Region()):
            return
        self._laid_over[widget] = region
        self._show([widget] * bool(region.area), among=[widget])
        if region.area:
            self.refresh(region)  # Textual misses the change if it has been asked for a widget's place meanwhile.
            widget.styles.offset, widget.styles.width, widget.styles.height = region.offset, *region.size
