"""A list of one-line entries: Textual's `OptionList`, holding only the stretch around the chosen entry."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from textual import events
from textual.css.styles import RulesMap
from textual.geometry import Region, Size
from textual.reactive import var
from textual.strip import Strip
from textual.style import Style
from textual.visual import RenderOptions, Visual
from textual.widgets import OptionList

from hlview.tui.model.modes import Task
from hlview.tui.model.text import Styled
from hlview.tui.pager import Pager
from hlview.tui.widgets.surface import Act, strip_of

# From an entry, whether it is the chosen one, and the width.
Draw = Callable[[Any, bool, int], Styled]


class _Row(Visual):
    """Segments, and not a string or `Text`, so that nothing is taken for markup and the theme's colours stay exact."""

    def __init__(self, strip: Callable[[bool, int], Strip]) -> None:
        self._strip = strip

    def render_strips(self, width: int, height: int | None, style: Style, options: RenderOptions) -> list[Strip]:
        return [self._strip(bool(style.italic), width)]

    def get_optimal_width(self, rules: RulesMap, container_width: int) -> int:
        return container_width

    def get_height(self, rules: RulesMap, width: int) -> int:
        return 1


class RowList(OptionList, inherit_css=False):
    COMPONENT_CLASSES = OptionList.COMPONENT_CLASSES
    DEFAULT_CSS = """
    RowList { overflow: hidden; }
    RowList > .option-list--option-highlighted { text-style: italic; }  /* Only to tell a row that it is chosen. */
    """
    FOCUS_ON_CLICK = False
    # Its size is given, so new entries need not have the screen laid out again.
    virtual_size = var(Size(0, 0))

    def __init__(
        self, id: str, pager: Pager, act: Act, choose: Callable[[int], Task], move: Callable[[int], Task]
    ) -> None:
        """`choose` is given the index that was clicked, and `move` the direction of the wheel."""
        super().__init__(id=id)
        self.auto_links = False
        self._pager, self._act, self._choose, self._move = pager, act, choose, move
        self._held: Sequence[object] = ()
        self._drawn_with: object = None
        self._rendered: dict[tuple[int, bool], Strip] = {}
        self._room = Region()
        self._first = self._top = 0  # Indexes of entries: the first that it holds, and the first that shows.

    def show(self, size: Size, entries: Sequence[Any], index: int, draw: Draw, state: object = None) -> None:
        """The rows are drawn anew when others stand in the place of those that it holds, or `state` differs."""
        height, conditions = size.height, (size, self._pager.palette, state)
        self._room = size.region
        is_new = list(map(id, entries[self._first : self._first + 2 * height])) != list(map(id, self._held))
        top = index - height // 2 if is_new else min(max(self._top, index - height + 1), index)
        self._top = max(0, min(top, len(entries) - height))
        if is_new or conditions != self._drawn_with:
            self._drawn_with = conditions
            self._hold(entries, self._top, draw)  # It could not scroll until it has been laid out.
        elif not self._first <= self._top <= self._first + height:
            self._hold(entries, max(0, self._top - height * (self._top < self._first)), draw)
        self.highlighted = index - self._first
        self._scroll_to_top()

    def _hold(self, entries: Sequence[object], first: int, draw: Draw) -> None:
        self._first, self._held = first, entries[first : first + 2 * self._room.height]
        self.set_options([_Row(partial(self._strip, draw, each)) for each in self._held])
        self._rendered.clear()

    @property
    def scrollable_content_region(self) -> Region:
        """`OptionList` asks three times for each row, and it has neither scroll bars nor borders here."""
        return self._room

    def _strip(self, draw: Draw, entry: object, is_chosen: bool, width: int) -> Strip:
        return strip_of(draw(entry, is_chosen, width), self._pager.palette, width)

    def render_lines(self, crop: Region) -> list[Strip]:
        """Round Textual's filters, which would take the styles away under NO_COLOR."""
        top, width = self.scroll_offset.y, self._room.width
        blank = strip_of([("panel", " " * width)], self._pager.palette, width)
        rows = []
        for y in crop.line_range:
            # Each move repaints the preview and so the list, of which only two rows have changed.
            key = top + y, top + y == self.highlighted
            if key not in self._rendered:
                self._rendered[key] = self.render_line(y) if top + y < self.option_count else blank
            rows.append(self._rendered[key].crop(crop.x, crop.right))
        return rows

    def on_resize(self, event: events.Resize) -> None:
        event.prevent_default()  # `show` has drawn it for this size already.
        self._scroll_to_top()

    def _scroll_to_top(self) -> None:
        self.scroll_to(y=max(0, self._top - self._first), animate=False, force=True, immediate=True)

    def action_select(self) -> None:
        self._act(partial(self._choose, self._first + (self.highlighted or 0)))

    def on_mouse_scroll_down(self, event: events.MouseEvent) -> None:
        self._act(partial(self._move, 1))

    def on_mouse_scroll_up(self, event: events.MouseEvent) -> None:
        self._act(partial(self._move, -1))
