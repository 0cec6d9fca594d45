"""The panel beside or below the code: a list to pick from, or text to read."""

from functools import partial
from typing import Any

from textual import events
from textual.strip import Strip

from hlview.tui.drawing import lists
from hlview.tui.model.modes import Reading, Task
from hlview.tui.model.picker import Picker
from hlview.tui.widgets.surface import Surface


class Panel(Surface):
    DEFAULT_CSS = "Panel { position: absolute; }"

    def draw(self, width: int, height: int) -> list[Strip]:
        mode = self.pager.mode
        if isinstance(mode, Picker):
            details = lists.picker_details(mode, width, height // 3)
            entries = lists.picker_entries(mode, width, height - 1 - len(details))
            rows = [lists.picker_heading(mode, width), *entries, *details]
        else:
            rows = lists.reading_rows(mode, width, height) if isinstance(mode, Reading) else []
        return [self.strip(row, width) for row in rows]

    def on_mouse_down(self, event: events.MouseDown) -> None:
        mode, (width, height) = self.pager.mode, self.size
        if isinstance(mode, Picker):
            rows = height - 1 - len(lists.picker_details(mode, width, height // 3))
            if 0 < event.y <= rows:
                index = lists.first_visible(mode.index, len(mode.matches), rows) + event.y - 1
                self.act(partial(self._choose, mode, index))
        else:
            self._press("escape")

    def _choose(self, picker: Picker[Any], index: int) -> Task:
        if picker is not self.pager.mode or index >= len(picker.matches):
            return None
        picker.move_to(index)
        return picker.press("enter")

    def on_mouse_scroll_down(self) -> None:
        self._press("down")

    def on_mouse_scroll_up(self) -> None:
        self._press("up")

    def _press(self, key: str) -> None:
        self.act(lambda: self.pager.mode.press(key) if self.pager.mode else None)
