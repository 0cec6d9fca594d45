"""Fits encoded lines to a width: tabs, wrapping and tints."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import pairwise

from hlview.base.stand_ins import has_controls, visible
from hlview.render import layout
from hlview.render.markup import Markup


class RowFitter:
    """`width` is how far a tint reaches, or 0. With `tabs` at 0, tabs are left to the terminal."""

    def __init__(self, markup: Markup, width: int, wraps: bool, tabs: int) -> None:
        self._markup = markup
        self._width = width
        self._limit = width if wraps and width else 1 << 62
        self._tabs = tabs

    def fit(self, lines: list[str], texts: list[str], tints: Mapping[int, str], next_row: str) -> None:
        """Rewrites `lines`, which are `texts` encoded. `next_row` goes between the rows of a wrapped line."""
        tinted, width = self._markup.tinted, self._width
        awkward = self.awkward(texts)
        for index, tint in tints.items():
            if index not in awkward:
                lines[index] = tinted(tint, lines[index], width - len(texts[index]))
        for index in awkward:
            rows, widths = self.rows(lines[index], texts[index])
            if index in tints:
                rows = [tinted(tints[index], row, width - used) for row, used in zip(rows, widths, strict=True)]
            lines[index] = next_row.join(rows)

    def awkward(self, texts: list[str]) -> set[int]:
        """The lines that are not simply one row with a cell for each character."""
        whole, limit = "".join(texts), self._limit
        if whole.isascii() and "\t" not in whole and not has_controls(whole):
            return {index for index, text in enumerate(texts) if len(text) > limit}
        return {
            index
            for index, text in enumerate(texts)
            if len(text) > limit or not (text.isascii() and text.isprintable())
        }

    def rows(self, encoded: str, text: str) -> tuple[list[str], list[int]]:
        """A line's rows, and the width of each."""
        if not text.isprintable():
            encoded, text = self._without_tabs(encoded, visible(text))
        limit = self._limit
        if text.isascii():
            whole_rows, rest = divmod(max(0, len(text) - 1), limit)
            rows = self._markup.rows(encoded, range(limit, len(text), limit)) if whole_rows else [encoded]
            return rows, [limit] * whole_rows + [rest + bool(text)]
        starts = layout.row_starts(text, limit) if 2 * len(text) > limit else [0]
        widths = [layout.width_of(text[start:end]) for start, end in pairwise((*starts, len(text)))]
        return self._markup.rows(encoded, starts[1:]), widths

    def _without_tabs(self, encoded: str, shown: str) -> tuple[str, str]:
        """If tabs are left to the terminal, only what is shown is expanded, to be measured."""
        tabs = self._tabs or layout.TAB_WIDTH
        if "\t" not in shown.lstrip("\t"):
            return encoded.replace("\t", " " * tabs) if self._tabs else encoded, shown.expandtabs(tabs)
        pieces, column, blanks = shown.split("\t"), 0, []
        for piece in pieces[:-1]:
            column += layout.width_of(piece)
            blanks.append(" " * (tabs - column % tabs))
            column += len(blanks[-1])
        blanks.append("")
        if self._tabs:
            encoded = "".join(map(str.__add__, encoded.split("\t"), blanks))
        return encoded, "".join(map(str.__add__, pieces, blanks))
