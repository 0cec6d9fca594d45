"""The Rich styles that the pager draws with, for one theme."""

from rich.style import Style

from hlview.base.memo import Memo
from hlview.render.look import Look

# With no colours, the interface still needs to show what is chosen.
_WITHOUT_COLOUR = {
    **dict.fromkeys(
        ("status", "status.accent", "status.error", "panel.selected", "match", "selection", "bracket"),
        Style(reverse=True),
    ),
    "match.current": Style(reverse=True, bold=True),
    "cursor": Style(underline=True),
    "highlight": Style(bold=True),
}


class Palette:
    """Look a style up by the names of its layers, lowest first, with spaces between."""

    def __init__(self, look: Look, terminal_background: str | None) -> None:
        self.look = look
        theme = look.theme
        # The terminal's own background stays, unless the theme could not be read on it. Most terminals are dark.
        clashes = theme is not None and theme.appearance not in ("any", terminal_background or "dark")
        self._canvas = look.styles["canvas"] if theme and (theme.has_own_canvas or clashes) else Style()
        self.styles = Memo(self._layered)

    def _layered(self, names: str) -> Style:
        style = self._canvas
        for name in names.split():
            style += self.look.styles[name] if self.look.theme else _WITHOUT_COLOUR.get(name)
        return style
