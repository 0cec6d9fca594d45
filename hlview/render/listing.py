"""Lays excerpts out as lines of output, with the gutter, tints and wrapping that the settings ask for.

It is written against `Markup`, so that terminal and HTML output decorate lines alike.
"""

from collections.abc import Mapping
from itertools import pairwise

from hlview.base.settings import Settings, in_ranges
from hlview.base.stand_ins import one_line, visible
from hlview.render import layout
from hlview.render.look import RESET, TINTS, Look
from hlview.render.painter import Painter
from hlview.structure.excerpts import Excerpt
from hlview.syntax.engine.spans import Spans, runs

_FUNCTION_WIDTH = 23


class Markup:
    """Terminal escape codes."""

    def __init__(self, look: Look) -> None:
        self.look = look
        self.painter = Painter(lambda kind: self.wrappers(*look.names_for(kind)), self.escape)

    def escape(self, text: str) -> str:
        return visible(text)

    def wrappers(self, *names: str) -> tuple[str, str]:
        opener = "".join(map(self.look.code, names))
        return opener, RESET if opener else ""

    def styled(self, name: str, text: str) -> str:
        opener, closer = self.wrappers(name)
        return opener + self.escape(text) + closer

    def tinted(self, name: str, painted_line: str, padding: int) -> str:
        # Spaces, because less -R drops the code that would fill the line.
        code = self.look.code(name)
        return code + painted_line.replace(RESET, RESET + code) + " " * padding + RESET if code else painted_line


class Listing:
    """Renders one file. `columns` is the width of the output, where it has one."""

    def __init__(self, markup: Markup, settings: Settings, columns: int | None, changes: Mapping[int, str]) -> None:
        self._markup = markup
        self._highlighted = settings.highlighted
        self._changes = changes
        self._has_numbers = settings.shows("numbers") or bool(settings.only)
        self._gutter_width = layout.NUMBER_WIDTH + 2 if self._has_numbers else 2 if changes else 0
        self._gutter_width += _FUNCTION_WIDTH + 1 if settings.only else 0
        self._width = max(2, columns - self._gutter_width) if columns else 0
        wraps = settings.wrap == "character" or (settings.wrap == "auto" and self._gutter_width and not settings.only)
        self._wrap_width = self._width if wraps else 0
        default_tabs = layout.TAB_WIDTH if self._wrap_width or self._gutter_width % layout.TAB_WIDTH else 0
        self._tabs = (default_tabs if settings.tabs is None else settings.tabs) or layout.TAB_WIDTH * bool(
            self._wrap_width
        )
        opener, closer = markup.wrappers("gutter")
        self._number_cell = f"{opener}{{:>{layout.NUMBER_WIDTH}}}{closer}".format

    def render(self, excerpt: Excerpt) -> str:
        spans = excerpt.spans
        output = self._markup.painter.paint(spans)
        tints = self._tints(excerpt)
        if not (self._gutter_width or self._tabs or tints):
            return output
        lines = output.split("\n")
        ending = "\n" if not lines[-1] else ""
        if ending:
            lines.pop()
        gutters = self._gutters(excerpt, len(lines))
        texts = spans.text().split("\n") if self._tabs or (tints and self._width) else []
        rows = self._laid_out(spans, texts) if self._tabs else {}
        for index, tint in tints.items():
            if index not in rows and index < len(lines):
                shown = visible(texts[index]).expandtabs(layout.TAB_WIDTH) if texts else ""
                lines[index] = self._markup.tinted(tint, lines[index], self._padding(shown))
        for index, line_rows in rows.items():
            if tint := tints.get(index, ""):
                line_rows = [(self._markup.tinted(tint, row, self._padding(shown)), shown) for row, shown in line_rows]
            lines[index] = ("\n" + " " * self._gutter_width).join(row for row, _ in line_rows)
        return "\n".join(map(str.__add__, gutters, lines) if gutters else lines) + ending * bool(lines)

    def _padding(self, shown: str) -> int:
        return max(0, self._width - layout.width_of(shown)) if self._width else 0

    def _tints(self, excerpt: Excerpt) -> dict[int, str]:
        """The style of each tinted line, by its index."""
        spans = excerpt.spans
        tints = {}
        if any(sign in spans.kinds for sign in TINTS):
            tints = {
                index: TINTS[kind]
                for index, kind in zip(spans.line_indexes(), spans.kinds, strict=False)
                if kind in TINTS
            }
        if self._highlighted:
            indexes = range(spans.line_count() + 1)
            tints |= {index: "highlight" for index in indexes if in_ranges(excerpt.number + index, self._highlighted)}
        return tints

    def _gutters(self, excerpt: Excerpt, count: int) -> list[str]:
        if not self._gutter_width:
            return []
        numbers = range(excerpt.number, excerpt.number + count)
        cells = list(map(self._number_cell, numbers)) if self._has_numbers else [""] * count
        rest = ""
        if excerpt.function is not None:
            rest = self._markup.styled("function.definition", one_line(excerpt.function).ljust(_FUNCTION_WIDTH)) + " "
        gutters = [f"{cell}  {rest}" for cell in cells]
        for number in self._changes.keys() & numbers if self._changes else ():
            mark, index = self._changes[number], number - excerpt.number
            gutters[index] = f"{cells[index]}{self._markup.styled(layout.CHANGE_STYLES[mark], mark)} {rest}"
        return gutters

    def _laid_out(self, spans: Spans, texts: list[str]) -> dict[int, list[tuple[str, str]]]:
        """For each line that has tabs or is too long, its rows: as output, and as they show."""
        limit = self._wrap_width or 1 << 62
        awkward = [
            index
            for index, text in enumerate(texts)
            if "\t" in text or len(text) > limit or (self._wrap_width and not text.isascii())
        ]
        painted = spans.painted().split("\n") if awkward else []
        rows = {}
        for index in awkward:
            shown, kinds = layout.displayed(texts[index], painted[index], self._tabs)
            starts = layout.row_starts(shown, self._wrap_width) if self._wrap_width else [0]
            rows[index] = [
                (self._markup.painter.paint_runs(runs(shown[start:end], kinds[start:end])), shown[start:end])
                for start, end in pairwise((*starts, len(shown)))
            ]
        return rows
