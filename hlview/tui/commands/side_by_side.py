"""A diff in two panes that move together."""

from __future__ import annotations

from collections.abc import Iterator

from hlview.source.comparison import Comparison
from hlview.syntax.notes import ADDED, REMOVED
from hlview.tui.commands.diffs import is_diff, to_change
from hlview.tui.features import Feature, bind
from hlview.tui.model.buffer import Buffer
from hlview.tui.model.pane import Pane
from hlview.tui.model.sides import SideDocument, Sides, other
from hlview.tui.model.viewport import Viewport
from hlview.tui.pager import Pager


class _Kept:
    """A diff's two sides, once they have been made; and where their views were when they last agreed."""

    sides: Sides | None = None
    agreed: tuple[object, ...] = ()


def show_sides(pager: Pager) -> Iterator[None]:
    """Turns the focused pane, which shows a diff, into two."""
    pager.panes.check_room()
    pane, diff, view = pager.pane, pager.buffer, pager.view
    yield from pager.until(
        lambda: diff.document.is_scanned or view.cursor[0] + view.height < len(diff.document.scan.painted)
    )
    source, kept = diff.source, diff.state(_Kept)
    titles = source.titles if isinstance(source, Comparison) else ("old", "new")
    sides = kept.sides = kept.sides or Sides(diff, titles, pager.settings, pager.notify)
    (row, side), offset, rows_above = sides.row_of(view.cursor[0]), view.cursor[1], view.rows_above_cursor()
    pager.show(sides.buffers[REMOVED])
    panes = {REMOVED: pane, ADDED: pager.beside(sides.buffers[ADDED])}
    pager.panes.wants_side_by_side = True
    pager.focus(panes[side])
    pager.view.wraps, kept.agreed = view.wraps, ()
    pager.update()
    _keep_together(pager)
    pager.pane.aim((row, offset), rows_above)


def toggle(pager: Pager, _: int) -> Iterator[None]:
    document, view = pager.document, pager.view
    if not isinstance(document, SideDocument):
        yield from show_sides(pager)
        return
    sides = document.sides
    position, rows_above = (sides.index_of(view.cursor[0], document.side), view.cursor[1]), view.rows_above_cursor()
    if across := _panes_of(pager, sides).get(other(document.side)):
        pager.close_pane(across)
    pager.show(sides.diff)
    pager.pane.aim(position, rows_above)


def _panes_of(pager: Pager, sides: Sides) -> dict[str, Pane]:
    panes = sorted(pager.panes, key=lambda pane: pane is pager.pane)
    return {side: pane for pane in panes for side, buffer in sides.buffers.items() if pane.buffer is buffer}


def _keep_together(pager: Pager) -> None:
    for sides in {pane.document.sides for pane in pager.panes if isinstance(pane.document, SideDocument)}:
        sides.views = {side: pane.view for side, pane in _panes_of(pager, sides).items()}
        if len(sides.views) < 2:
            continue
        kept = sides.diff.state(_Kept)
        leader, follower = sorted(sides.views.values(), key=lambda view: view is not pager.view)
        if _stance(leader) == kept.agreed and follower.top != leader.top:  # The wheel turned over the other pane.
            leader, follower = follower, leader
        follower.top, follower.left, follower.wraps = leader.top, leader.left, leader.wraps
        if follower.cursor[0] != leader.cursor[0]:
            follower.cursor = leader.cursor[0], 0
        kept.agreed = _stance(leader)


def _stance(view: Viewport) -> tuple[object, ...]:
    return view.top, view.cursor[0], view.left, view.wraps, view.height


def _start(pager: Pager) -> Iterator[None]:
    if pager.settings.side_by_side:
        document = pager.document
        yield from pager.until(lambda: document.scan.language or document.is_scanned)
        if is_diff(pager):
            yield from show_sides(pager)
            if isinstance(document.source, Comparison):
                yield from to_change(pager, forward=True, unless_in_view=True)


def _forget(_: Pager, buffer: Buffer) -> None:
    """After a reload, the sides are those of another text."""
    buffer.state(_Kept).sides = None


FEATURE = Feature(
    "Diffs",
    [bind("|", "old and new side by side, or as one again", toggle, when=is_diff)],
    on_start=_start,
    on_update=_keep_together,
    on_reload=_forget,
)
