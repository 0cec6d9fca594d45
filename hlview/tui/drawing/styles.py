"""What the names in a row of styled text look like. Rich's styles and the first screen's codes both follow this."""

from __future__ import annotations

from hlview.render.look import RESET, Look
from hlview.tui.model.text import Styled

# With no colours, the interface still needs to show what is chosen.
WITHOUT_COLOUR = {
    **dict.fromkeys(
        ("status", "status.accent", "status.error", "panel.selected", "match", "selection", "bracket"), "reverse"
    ),
    "match.current": "reverse bold",
    "cursor": "underline",
    "highlight": "bold",
    "added.word": "underline",
    "removed.word": "strike",
}
_ATTRIBUTE_CODES = {"bold": "\x1b[1m", "underline": "\x1b[4m", "reverse": "\x1b[7m", "strike": "\x1b[9m"}


def base_layer(look: Look, terminal_background: str | None) -> str:
    """The terminal's own background stays, unless the theme could not be read on it. Most terminals are dark."""
    theme = look.theme
    if theme and (theme.has_own_canvas or theme.appearance not in ("any", terminal_background or "dark")):
        return "canvas"
    return ""


def encoded_screen(rows: list[Styled], look: Look, terminal_background: str | None) -> str:
    """The escape codes that draw these rows, from the top of the screen."""
    base = base_layer(look, terminal_background)
    openers: dict[str, str] = {}
    output = []
    for number, row in enumerate(rows, 1):
        output.append(f"\x1b[{number}H\x1b[K")
        if row and not (base or row[-1][0].strip() or row[-1][1].strip()):  # Most of a screen is such padding.
            row = row[:-1]
        for names, text in row:
            if names not in openers:
                openers[names] = "".join(_code(look, name) for name in f"{base} {names}".split())
            output.append(openers[names] + text + RESET if openers[names] else text)
    return "".join(output)


def _code(look: Look, name: str) -> str:
    if look.theme:
        return look.code(name)
    return "".join(_ATTRIBUTE_CODES[attribute] for attribute in WITHOUT_COLOUR.get(name, "").split())
