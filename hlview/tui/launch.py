"""Takes the terminal over, draws the first screen, runs the pager, and gives the terminal back as it was."""

from __future__ import annotations

import os

from hlview.base import terminal
from hlview.base.background import is_remote
from hlview.base.ending import ENDING
from hlview.base.output import complain
from hlview.base.settings import Settings
from hlview.base.stored_code import use_stored_libraries
from hlview.render.choice import look_for
from hlview.source.each_input import for_each
from hlview.source.places import Place
from hlview.source.reader import Input
from hlview.source.rewindable import Rewindable
from hlview.tui.console import Console
from hlview.tui.drawing.styles import encoded_screen
from hlview.tui.first_screen import Handover, first_screen

# How long the first screen waits to learn the terminal's background. A later answer changes the theme.
_PATIENCE, _PATIENCE_OVER_SSH = 0.05, 0.25


def run_pager(places: list[Place], inputs: list[Input], settings: Settings) -> int:
    """Returns the exit status."""
    readable: list[Input] = []
    status = for_each(inputs, lambda source: readable.append(_checked(source)), mentions_bad_bytes=False)
    if not readable:
        return status
    places = [place for place, source in zip(places, inputs, strict=True) if source in readable]
    console = Console(settings.mouse, settings.keep_screen)
    problems: dict[str, tuple[str, int]] = {}

    def page() -> int:
        handover = _draw_first_screen(places, readable, settings, console)
        console.look_for_quit()
        use_stored_libraries()
        from hlview.tui.pager import Pager
        from hlview.tui.starting import run_until_quit

        pager = Pager(places, readable, settings)
        try:
            if handover:
                handover.give_to(pager.buffer)
            return run_until_quit(pager, console, has_first_screen=handover is not None)
        finally:
            pager.close()
            problems.update(pager.problems)

    status = console.hold_for(page) or status
    if ENDING.status is not None:  # It ended before the pager could tell.
        problems |= {source.title: (source.bad_bytes_notice(), 0) for source in readable if source.had_bad_bytes}
    for name, (problem, its_status) in problems.items():
        complain(f"{name}: {problem}")
        status = status or its_status
    return status


def _checked(source: Input) -> Input:
    """Raises what reading the start of a file would. A pipe cannot be tried without taking from it."""
    if source.is_regular_file or (source.path != "-" and not os.path.exists(source.path)):
        next(source.chunks(), None)
    return source


def _draw_first_screen(
    places: list[Place], inputs: list[Input], settings: Settings, console: Console
) -> Handover | None:
    """None where it takes the pager to tell what shows, as with the tree of several files or a folder."""
    source = inputs[0]
    is_alone = len(inputs) == 1 and not os.path.isdir(source.path)
    screen = first_screen(places[0], source, settings) if is_alone and isinstance(source, Rewindable) else None
    console.question.hear(terminal.keys_at_hand(console.keyboard))  # However long reading took.
    console.question.wait(_PATIENCE_OVER_SSH if is_remote() else _PATIENCE)
    look = look_for(settings, lambda: console.question.background)  # Now, so that a bad theme is reported at once.
    if screen:
        rows = screen.rows(look.theme.name if look.theme else "")
        console.write(encoded_screen(rows, look, console.question.background))
    for source in inputs:
        if isinstance(source, Rewindable):
            source.is_kept = False
    return screen.hand_over() if screen else None
