"""Selecting source text, and copying it through the terminal (OSC 52), which also works over ssh."""

from bisect import bisect_left

from hlview.tui.buffer import Selection
from hlview.tui.keys import bind
from hlview.tui.pager import Pager

MOST_COPIED = 1 << 22


def select_lines(pager: Pager, _: int) -> None:
    buffer = pager.buffer
    buffer.selection = None if buffer.selection else Selection(pager.view.cursor, by_lines=True)
    if buffer.selection:
        pager.say("move to select lines; y copies them")


def copy_selection(pager: Pager) -> None:
    if (selected := pager.buffer.selected()) is None:
        return
    (first, start), (last, end) = selected
    shown, lines = pager.view.shown, pager.document.text
    pieces, size = [], 0
    for index in shown[bisect_left(shown, first) : bisect_left(shown, last + 1)]:
        pieces.append((lines[index] + "\n")[start if index == first else 0 : end if index == last else None])
        if (size := size + len(pieces[-1])) > MOST_COPIED:
            pager.say(f"not copied: the limit is {MOST_COPIED >> 20} MB", is_error=True)
            return
    pager.host.copy_to_clipboard("".join(pieces))
    pager.say(f"copied {len(pieces)} lines" if len(pieces) > 1 else f"copied {size} characters")


def copy(pager: Pager, count: int) -> None:
    buffer, shown = pager.buffer, pager.view.shown
    if buffer.selection is None and shown:
        last = min(bisect_left(shown, pager.view.cursor[0]) + max(count, 1), len(shown)) - 1
        buffer.selection = Selection((shown[last], 0), by_lines=True)
    copy_selection(pager)
    buffer.selection = None


BINDINGS = [
    bind("V", "select lines; dragging the mouse selects and copies", select_lines),
    bind("y", "copy the selection, or the cursor's line", copy),
]
