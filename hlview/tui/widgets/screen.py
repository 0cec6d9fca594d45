"""Textual's screen, which keeps the focus and moves it. The pager hears where it went."""

from textual import events
from textual.reactive import var
from textual.screen import Screen
from textual.widget import Widget

from hlview.tui.model.modes import Typing
from hlview.tui.model.pane import Pane
from hlview.tui.pager import Pager
from hlview.tui.widgets.pane import PaneWidget
from hlview.tui.widgets.parts import Parts


class PagerScreen(Screen[None], inherit_bindings=False):
    DEFAULT_CSS = "PagerScreen { overflow: hidden; }"
    # Otherwise each move of the focus would send the terminal the whole screen.
    focused = var[Widget | None](None, init=False)

    def __init__(self, pager: Pager, parts: Parts) -> None:
        super().__init__()
        self._pager, self._parts = pager, parts

    def on_resize(self, event: events.Resize) -> None:
        """Each new layout sends the screen its own size again. While painting is held back Textual does not merge
        those events, so an old size and a new one would follow each other for ever."""
        if event.size != self.app.size:
            event.prevent_default()

    @property
    def focus_chain(self) -> list[Widget]:
        """The tree takes a turn too: with one pane always, and otherwise while it shows."""
        panes = self._pager.panes
        has_tree = self._pager.tree.is_visible or len(panes) == 1
        return [*[self._parts.file_tree] * has_tree, *map(self._parts.widget_of, panes)]

    def watch_focused(self, widget: Widget | None) -> None:
        """The pager keeps where the focus last was, since commands still act there while a prompt has it."""
        tree = self._pager.tree
        if widget is self._parts.file_tree:
            tree.has_focus = tree.is_visible = True
        elif isinstance(widget, PaneWidget):
            self._pager.panes.focused, tree.has_focus = widget.pane, False

    def focus_pane(self, pane: Pane) -> None:
        self.set_focus(self._parts.widget_of(pane), scroll_visible=False)

    def lend_focus_to_editor(self) -> None:
        """While there is something to type. Afterwards it goes back."""
        pager, parts = self._pager, self._parts
        if isinstance(pager.mode, Typing):
            self.set_focus(parts.mounted(parts.editor), scroll_visible=False)
        elif self.focused in (None, parts.editor):
            self.set_focus(parts.file_tree if pager.tree.has_focus else parts.widget_of(pager.pane), False)
