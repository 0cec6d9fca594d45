"""Keeps the source and the instructions in step, whichever the cursor moves in."""

import os
from bisect import bisect_left
from collections.abc import Sequence

from hlview.source.short_paths import short_path
from hlview.toolchain.code import Frame
from hlview.toolchain.links import Links
from hlview.tui.assembly.marking import KEY, mark_source, unmark_sources
from hlview.tui.model.assembly import Assembly
from hlview.tui.model.buffer import Buffer
from hlview.tui.model.pane import Pane
from hlview.tui.pager import Pager


class _Among:
    """Whether an index is one of some that are in order. A line can have thousands, and a set would take a while."""

    def __init__(self, indexes: Sequence[int]) -> None:
        self._indexes = indexes

    def __contains__(self, index: object) -> bool:
        place = bisect_left(self._indexes, index) if isinstance(index, int) else len(self._indexes)
        return place < len(self._indexes) and self._indexes[place] == index


def pane_showing(pager: Pager, *buffers: Buffer | None) -> Pane | None:
    return next((pane for pane in (pager.pane, *pager.panes) if pane.buffer in buffers), None)


def source_pane(pager: Pager) -> Pane | None:
    """The one that the instructions lead, if it is still open."""
    state = pager.state(Assembly)
    return next((pane for pane in pager.panes if pane is state.source_pane and pane.buffer is not state.buffer), None)


def follow(pager: Pager, moves: bool = True) -> None:
    state = pager.state(Assembly)
    pane = pane_showing(pager, state.buffer)
    if state.shown and not pane_showing(pager, state.buffer, state.comparison):
        unmark_sources(state)
        state.shown = state.buffer = state.comparison = None
    if state.origin is None or state.is_stale:
        return
    _mark_sources(pager, state)
    here = pager.pane, pager.buffer, pager.view.cursor[0]
    if not (state.shown and pane) or here == state.followed or pager.pane.is_aiming:
        return
    # Changing panes moves nothing, or the place that was just followed to would be lost.
    has_moved = moves and (state.followed is None or state.followed[0] is pager.pane)
    is_first, state.followed = state.followed is None, here
    if pager.buffer is state.buffer:
        _follow_instruction(pager, state, state.shown.links, moves=has_moved)
    elif pager.buffer in state.marked:
        state.source_pane = pager.pane
        indexes = _tint(state, state.shown.links, (state.marked[pager.buffer], here[2] + 1), pager.buffer)
        if is_first and not indexes:
            indexes = state.shown.links.indexes_near((state.marked[pager.buffer], here[2] + 1))
        if indexes and has_moved:
            _bring_into_view(pane, indexes)


def _mark_sources(pager: Pager, state: Assembly) -> None:
    for buffer in (pane.buffer for pane in pager.panes):
        if state.origin and buffer not in state.marked and buffer is not state.buffer and buffer.document.is_file:
            state.marked[buffer] = os.path.realpath(buffer.source.path)
            mark_source(buffer, state.marked[buffer], state.origin, state.shown)


def _tint(state: Assembly, links: Links, frame: Frame | None, source: Buffer | None) -> Sequence[int]:
    indexes = links.indexes_of(frame) if frame else []
    for buffer in state.marked:
        buffer.tints.pop(KEY, None)
    if frame and source and indexes:
        source.tints[KEY] = (frame[1] - 1,)
    if state.buffer:
        state.buffer.tints[KEY] = _Among(indexes)
    return indexes


def _bring_into_view(pane: Pane, indexes: Sequence[int]) -> None:
    """Goes to the longest run of them: a line's set-up is often hoisted far from its work."""
    if len(indexes) > 1:
        reach = max(1, pane.view.height * 2 // 3)
        starts = range(0, len(indexes), 1 + len(indexes) // 200)
        indexes = indexes[max(starts, key=lambda start: bisect_left(indexes, indexes[start] + reach) - start) :]
    rows = pane.view.rows()
    last = indexes[bisect_left(indexes, indexes[0] + pane.view.height // 2 + 1) - 1]
    is_in_view = rows and rows[0][0] <= indexes[0] and last <= rows[-1][0]
    pane.aim((indexes[0], 0), None if is_in_view else pane.view.height // 4)


def _follow_instruction(pager: Pager, state: Assembly, links: Links, moves: bool) -> None:
    frame = links.frame_at(pager.view.cursor[0], state.preferred)
    pane = source_pane(pager)
    if frame and pane and moves:
        show_frame(pager, pane, frame)
    is_there = frame and pane and state.marked.get(pane.buffer) == frame[0]
    _tint(state, links, frame, pane.buffer if pane and is_there else None)


def buffer_at(pager: Pager, path: str) -> Buffer:
    """The user may have opened the file by another name than its real one."""
    known = (buffer.path for buffer, real in pager.state(Assembly).marked.items() if real == path)
    return pager.buffer_for(next(known, None) or short_path(path))


def show_frame(pager: Pager, pane: Pane, frame: Frame) -> None:
    state = pager.state(Assembly)
    if state.marked.get(pane.buffer) != frame[0]:
        pager.show(buffer_at(pager, frame[0]), pane)
        _mark_sources(pager, state)
    text = pane.document.text[frame[1] - 1] if frame[1] <= len(pane.document.text) else ""
    pane.aim((frame[1] - 1, len(text) - len(text.lstrip())))
