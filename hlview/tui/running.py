"""Imports Textual as the pager needs it, and runs the application."""

import gc
import os
import selectors
import sys

from hlview.base import terminal
from hlview.render.choice import look_for
from hlview.tui.console import Console
from hlview.tui.keys import Keyboard
from hlview.tui.pager import Pager

# Textual reads these once, as it is imported.
_FOR_TEXTUAL = {"TEXTUAL_COLOR_SYSTEM": terminal.colour_depth(), "TEXTUAL_FPS": "250", "TEXTUAL_DISABLE_KITTY_KEY": "1"}
os.environ.update(_FOR_TEXTUAL)
# asyncio does without this module where it is missing, which spares 7 ms. hlview opens no connection.
sys.modules.setdefault("ssl", None)  # type: ignore[arg-type]
import asyncio  # noqa: E402

from hlview.tui.app import PagerApp  # noqa: E402
from hlview.tui.driver import driver_for  # noqa: E402
from hlview.tui.palette import Palette  # noqa: E402

for _name in _FOR_TEXTUAL:
    del os.environ[_name]


def run_app(pager: Pager, console: Console, keyboard: Keyboard | None) -> int:
    """Returns the exit status. With a `keyboard`, the pager has been started already."""
    for stale in ("COLUMNS", "LINES"):  # git sets these for its pager, and they would hide a change of size.
        os.environ.pop(stale, None)
    chosen: list[Palette] = []

    def follow_background() -> None:
        background = pager.terminal_background = console.question.background
        if not chosen or pager.palette is chosen[-1]:  # Otherwise the user has picked a theme since.
            pager.palette = Palette(look_for(pager.settings, lambda: background), background)
            chosen.append(pager.palette)
        pager.notify()

    follow_background()
    app = PagerApp(pager, driver_for(console, follow_background), keyboard)
    gc.freeze()
    gc.set_threshold(2000, 4, 1000)  # Short collections: one of the size that suits printing would stall a key.
    sys.setswitchinterval(0.001)  # So that a key never waits long for a searching thread.
    # macOS's kqueue and poll refuse /dev/tty.
    app.run(mouse=pager.settings.mouse, loop=asyncio.SelectorEventLoop(selectors.SelectSelector()))
    return app.return_code or 0
