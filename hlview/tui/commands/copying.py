"""Selecting source text, and copying it through the terminal (OSC 52), which also works over ssh."""

from hlview.tui.features import Feature, bind
from hlview.tui.model.line_map import LineMap
from hlview.tui.model.pane import Selection
from hlview.tui.pager import Pager

MOST_COPIED = 1 << 22


def select_lines(pager: Pager, _: int) -> None:
    pane = pager.pane
    pane.selection = None if pane.selection else Selection(pager.view.cursor, by_lines=True)
    if pane.selection:
        pager.say("move to select lines; y copies them")


def copy_selection(pager: Pager) -> None:
    if (selected := pager.pane.selected()) is None:
        return
    (first, start), (last, end) = selected
    view, lines = pager.view, pager.document.text
    # Folds are copied whole; what a filter or a range leaves out is not.
    shown = LineMap.of_ranges(len(lines), view.ranges, {}) if view.only is None else view.shown
    pieces, size = [], 0
    for index in map(shown.__getitem__, range(shown.place_of(first), shown.place_of(last + 1))):
        pieces.append((lines[index] + "\n")[start if index == first else 0 : end if index == last else None])
        if (size := size + len(pieces[-1])) > MOST_COPIED:
            pager.say(f"not copied: the limit is {MOST_COPIED >> 20} MB", is_error=True)
            return
    pager.host.copy_to_clipboard("".join(pieces))
    pager.say(f"copied {len(pieces)} lines" if len(pieces) > 1 else f"copied {size} characters")


def copy(pager: Pager, count: int) -> None:
    pane, shown = pager.pane, pager.view.shown
    if pane.selection is None and shown:
        last = min(shown.place_of(pager.view.cursor[0]) + max(count, 1), len(shown)) - 1
        pane.selection = Selection((shown[last], 0), by_lines=True)
    copy_selection(pager)
    pane.selection = None


FEATURE = Feature(
    "Copying",
    [
        bind("V", "select lines; dragging the mouse selects and copies", select_lines),
        bind("y", "copy the selection, or the cursor's line", copy),
    ],
)
