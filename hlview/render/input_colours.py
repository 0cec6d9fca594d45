"""Draws the styles that came with the input, changed only where they would hide text."""

from hlview.base import terminal
from hlview.render.theme import Theme
from hlview.source.input_styles import InputStyle, Rgb, distance, rgb_of, style_of

_BLACK, _WHITE = (0, 0, 0), (255, 255, 255)
_TOO_NEAR = 64
_WORDS = {"1": "bold", "2": "dim", "3": "italic", "4": "underline", "7": "reverse", "9": "strike"}


def code_of(letter: str, theme: Theme, depth: str) -> str:
    """The escape code; or nothing, if its colours must first be brought down to the terminal's depth."""
    attributes, *colours = _legible(style_of(letter), theme)
    most_parts = {terminal.SIXTEEN: 1, terminal.INDEXED: 3}.get(depth, 5)
    if any(colour.count(";") >= most_parts for colour in colours):
        return ""
    return f"\x1b[{';'.join(filter(None, (*attributes, *colours))) or 39}m"


def spec_of(letter: str, theme: Theme) -> str:
    """In Rich's words."""
    attributes, foreground, background = _legible(style_of(letter), theme)
    words = [*map(_WORDS.__getitem__, attributes), foreground and _named(foreground)]
    return " ".join([*words, background and "on " + _named(background)]).strip()


def _named(colour: str) -> str:
    numbers = list(map(int, colour.split(";")))
    if len(numbers) == 5:
        return "#{:02x}{:02x}{:02x}".format(*numbers[2:])
    return f"color({numbers[2] if len(numbers) == 3 else numbers[0] % 10 + 8 * (numbers[0] >= 90)})"


def _legible(style: InputStyle, theme: Theme) -> InputStyle:
    attributes, foreground, background = style
    papers = {"dark": [_BLACK], "light": [_WHITE]}.get(theme.appearance, [_BLACK, _WHITE])
    inks = [_WHITE if paper == _BLACK else _BLACK for paper in papers]
    if background:
        behind = rgb_of(background)
        if _is_lost([rgb_of(foreground)] if foreground else inks, [behind]):
            foreground = "30" if sum(behind) > 384 else "97"
    elif foreground and _is_lost([rgb_of(foreground)], papers + _own_paper(theme)):
        foreground = "90" if len(papers) == 1 else ""
    return attributes, foreground, background


def _own_paper(theme: Theme) -> list[Rgb]:
    colour = theme.palette.get("background", ("", ""))[0]
    is_hex = len(colour) == 7 and colour[0] == "#"
    return [(int(colour[1:3], 16), int(colour[3:5], 16), int(colour[5:], 16))] if is_hex else []


def _is_lost(inks: list[Rgb], papers: list[Rgb]) -> bool:
    return any(distance(ink, paper) < _TOO_NEAR for ink in inks for paper in papers)
