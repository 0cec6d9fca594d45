"""Takes the terminal over, runs the pager, and gives the terminal back as it was."""

import gc
import os
import sys

from hlview.base import terminal
from hlview.base.output import complain
from hlview.base.settings import Settings
from hlview.render.choice import look_for
from hlview.source.each_input import for_each
from hlview.source.places import Place
from hlview.source.reader import Input
from hlview.tui.console import Console
from hlview.tui.pager import Pager


def run_pager(places: list[Place], inputs: list[Input], settings: Settings) -> int:
    """Returns the exit status."""
    readable: list[Input] = []
    status = for_each(inputs, lambda source: readable.append(_checked(source)), mentions_bad_bytes=False)
    if not readable:
        return status
    places = [place for place, source in zip(places, inputs, strict=True) if source in readable]
    # The pager starts loading and scanning at once, and the terminal has time to answer, while Textual is imported.
    pager = Pager(places, readable, settings)
    console = Console(settings.mouse, settings.keep_screen)
    try:
        with console.taken():
            status = _run(pager, console) or status
    finally:
        pager.close()
    for name, (problem, its_status) in pager.problems.items():
        complain(f"{name}: {problem}")
        status = status or its_status
    return status


def _checked(source: Input) -> Input:
    """Raises what reading the start of a file would. A pipe cannot be tried without taking from it."""
    if source.is_regular_file or (source.path != "-" and not os.path.exists(source.path)):
        next(source.chunks(), None)
    return source


def _run(pager: Pager, console: Console) -> int:
    own_environment = {
        "TEXTUAL_COLOR_SYSTEM": terminal.colour_depth(),
        "TEXTUAL_FPS": "250",
        "TEXTUAL_DISABLE_KITTY_KEY": "1",
    }
    os.environ.update(own_environment)
    for stale in ("COLUMNS", "LINES"):  # git sets these for its pager, and they would hide a change of size.
        os.environ.pop(stale, None)
    from hlview.tui.app import PagerApp
    from hlview.tui.driver import driver_for
    from hlview.tui.palette import Palette

    for name in own_environment:
        del os.environ[name]

    def follow_background() -> None:
        background = pager.terminal_background = console.question.background
        pager.palette = Palette(look_for(pager.settings, lambda: background), background)
        pager.notify()

    console.question.wait(0.05)
    follow_background()
    app = PagerApp(pager)
    app.driver_class = driver_for(console, follow_background)
    gc.freeze()
    sys.setswitchinterval(0.001)  # So that a key never waits long for a searching thread.
    app.run(mouse=pager.settings.mouse)
    return app.return_code or 0
