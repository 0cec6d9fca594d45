"""Takes the terminal over, draws the first screen, runs the pager, and gives the terminal back as it was."""

from __future__ import annotations

import os

from hlview.base import terminal
from hlview.base.background import is_remote
from hlview.base.output import complain
from hlview.base.patterns import pattern
from hlview.base.settings import Settings
from hlview.base.stored_code import use_stored_libraries
from hlview.render.choice import look_for
from hlview.source.each_input import for_each
from hlview.source.places import Place
from hlview.source.reader import Input
from hlview.source.rewindable import Rewindable
from hlview.tui.console import Console
from hlview.tui.drawing.styles import encoded_screen
from hlview.tui.first_screen import FirstScreen, first_screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType

    from hlview.tui.keys import Keyboard
    from hlview.tui.pager import Pager

# How long the first screen waits to learn the terminal's background. A later answer changes the theme.
_PATIENCE, _PATIENCE_OVER_SSH = 0.05, 0.25
_SECONDS_BETWEEN_LOOKS = 0.01
_SECONDS_TO_UNWIND = 0.5  # If quitting has not begun by then, the exception was lost, and is raised again.
# Quitting, after nothing but keys that move.
_QUIT = r"(?: [jkfbdugG\d\ \r] | \x1b [\[O] [A-D] )*+ [qQ\x03]"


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
        screen = _draw_first_screen(places, readable, settings, console)
        return _run_until_quit(places, readable, settings, console, screen, problems)

    try:
        status = console.hold_for(page) or status
    except _Quit:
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
) -> FirstScreen | None:
    """None where it takes the pager to tell what shows, as with the tree of several files or a folder."""
    source = inputs[0]
    is_alone = len(inputs) == 1 and not os.path.isdir(source.path)
    screen = first_screen(places[0], source, settings) if is_alone and isinstance(source, Rewindable) else None
    console.question.wait(_PATIENCE_OVER_SSH if is_remote() else _PATIENCE)
    look = look_for(settings, lambda: console.question.background)  # Now, so that a bad theme is reported at once.
    if screen:
        rows = screen.rows(look.theme.name if look.theme else "")
        console.write(encoded_screen(rows, look, console.question.background))
    for source in inputs:
        if isinstance(source, Rewindable):
            source.is_kept = False
    return screen


class _Quit(BaseException):
    """Not an `Exception`, so that no library that is being imported catches it."""


def _run_until_quit(
    places: list[Place],
    inputs: list[Input],
    settings: Settings,
    console: Console,
    screen: FirstScreen | None,
    problems: dict[str, tuple[str, int]],
) -> int:
    use_stored_libraries()
    import signal

    def look_for_quit(_: int = 0, frame: FrameType | None = None) -> None:
        if terminal.is_readable(console.keyboard, 0):
            console.read()
        # An exception in the callbacks of Python's import locks would be dropped, so the next look raises it.
        is_in_import_system = frame is not None and frame.f_code.co_filename.startswith("<frozen importlib")
        if not is_in_import_system and pattern(_QUIT).match(console.question.typed.decode("latin-1")):
            if frame:
                signal.setitimer(signal.ITIMER_REAL, _SECONDS_TO_UNWIND, _SECONDS_BETWEEN_LOOKS)
            raise _Quit

    look_for_quit()
    from hlview.base.library_patterns import stored_patterns
    from hlview.tui.pager import Pager

    # The pager loads and scans while Textual is imported.
    pager = Pager(places, inputs, settings)
    try:
        if screen:
            pager.buffer.least_digits = screen.buffer.least_digits
            pager.document.early_kinds = screen.document.early_kinds
            pager.document.early_findings = screen.document.early_findings
        keyboard = None if screen else _open_early(pager, console, look_for_quit)
        signal.signal(signal.SIGALRM, look_for_quit)
        signal.setitimer(signal.ITIMER_REAL, _SECONDS_BETWEEN_LOOKS, _SECONDS_BETWEEN_LOOKS)
        try:
            with stored_patterns():
                from hlview.tui.running import run_app
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
        return run_app(pager, console, keyboard)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        pager.close()
        problems |= pager.problems


def _open_early(pager: Pager, console: Console, look_for_quit: Callable[[], None]) -> Keyboard:
    """Draws the pager's own screen if that settles soon. Returns its queue, on which the rest of the opening waits."""
    from hlview.tui.opening import Opening
    from hlview.tui.palette import Palette

    opening = Opening(pager)
    while not opening.is_overdue:
        look_for_quit()
        if opening.has_settled():
            background = console.question.background
            look = look_for(pager.settings, lambda: console.question.background)
            pager.palette = Palette(look, background)
            console.write(encoded_screen(opening.rows(), look, background))
            break
    return opening.keyboard
