"""Lays excerpts out as lines of output, with the gutter, tints and wrapping that the settings ask for."""

from __future__ import annotations

from collections.abc import Mapping

from hlview.base.settings import Settings, in_ranges
from hlview.render import layout
from hlview.render.gutter import PRINTED_DIGITS, Column, Gutter, LineNumbers
from hlview.render.markup import Markup
from hlview.structure.excerpts import Excerpt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hlview.render.rows import RowFitter

_FUNCTION_WIDTH = 23


class Listing:
    """Renders one file. `columns` is the width of the output, where it has one."""

    def __init__(self, markup: Markup, settings: Settings, columns: int | None, changes: Mapping[int, str]) -> None:
        self._markup = markup
        self._settings = settings
        self._columns = columns
        self._has_numbers = settings.shows("numbers") or bool(settings.only)
        self._function = ""
        functions = [Column(_FUNCTION_WIDTH, lambda _: ("function.definition", self._function), on_the_left=True)]
        self._gutter = Gutter(
            [LineNumbers(PRINTED_DIGITS)] * self._has_numbers, changes, functions * bool(settings.only)
        )

    def render(self, excerpt: Excerpt) -> str:
        output = self._markup.encoder.encode(excerpt.spans)
        if not (self._gutter.width or self._settings.highlighted or self._tabs_beside(0)):
            return output
        lines = output.removesuffix("\n").split("\n") if output else []
        tints = self._tints(excerpt, len(lines))
        if tints or self._tabs_beside(self._gutter.width):
            texts = excerpt.spans.text().split("\n")[: len(lines)]
            self._fitter(self._gutter.width).fit(lines, texts, tints, "\n" + " " * self._gutter.width)
        self._function = excerpt.function or ""
        gutters = self._gutter.printed(range(excerpt.number, excerpt.number + len(lines)), self._markup.styled)
        return "\n".join(map(str.__add__, gutters, lines) if gutters else lines) + "\n" * output.endswith("\n")

    def _wraps_beside(self, gutter_width: int) -> bool:
        wrap = self._settings.wrap
        return bool(
            self._columns and (wrap == "character" or (wrap == "auto" and gutter_width and not self._settings.only))
        )

    def _tabs_beside(self, gutter_width: int) -> int:
        """How wide a tab is, or 0 if tabs are left to the terminal."""
        if self._wraps_beside(gutter_width) or (self._settings.tabs is None and gutter_width % layout.TAB_WIDTH):
            return self._settings.tabs or layout.TAB_WIDTH
        return self._settings.tabs or 0

    def _fitter(self, gutter_width: int) -> RowFitter:
        from hlview.render.rows import RowFitter

        width = max(2, self._columns - gutter_width) if self._columns else 0
        return RowFitter(self._markup, width, self._wraps_beside(gutter_width), self._tabs_beside(gutter_width))

    def _tints(self, excerpt: Excerpt, count: int) -> dict[int, str]:
        """The style of each tinted line, by its index."""
        ranges = self._settings.highlighted
        indexes = range(count if ranges else 0)
        return {index: "highlight" for index in indexes if in_ranges(excerpt.number + index, ranges)}
