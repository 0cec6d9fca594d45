"""The panels beside and below the code: a list to pick from, or text to read."""

import textwrap
from typing import Any

from textual.strip import Strip

from hlview.render import layout
from hlview.tui.modes import Picker, Reading, first_visible
from hlview.tui.widgets.surface import Surface, typed


class _Panel(Surface):
    def _picker(self, picker: Picker[Any], width: int, height: int) -> list[Strip]:
        details = picker.details(picker.matches[picker.index].value) if picker.matches else []
        wrapped = [
            [(name, " " + row)]
            for line in details
            for name, text in line
            for row in textwrap.wrap(text[:400], max(4, width - 2))
        ]
        wrapped = [[], *wrapped][: height // 3] if wrapped else []
        picker.rows = max(0, height - 1 - len(wrapped))
        first = first_visible(picker.index, len(picker.matches), picker.rows)
        title = f" {picker.title} "
        rows = [self.row([("header", title), *typed(picker.field, width - layout.width_of(title))], width, "panel")]
        for index in range(first, first + picker.rows):
            styled = (
                picker.matches[index].styled if index < len(picker.matches) else [("gutter", "no match" * (not index))]
            )
            over = "panel.selected" if index == picker.index and picker.matches else ""
            rows.append(self.row([("", " "), *styled], width, "panel", over))
        return rows + [self.row(line, width, "panel") for line in wrapped]


class SidePanel(_Panel):
    DEFAULT_CSS = "SidePanel { dock: right; width: 0; height: 1fr; }"

    def draw(self, width: int, height: int) -> list[Strip]:
        assert isinstance(self.pager.mode, Picker)
        return self._picker(self.pager.mode, width, height)


class BottomPanel(_Panel):
    DEFAULT_CSS = "BottomPanel { width: 1fr; height: 0; }"

    def draw(self, width: int, height: int) -> list[Strip]:
        mode = self.pager.mode
        if isinstance(mode, Picker):
            return self._picker(mode, width, height)
        assert isinstance(mode, Reading)
        lines = [[("header", mode.title)], *mode.lines(width - 2)[mode.top :]]
        return [self.row([("", " "), *line], width, "panel") for line in (lines + [[]] * height)[:height]]
