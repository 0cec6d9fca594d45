"""A theme at one colour depth: Rich styles for the pager and export, and their escape codes for printing."""

from __future__ import annotations

from hlview.base.cache import remember
from hlview.base.memo import Memo
from hlview.render.themes import Theme
from hlview.syntax.engine import kinds as k

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rich.style import Style

RESET = "\x1b[0m"
# The tint of a line that opens with one of these kinds.
TINTS = {k.ADDED_SIGN: "added", k.REMOVED_SIGN: "removed"}
_PARTS = {k.ADDED_SIGN: "added.sign", k.REMOVED_SIGN: "removed.sign", k.FILE_HEADER: "header"}
_CHANGES = ("", "added.word", "removed.word")


class Look:
    """A name is a class, or a part of the interface. With no theme, everything is plain."""

    def __init__(self, theme: Theme | None, depth: str) -> None:
        self.theme = theme
        self.depth = depth
        classes, interface = theme.resolved(depth) if theme else ({}, {})
        self._specs = classes | interface
        self._codes: dict[str, str] = {}
        if theme:
            self._codes = remember((depth, repr((theme.palette, theme.styles, theme.interface))), self._all_codes)
        self.styles = Memo(self._style)

    @staticmethod
    def names_for(kind: str) -> list[str]:
        """The styles that make up a kind's, lowest first."""
        names = [_PARTS.get(k.unchanged(kind)) or k.class_of(kind), _CHANGES[ord(kind) >> 8]]
        return list(filter(None, names))

    def code(self, name: str) -> str:
        """The escape code that turns a style on."""
        return self._codes.get(name, "")

    def _style(self, name: str) -> Style:
        from rich.color import ColorSystem
        from rich.style import Style

        parsed = Style.parse(self._specs.get(name, ""))
        system = {"standard": ColorSystem.STANDARD, "256": ColorSystem.EIGHT_BIT}.get(self.depth, ColorSystem.TRUECOLOR)
        # A parsed style is shared, and keeps the codes of the first depth that it was rendered at. So build a new one.
        return Style(
            color=parsed.color and parsed.color.downgrade(system),
            bgcolor=parsed.bgcolor and parsed.bgcolor.downgrade(system),
            bold=parsed.bold,
            dim=parsed.dim,
            italic=parsed.italic,
            underline=parsed.underline,
            reverse=parsed.reverse,
            strike=parsed.strike,
        )

    def _all_codes(self) -> dict[str, str]:
        assert self.theme is not None
        self.theme.check()
        return {name: self._style(name).render("\0").partition("\0")[0] for name in self._specs}
