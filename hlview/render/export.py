"""HTML and SVG: self-contained documents with the same lines and decorations as the terminal gets."""

from __future__ import annotations

import html
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence

from hlview.base.settings import Settings
from hlview.base.stand_ins import one_line, visible
from hlview.errors import UsageError
from hlview.render import layout
from hlview.render.formats import Format, ListingFormat
from hlview.render.look import INPUT_STYLE, Look
from hlview.render.markup import Markup
from hlview.render.theme import INTERFACE
from hlview.structure.excerpts import Excerpt
from hlview.syntax.engine.kinds import CLASSES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rich.terminal_theme import TerminalTheme

MOST_SVG_LINES = 5000
_SVG_COLUMNS = 240
_ENTITIES = (("&amp;", "\1"), ("&lt;", "\2"), ("&gt;", "\3"))
_FONTS = 'ui-monospace, "DejaVu Sans Mono", Menlo, Consolas, monospace'
_HTML_HEAD = """<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{title}</title>
<style>
body {{ margin: 0; color: {foreground}; background-color: {background} }}
pre {{ margin: 0; padding: 1em; width: max-content; min-width: calc(100% - 2em); font: 14px/1.4 {fonts} }}
.gutter {{ user-select: none }}
.line {{ display: inline-block; min-width: calc(100% - 8ch) }}
{rules}
</style>
</head>
<body><pre>
"""
# Rich's own template loads a font from the web.
_SVG = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" xml:space="preserve">
<style>
.{unique_id}-matrix {{ font-family: FONTS; font-size: {char_height}px; line-height: {line_height}px; white-space: pre }}
.{unique_id}-title {{ font: bold 18px sans-serif }}
{styles}
</style>
<defs>{lines}</defs>
{chrome}
<g transform="translate({terminal_x}, {terminal_y})">
{backgrounds}
<g class="{unique_id}-matrix">{matrix}</g>
</g>
</svg>
""".replace("FONTS", _FONTS)


def _page_colours(look: Look) -> TerminalTheme:
    from rich.color import Color
    from rich.terminal_theme import DEFAULT_TERMINAL_THEME, SVG_EXPORT_THEME, TerminalTheme

    canvas, usual = look.styles["canvas"], DEFAULT_TERMINAL_THEME
    background = (canvas.bgcolor or Color.default()).get_truecolor(usual, foreground=False)
    foreground = (canvas.color or Color.default()).get_truecolor(usual)
    # The usual 16 colours are made for a white page.
    sixteen = (SVG_EXPORT_THEME if sum(background) < 384 else usual).ansi_colors
    return TerminalTheme(background, foreground, [sixteen[n] for n in range(8)], [sixteen[n] for n in range(8, 16)])


def _style_sheet(look: Look) -> dict[str, str]:
    colours = _page_colours(look)
    names = (name for name in (*CLASSES, *INTERFACE) if look.styles[name] and name != "canvas")
    rules = (f".{_css_class(name)} {{ {look.styles[name].get_html_style(colours)} }}" for name in names)
    foreground, background = colours.foreground_color.hex, colours.background_color.hex
    return {"foreground": foreground, "background": background, "rules": "\n".join(rules)}


def _css_class(name: str) -> str:
    return name.replace(".", "-")


class _HtmlMarkup(Markup):
    closer = "</span>"
    codes = r"( (?: < [^>]*+ > )++ )"

    def escape(self, text: str) -> str:
        return html.escape(visible(text), quote=False)

    def wrappers(self, *names: str) -> tuple[str, str]:
        if names[0].startswith(INPUT_STYLE):
            rules = self.look.styles[names[0]].get_html_style(_page_colours(self.look))
            return (f'<span style="{rules}">', "</span>") if rules else ("", "")
        classes = " ".join(_css_class(name) for name in names if self.look.code(name) or name == "gutter")
        return (f'<span class="{classes}">', "</span>") if classes else ("", "")

    def tinted(self, name: str, encoded: str, padding: int) -> str:
        return f'<span class="line {_css_class(name)}">{encoded}</span>'

    def cell(self, tint: str, encoded: str, padding: int) -> str:
        return f'<span class="{_css_class(tint)}">{encoded}{" " * padding}</span>' if tint else encoded + " " * padding

    def rows(self, encoded: str, starts: Sequence[int]) -> list[str]:
        """While it is cut, each entity is one character: a control, which escaped text never has."""
        for entity, control in _ENTITIES:
            encoded = encoded.replace(entity, control)
        text = "\n".join(super().rows(encoded, starts))
        for entity, control in _ENTITIES:
            text = text.replace(control, entity)
        return text.split("\n")


class HtmlFormat(ListingFormat):
    def __init__(self, look: Look, settings: Settings, has_headers: bool) -> None:
        super().__init__(_HtmlMarkup(look), settings, settings.terminal_width, has_headers, on_terminal=False)

    def start(self, title: str) -> str:
        look = self.markup.look
        sheet = look.remembered("style sheet", lambda: _style_sheet(look), __file__)
        return _HTML_HEAD.format(title=self.markup.escape(one_line(title)), fonts=_FONTS, **sheet)

    def finish(self) -> str:
        return "</pre></body>\n</html>\n"


class SvgFormat(Format):
    """A picture of what a terminal would show."""

    def __init__(self, look: Look, settings: Settings, has_headers: bool) -> None:
        self._look = look
        self._columns = settings.terminal_width or _SVG_COLUMNS
        self._is_trimmed = not settings.terminal_width
        settings = settings.but(wrap="character", tabs=settings.tabs or layout.TAB_WIDTH)
        self._listing = ListingFormat(Markup(look), settings, self._columns, has_headers, on_terminal=True)
        self._title = self._text = ""

    def start(self, title: str) -> str:
        self._title = one_line(title)
        return ""

    def file(self, name: str, excerpts: Iterable[Excerpt], changes: Mapping[int, str]) -> Iterator[str]:
        for piece in self._listing.file(name, excerpts, changes):
            self._text += piece
            if self._text.count("\n") > MOST_SVG_LINES:
                raise UsageError(
                    f"an SVG holds at most {MOST_SVG_LINES} lines; pick some with -r or -k, or use --format html"
                )
        yield ""

    def finish(self) -> str:
        return svg_of_screen(self._text, self._title, self._look, None if self._is_trimmed else self._columns)


def svg_of_screen(ansi: str, title: str, look: Look, columns: int | None) -> str:
    from rich.console import Console
    from rich.text import Text

    # XML cannot hold these two.
    lines = Text.from_ansi(ansi.removesuffix("\n").replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")).split(
        allow_blank=True
    )
    columns = columns or max(40, len(title) + 20, *(layout.width_of(line.plain.rstrip()) + 1 for line in lines))
    console = Console(file=io.StringIO(), record=True, width=columns, color_system="truecolor", no_color=False)
    console.print(Text("\n").join(lines), no_wrap=True, overflow="crop")
    return console.export_svg(title=title, theme=_page_colours(look), code_format=_SVG, unique_id="hlview")
