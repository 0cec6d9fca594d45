"""What the widgets have in common."""

from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from hlview.base.stand_ins import one_line
from hlview.render import layout
from hlview.tui.modes import Field, Styled
from hlview.tui.pager import Pager


class Surface(Widget):
    """Draws its own rows from segments. No text passes through markup, and no colour through Textual's filters."""

    def __init__(self, pager: Pager) -> None:
        super().__init__()
        self.pager = pager
        self._rows: list[Strip] = []

    def draw(self, width: int, height: int) -> list[Strip]:
        raise NotImplementedError

    def redraw(self, width: int, height: int) -> None:
        """Sends the terminal only the rows that have changed, which counts over ssh."""
        rows = self.draw(width, height) if width and height else []
        rows += [self.row([], width)] * (height - len(rows))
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

    def row(self, pieces: Styled, width: int, base: str = "", over: str = "") -> Strip:
        """A row of exactly `width` cells, from text that may be anything. The styles lie between `base` and `over`."""
        styles = self.pager.palette.styles
        segments = [
            Segment(one_line(text[: 2 * width]), styles[f"{base} {name} {over}"]) for name, text in pieces if text
        ]
        strip = Strip(segments)
        if strip.cell_length > width > 0:
            return Strip([*strip.crop(0, width - 1), Segment("…", styles[f"{base} {over}"])], width)
        return strip.crop_extend(0, width, styles[f"{base} {over}"])


def typed(field: Field, room: int) -> Styled:
    """A field's text with its cursor, scrolled so that the cursor shows."""
    before = field.text[: field.cursor][-max(1, room - 1) :]
    while before and layout.width_of(before) >= room:
        before = before[1:]
    return [
        ("", before),
        ("match.current", field.text[field.cursor : field.cursor + 1] or " "),
        ("", field.text[field.cursor + 1 :]),
    ]
