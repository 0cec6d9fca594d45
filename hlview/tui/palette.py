"""The Rich styles that the pager draws with, for one theme."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hlview.base.memo import Memo
from hlview.render.look import Look
from hlview.tui.drawing.styles import WITHOUT_COLOUR, base_layer

if TYPE_CHECKING:
    from rich.style import Style


class Palette:
    """Look a style up by the names of its layers, lowest first, with spaces between."""

    def __init__(self, look: Look, terminal_background: str | None) -> None:
        self.look = look
        self._base = base_layer(look, terminal_background)
        self.styles = Memo(self._layered)

    def _layered(self, names: str) -> Style:
        from rich.style import Style  # The first screen does without it.

        style = Style()
        for name in f"{self._base} {names}".split():
            style += self.look.styles[name] if self.look.theme else Style.parse(WITHOUT_COLOUR.get(name, ""))
        return style
