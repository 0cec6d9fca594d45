"""The list of the calls that an instruction was inlined through."""

import os

from hlview.errors import InputError
from hlview.source.short_paths import short_path
from hlview.toolchain.code import Frame
from hlview.tui.assembly.following import buffer_at, show_frame, source_pane
from hlview.tui.model.assembly import Assembly
from hlview.tui.model.picker import Choice, Picker
from hlview.tui.pager import Pager


def pick_frame(pager: Pager) -> None:
    """Goes to one of them. From then on, the source pane keeps to that file where it can."""
    state, index = pager.state(Assembly), pager.view.cursor[0]
    chain = state.shown.links.chain_at(index) if state.shown and not state.is_stale else ()
    if not (frames := [frame for frame in chain if os.path.isfile(frame[0])]):
        raise InputError(f"{short_path(chain[-1][0])}: no such file" if chain else "this has no source line")
    pane = state.source_pane = source_pane(pager) or pager.beside(buffer_at(pager, frames[0][0]))
    assert state.shown is not None
    usual = state.shown.links.frame_at(index)

    def go(frame: Frame) -> None:
        state.preferred = "" if frame == usual else frame[0]
        show_frame(pager, pane, frame)
        pager.focus(pane)

    if len(frames) == 1:
        go(frames[0])
        return
    labels = {frame: f"{os.path.basename(frame[0])}:{frame[1]}" for frame in frames}
    choices = [
        Choice(label, frame, [("header", label), ("gutter", f"  {os.path.dirname(short_path(frame[0]))}")], shrinks=1)
        for frame, label in labels.items()
    ]
    picker = pager.mode = Picker("Inlined through", choices, go)
    picker.on_move = lambda frame: show_frame(pager, pane, frame)
    picker.move_to(list(labels).index(usual) if usual in labels else 0)
