"""One pane: its frame, its code with whatever is marked on it, and what the mouse does there."""

import time
from functools import partial

from textual import events
from textual.strip import Strip

from hlview.tui.commands import pointing
from hlview.tui.drawing.rows import Plan, row_pieces, row_plans
from hlview.tui.drawing.screen import pane_marks
from hlview.tui.drawing.status import title_row
from hlview.tui.model.pane import Pane
from hlview.tui.pager import Pager
from hlview.tui.widgets.surface import Act, Surface

_SECONDS_FOR_MATCHES = 0.012
_MOST_ROWS_KEPT = 2000


class PaneWidget(Surface, can_focus=True):
    """When its pane is closed it waits for another, so that it is mounted once however panes come and go."""

    # A click takes its turn among the keys. Otherwise those that still wait would go to the pane that was clicked.
    FOCUS_ON_CLICK = False

    def __init__(self, pager: Pager, act: Act, pane: Pane) -> None:
        super().__init__(pager, act)
        self.pane = pane
        self._strips: dict[Plan, Strip] = {}
        self._drawn_for: tuple[object, ...] = ()

    def draw(self, width: int, height: int) -> list[Strip]:
        pager, pane = self.pager, self.pane
        has_rule, has_title = pager.panes.frame(pane)
        conditions = pager.palette, pane.view.width, width, has_rule
        if conditions != self._drawn_for or len(self._strips) > _MOST_ROWS_KEPT:
            self._strips, self._drawn_for = {}, conditions
        has_focus = pane is pager.pane and not pager.tree.has_focus
        marker = partial(pane_marks, pager, pane, time.monotonic() + _SECONDS_FOR_MATCHES)
        rule = [("gutter", "│")] * has_rule
        strips = []
        if has_title:
            strips.append(self.strip([("gutter", "┬")] * has_rule + title_row(pane.view, width - has_rule, has_focus)))
        for plan in row_plans(pane.view, marker, has_focus and not pane.selection):
            if plan not in self._strips:
                cells = has_rule + pane.view.gutter.width + pane.view.width
                self._strips[plan] = self.strip(rule + row_pieces(plan, pane.view.width), cells)
            strips.append(self._strips[plan])
        return strips + [self.strip([*rule, ("", " " * (width - has_rule))], width)] * (height - len(strips))

    def on_focus(self, event: events.Focus | events.Blur) -> None:
        """Textual would send the terminal the whole pane, of which only the title and the cursor change."""
        self.set_reactive(PaneWidget.has_focus, isinstance(event, events.Focus))
        event.prevent_default()

    on_blur = on_focus

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.button == 1:
            self.capture_mouse()
            self.act(partial(pointing.press, self.pager, self.pane, event.x, event.y))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button == 1:
            self.act(partial(pointing.drag, self.pager, event.x, event.y))

    def on_mouse_up(self, event: events.MouseUp) -> None:
        self.release_mouse()
        self.act(partial(pointing.release, self.pager, event.x, event.y))

    def on_mouse_scroll_down(self) -> None:
        self.act(partial(pointing.wheel, self.pager, self.pane, 1))

    def on_mouse_scroll_up(self) -> None:
        self.act(partial(pointing.wheel, self.pager, self.pane, -1))
