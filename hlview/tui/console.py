"""The terminal while the pager has it: its modes, its keys and its signals. It is taken before Textual is imported."""

from __future__ import annotations

import os
from collections.abc import Callable

from hlview.base import terminal
from hlview.base.background import Question, wait_for_keyboard
from hlview.base.ending import ENDING, ENDING_SIGNALS, handle_unless_ignored
from hlview.base.light_imports import signal
from hlview.base.output import OutputError, write
from hlview.base.patterns import pattern
from hlview.errors import UsageError

HUNG_UP = 128 + signal.SIGHUP
# Each mode with the state that the pager wants: no cursor, no wrapping at the edge, and pastes marked as such.
_MODES = {25: False, 7: False, 2004: True}
# Presses and drags, in the SGR encoding. Reporting every move would only load a slow link.
_MOUSE_MODES = {1000: True, 1002: True, 1006: True}
_ENTER_SCREEN, _LEAVE_SCREEN = "\x1b[?1049h", "\x1b[?1049l"
# Quitting, after nothing but keys that move.
_QUIT = r"(?: [jkfbdugG\d\ \r] | \x1b [\[O] [A-D] )*+ [qQ\x03]"


class Console:
    def __init__(self, has_mouse: bool, keeps_screen: bool) -> None:
        wait_for_keyboard()
        keyboard = terminal.open_keyboard()
        if keyboard is None:
            raise UsageError("the pager needs a terminal to read keys from; use --paging=never")
        self.keyboard = keyboard
        # Whoever draws sets these. Both are called from signal handlers.
        self.stop: Callable[[int], object] = ENDING.ask
        self.draw_again: Callable[[], None] = lambda: None
        self._switches = _MODES | (_MOUSE_MODES if has_mouse else {})
        self._keeps_screen = keeps_screen
        self._modes: terminal.Modes | None = None

    def hold_for(self, work: Callable[[], int]) -> int:
        """Takes the terminal while `work` runs. However that ends, the terminal is then as it was found."""
        ENDING.may_interrupt = False  # Not while the terminal is half taken.
        os.dup2(self.keyboard, terminal.STDIN)  # For the editor.
        handle_unless_ignored(ENDING_SIGNALS, lambda number, _: self.stop(128 + number))
        signal.signal(signal.SIGTSTP, self._suspend)
        signal.signal(signal.SIGWINCH, lambda *_: self.draw_again())
        self.take()
        self.question = Question(self.keyboard)
        try:
            return ENDING.run(work)
        finally:
            self.stop, self.draw_again = lambda _: None, lambda: None
            self.give_back()

    def write(self, text: str) -> None:
        try:
            write(text)
        except OutputError:
            self.stop(HUNG_UP)

    def read(self) -> None:
        """Adds what has been typed to `question.typed`. Call it when the keyboard is readable."""
        if data := terminal.read_keys(self.keyboard):
            self.question.hear(data)
        else:
            self.stop(HUNG_UP)

    def look_for_quit(self) -> None:
        """Ends the run if a quit has been typed. It is for the time before the pager takes keys."""
        if terminal.is_readable(self.keyboard, 0):
            self.read()
        if pattern(_QUIT).match(self.question.typed.decode("latin-1")):
            self.stop(0)

    def take(self) -> None:
        if self._modes is None:
            self._modes = terminal.Modes(self.keyboard)
            self._modes.take_every_key()
            # Without the alternate screen, what is there is scrolled out of the way.
            screen = "\n" * (terminal.size()[1] - 1) if self._keeps_screen else _ENTER_SCREEN
            self.write(screen + self._switched(on=True))

    def give_back(self) -> None:
        if self._modes is not None:
            modes, self._modes = self._modes, None
            # The prompt takes the place of the status line.
            screen = f"\x1b[{terminal.size()[1]}H\x1b[K" if self._keeps_screen else _LEAVE_SCREEN
            self.write("\x1b[0m" + self._switched(on=False) + screen)
            self.question.give_back(modes, drops_keys=True)

    def _switched(self, on: bool) -> str:
        return "".join(f"\x1b[?{mode}{'h' if wanted == on else 'l'}" for mode, wanted in self._switches.items())

    def _suspend(self, *_: object) -> None:
        was_taken = self._modes is not None
        self.give_back()
        signal.signal(signal.SIGTSTP, signal.SIG_DFL)
        signal.raise_signal(signal.SIGTSTP)
        signal.signal(signal.SIGTSTP, self._suspend)
        if was_taken:
            self.take()  # After `bg`, this stops the job again until `fg`.
            self.draw_again()
