"""What the widgets have in common."""

from collections.abc import Callable

from rich.segment import Segment
from textual.geometry import Region, Size
from textual.reactive import var
from textual.strip import Strip
from textual.widget import Widget

from hlview.tui.model.modes import Task
from hlview.tui.model.text import Styled
from hlview.tui.pager import Pager
from hlview.tui.palette import Palette

# Has something done in its turn among the keys.
Act = Callable[[Callable[[], Task]], None]


def strip_of(pieces: Styled, palette: Palette, width: int | None = None) -> Strip:
    styles = palette.styles
    return Strip([Segment(text, styles[name]) for name, text in pieces if text], width)


class Surface(Widget):
    """Draws its own rows from segments. No text passes through markup, and no colour through Textual's filters."""

    # It never scrolls, so a new size need not have the screen laid out a second time.
    virtual_size = var(Size(0, 0))

    def __init__(self, pager: Pager, act: Act) -> None:
        super().__init__()
        self.pager = pager
        self.act = act
        self._rows: list[Strip] = []

    def draw(self, width: int, height: int) -> list[Strip]:
        raise NotImplementedError

    def redraw(self, width: int, height: int) -> None:
        """Sends the terminal only the rows that have changed, which counts over ssh."""
        rows = self.draw(width, height)[:height] if width > 0 and height > 0 else []
        rows += [self.blank(width)] * (height - len(rows))
        before, self._rows = self._rows, rows
        if len(before) != len(rows):
            self.refresh()
        elif changed := [
            y for y, (old, new) in enumerate(zip(before, rows, strict=True)) if old is not new and old != new
        ]:
            self.refresh(Region(0, changed[0], width, changed[-1] - changed[0] + 1))

    def render_lines(self, crop: Region) -> list[Strip]:
        rows = self._rows[crop.y : crop.bottom]
        rows += [Strip([])] * (crop.height - len(rows))
        canvas = self.pager.palette.styles[""]
        return [
            row if row.cell_length == crop.width and not crop.x else row.crop_extend(crop.x, crop.right, canvas)
            for row in rows
        ]

    def blank(self, width: int, style: str = "") -> Strip:
        return self.strip([(style, " " * width)], width)

    def strip(self, pieces: Styled, width: int | None = None) -> Strip:
        return strip_of(pieces, self.pager.palette, width)
