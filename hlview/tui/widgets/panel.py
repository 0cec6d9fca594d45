"""The panel beside or below the code: text to read, or the heading and the details around a list."""

from textual.strip import Strip

from hlview.tui.drawing import lists
from hlview.tui.drawing.pieces import fitted
from hlview.tui.model.modes import Reading
from hlview.tui.model.picker import Picker
from hlview.tui.widgets.surface import Surface


class Panel(Surface):
    DEFAULT_CSS = "Panel { position: absolute; layer: over; width: 0; height: 0; }"

    def draw(self, width: int, height: int) -> list[Strip]:
        mode = self.pager.mode
        if isinstance(mode, Picker):
            details = lists.picker_details(mode, width, height)
            notice = fitted([("gutter", " looking…" if mode.is_filling else " no match")], width, "panel")
            # The list itself covers these.
            between = [notice] * (not mode.matches) + [fitted([], width, "panel")] * height
            rows = [lists.picker_heading(mode, width)[0], *between[: height - 1 - len(details)], *details]
        else:
            rows = lists.reading_rows(mode, width, height) if isinstance(mode, Reading) else []
        return [self.strip(row, width) for row in rows]

    def on_mouse_down(self) -> None:
        self._press("escape")

    def on_mouse_scroll_down(self) -> None:
        self._press("down")

    def on_mouse_scroll_up(self) -> None:
        self._press("up")

    def _press(self, key: str) -> None:
        self.act(lambda: self.pager.mode.press(key) if isinstance(self.pager.mode, Reading) else None)
