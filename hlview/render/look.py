"""A theme at one colour depth: Rich styles for the pager and export, and their escape codes for printing."""

from __future__ import annotations

from hlview.base.cache import PACKAGE, remember
from hlview.base.memo import Memo
from hlview.base.patterns import pattern
from hlview.render.theme import Theme
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine import letters

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from rich.style import Style

RESET = "\x1b[0m"
# A style that came with the input is named by this and its letter.
INPUT_STYLE = "input:"
# The tint of a line whose sign has one of these kinds. Neighbouring blocks of moved lines alternate.
TINTS = {
    k.ADDED_SIGN: "added", k.REMOVED_SIGN: "removed", k.MOVED_FROM_SIGN: "moved.from", k.MOVED_TO_SIGN: "moved.to",
    k.MOVED_FROM_SIGN.translate(k.AS_REMOVED): "moved.from.other",
    k.MOVED_TO_SIGN.translate(k.AS_ADDED): "moved.to.other",
}  # fmt: skip
_SIGN = f"[{''.join(TINTS)}]"
_SIGN_STYLES = {kind: tint.removesuffix(".other") + ".sign" for kind, tint in TINTS.items()}
_CHANGES = ("", "added.word", "removed.word")
_WIDEST_GRAPH = 400
_MAKERS_OF_STYLES = [
    f"{PACKAGE}/{name}.py" for name in ("render/look", "render/theme", "render/theme_check", "syntax/engine/kinds")
]


def tint_of(painted: str) -> str:
    """The style of a whole line with these kinds, or nothing. A graph may stand before the sign."""
    sign = pattern(_SIGN).search(painted, 0, _WIDEST_GRAPH)
    return TINTS[sign[0]] if sign else ""


class Look:
    """A name is a class, or a part of the interface. With no theme, everything is plain."""

    def __init__(self, theme: Theme | None, depth: str) -> None:
        self.theme = theme
        self.depth = depth
        self._specs: dict[str, str] = {}
        self._codes = self.remembered("codes", self._all_codes) if theme else {}
        self.styles = Memo(self._style)

    def remembered(self, what: str, compute: Callable[[], dict[str, str]], *made_in: str) -> dict[str, str]:
        """Something that Rich works out from the theme, in the files `made_in`. Later runs need not import Rich."""
        contents = self.theme and (self.theme.palette, self.theme.styles, self.theme.interface)
        return remember((what, self.depth, contents), compute, made_from=[*_MAKERS_OF_STYLES, *made_in])

    @staticmethod
    def names_for(kind: str) -> list[str]:
        """The styles that make up a kind's, lowest first."""
        if ord(kind) in letters.FREE:
            return [INPUT_STYLE + kind]
        if kind in _SIGN_STYLES:
            return [_SIGN_STYLES[kind]]
        names = ["header" if kind == k.FILE_HEADER else k.class_of(kind), _CHANGES[letters.variant_of(kind)]]
        return list(filter(None, names))

    def code(self, name: str) -> str:
        """The escape code that turns a style on."""
        if (code := self._codes.get(name)) is not None:
            return code
        if name.startswith(INPUT_STYLE) and self.theme:
            from hlview.render.input_colours import code_of

            return code_of(name[-1], self.theme, self.depth) or self._rendered(name)
        return ""

    def _rendered(self, name: str) -> str:
        return self._style(name).render("\0").partition("\0")[0]

    def _style(self, name: str) -> Style:
        from rich.color import ColorSystem
        from rich.style import Style

        spec = self._all_specs().get(name, "")
        if name.startswith(INPUT_STYLE) and self.theme:
            from hlview.render.input_colours import spec_of

            spec = spec_of(name[-1], self.theme)
        parsed = Style.parse(spec)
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

    def _all_specs(self) -> dict[str, str]:
        if self.theme and not self._specs:
            classes, interface = self.theme.resolved(self.depth)
            self._specs = classes | interface
        return self._specs

    def _all_codes(self) -> dict[str, str]:
        from hlview.render.theme_check import check_theme

        assert self.theme is not None
        check_theme(self.theme)
        return {name: self._rendered(name) for name in self._all_specs()}
