"""Measuring, cutting and padding pieces of styled text."""

from __future__ import annotations

from collections.abc import Iterable

from hlview.base.stand_ins import one_line
from hlview.render.layout import characters_in, width_of, without_middle
from hlview.tui.model.text import Styled


def total_width(pieces: Iterable[tuple[str, str]]) -> int:
    return width_of(one_line("".join([text for _, text in pieces])))


def cropped(pieces: Styled, width: int, fill: str = "") -> Styled:
    """Exactly `width` cells, padded in the style `fill`. The text must be safe to show already."""
    if (whole := "".join([text for _, text in pieces])).isascii() and len(whole) < width:
        return [*pieces, (fill, " " * (width - len(whole)))]  # As most rows of code are.
    kept: Styled = []
    for name, text in pieces:
        if (cells := width_of(text)) > width:
            text = text[: characters_in(text, width)]
            kept.append((name, text))
            width -= width_of(text)
            break
        kept.append((name, text))
        width -= cells
    return [*kept, (fill, " " * width)] if width > 0 else kept


def fitted(pieces: Styled, width: int, base: str = "", over: str = "") -> Styled:
    """A row of exactly `width` cells, from text that may be anything. The styles lie between `base` and `over`."""
    plain = f"{base} {over}"
    safe = [(f"{base} {name} {over}", one_line(text[: 2 * width + 2])) for name, text in pieces if text]
    if total_width(safe) > width > 0:
        return [*cropped(safe, width - 1, plain), (plain, "…")]
    return cropped(safe, width, plain)


def shrunk(pieces: Styled, which: int | None, width: int, least: int = 12) -> Styled:
    """Takes what is too much for the width out of the middle of one piece."""
    excess = total_width(pieces) - width
    if which is None or excess <= 0:
        return pieces
    name, text = pieces[which]
    return [*pieces[:which], (name, without_middle(text, max(least, width_of(text) - excess))), *pieces[which + 1 :]]
