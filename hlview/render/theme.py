"""A theme as it is held: styles for classes and for the interface, and the palette that they draw on."""

from __future__ import annotations

from hlview.base import terminal
from hlview.syntax.engine.kinds import CLASSES

INTERFACE = (
    "canvas", "gutter", "gutter.current", "header", "highlight", "added", "added.sign", "added.word", "removed",
    "removed.sign", "removed.word", "modified.sign", "status", "status.accent", "status.error", "panel",
    "panel.selected", "match", "match.current", "selection", "cursor", "bracket", "moved", "moved.from",
    "moved.from.sign", "moved.from.other", "moved.to", "moved.to.sign", "moved.to.other",
)  # fmt: skip
# These take the place of git's own colours, so they have a style even in a theme that gives them none.
_NEVER_PLAIN = {
    "added.word": "reverse green", "removed.word": "reverse red", "moved.from.sign": "bold magenta",
    "moved.to.sign": "bold cyan",
}  # fmt: skip


class Theme:
    """`styles` maps classes, and `interface` the names in INTERFACE, to styles in Rich's words."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.description = ""
        self.appearance = "any"  # The background that it is made for: dark, light or any.
        self.has_own_canvas = False
        self.styles: dict[str, str] = {}
        self.interface: dict[str, str] = {}
        # A colour at 24 bits, and at 256 colours.
        self.palette: dict[str, tuple[str, str]] = {}
        # The file that set each entry, for messages.
        self.origins: dict[str, str] = {}

    def resolved(self, depth: str) -> tuple[dict[str, str], dict[str, str]]:
        """A style for every class and for every part of the interface, with the palette's names replaced."""
        palette = {name: colours[depth != terminal.TRUE_COLOUR] for name, colours in self.palette.items()}

        def resolve(table: dict[str, str], name: str) -> str:
            fallback = _NEVER_PLAIN.get(name, "")
            while name and name not in table:
                name = name.rpartition(".")[0]
            return " ".join(palette.get(word, word) for word in table.get(name, fallback).split())

        return {name: resolve(self.styles, name) for name in CLASSES}, {
            name: resolve(self.interface, name) for name in INTERFACE
        }
