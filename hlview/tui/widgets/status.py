"""The bottom line."""

from textual.strip import Strip

from hlview.tui.drawing.screen import status_pieces
from hlview.tui.widgets.surface import Surface


class Status(Surface):
    def draw(self, width: int, height: int) -> list[Strip]:
        return [self.strip(status_pieces(self.pager, width), width)]
