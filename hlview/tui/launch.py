"""Takes the terminal over, runs the pager, and gives the terminal back as it was."""

import gc
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from hlview.base import terminal
from hlview.base.output import complain
from hlview.base.settings import Settings
from hlview.errors import UsageError
from hlview.render.choice import look_for
from hlview.source.each_input import for_each
from hlview.source.places import Place
from hlview.source.reader import Input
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
    try:
        with _terminal_taken():
            status = _run(pager) or status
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


@contextmanager
def _terminal_taken() -> Iterator[None]:
    """Textual reads keys from descriptor 0 and draws on 2, wherever those lead."""
    keyboard = terminal.open_keyboard()
    if keyboard is None:
        raise UsageError("the pager needs a terminal to read keys from; use --paging=never")
    errors = os.dup(terminal.STDERR)
    os.dup2(keyboard, terminal.STDIN)
    os.dup2(terminal.STDOUT, terminal.STDERR)
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with terminal.SavedModes(keyboard):
            yield
    finally:
        os.dup2(errors, terminal.STDERR)


def _run(pager: Pager) -> int:
    settings = pager.settings
    question = terminal.BackgroundQuestion(keeps_typing=True)
    own_environment = {
        "TEXTUAL_COLOR_SYSTEM": terminal.colour_depth(),
        "TEXTUAL_FPS": "250",
        "TEXTUAL_DISABLE_KITTY_KEY": "1",
    }
    os.environ.update(own_environment)
    for stale in ("COLUMNS", "LINES"):  # git sets these for its pager, and they would hide a change of size.
        os.environ.pop(stale, None)

    from hlview.tui.app import PagerApp
    from hlview.tui.palette import Palette

    for name in own_environment:
        del os.environ[name]
    pager.terminal_background = question.answer()
    pager.palette = Palette(look_for(settings, lambda: pager.terminal_background), pager.terminal_background)
    app = PagerApp(pager, question.typed.decode(errors="ignore"))
    signal.signal(signal.SIGTERM, lambda number, _: app.stop_for_signal(number))
    gc.freeze()
    gc.enable()
    sys.setswitchinterval(0.001)  # So that a key never waits long for a searching thread.
    app.run(mouse=settings.mouse)
    return app.return_code or 0
