"""The panel beside or below the code: text to read, or the heading and the details around a list."""

from textual.strip import Strip

from hlview.tui.drawing import lists
from hlview.tui.drawing.pieces import fitted
from hlview.tui.model.modes import Reading
from hlview.tui.model.picker import Picker
from hlview.tui.widgets.surface import Surface

Styles = dict[str, object]
_COVERS_CODE: Styles = {"layer": "over", "margin": (0, 0, 1, 0)}
_UNSTYLED: Styles = dict.fromkeys(("layer", "margin", "dock", "split", "width", "height"))


class Panel(Surface):
    def wanted_styles(self) -> Styles:
        """Where it should stand, and how large it wants to be. There are none while it has nothing to show."""
        pager, mode = self.pager, self.pager.mode
        room = pager.height - 1
        if isinstance(mode, Picker) and mode.beside:
            # It covers code, so that no line moves when it opens; but not the pane that it is about, if there are more.
            side = "left" if pager.panes.side_by_side and 2 * pager.panes.place >= len(pager.panes) else "right"
            height = lists.height_beside(mode, max(0, room))
            return {**_COVERS_CODE, "dock": side, "width": lists.width_beside(mode, pager.width), "height": height}
        if isinstance(mode, Picker) and (height := lists.height_below(mode, room)) > 0:
            return {"split": "bottom", "height": height}  # The code makes way, since it is the list's preview.
        if isinstance(mode, Reading) and (height := mode.fit(pager.width - 2, room)) > 0:
            return {**_COVERS_CODE, "dock": "bottom", "height": height}
        return {}

    def restyle(self, styles: Styles) -> None:
        self.set_styles(**(_UNSTYLED | styles))  # type: ignore[arg-type]

    def draw(self, width: int, height: int) -> list[Strip]:
        mode = self.pager.mode
        if isinstance(mode, Reading):
            return [self.strip(row, width) for row in lists.reading_rows(mode, width, height)]
        if not isinstance(mode, Picker):
            return []
        heading = self.strip(lists.picker_heading(mode, width)[0], width)
        details = [self.strip(row, width) for row in lists.picker_details(mode, width, height)]
        notice = fitted([("gutter", " looking…" if mode.is_growing else " no match")], width, "panel")
        # The list itself covers these.
        between = [self.strip(notice, width)] * (not mode.matches) + [self.blank(width, "panel")] * height
        return [heading, *between[: height - 1 - len(details)], *details]

    def on_mouse_down(self) -> None:
        self._press("escape")

    def on_mouse_scroll_down(self) -> None:
        self._press("down")

    def on_mouse_scroll_up(self) -> None:
        self._press("up")

    def _press(self, key: str) -> None:
        self.act(lambda: self.pager.mode.press(key) if isinstance(self.pager.mode, Reading) else None)
