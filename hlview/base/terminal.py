"""What the terminal can do and how it looks. Calls that only POSIX has are kept here."""

from __future__ import annotations

import os
import re
import stat
import time

STDIN, STDOUT, STDERR = 0, 1, 2
SIXTEEN, INDEXED, TRUE_COLOUR = "standard", "256", "truecolor"

_SIXTEEN_COLOUR_TERMINALS = ("linux", "ansi", "cons25", "cygwin", "xterm-color", "pcansi")
# Every terminal answers the second question, so its answer shows that no answer to the first is coming.
_QUESTIONS = b"\x1b]11;?\x1b\\\x1b[c"
_BACKGROUND = rb"\x1b\]11;rgba?:([\da-fA-F]+)/([\da-fA-F]+)/([\da-fA-F]+)[^\x07\x1b]*(?:\x07|\x1b\\)"
_ATTRIBUTES = rb"\x1b\[\?[\d;]*c"
# An answer that came after we had gone would be typed into the shell, so allow for the round trip over ssh.
_PATIENCE, _PATIENCE_OVER_SSH = 0.05, 1.0


def wants_colour(choice: str) -> bool:
    if choice != "auto":
        return choice == "always"
    if os.environ.get("NO_COLOR"):
        return False
    if any(os.environ.get(name, "") not in ("", "0") for name in ("FORCE_COLOR", "CLICOLOR_FORCE")):
        return True
    return not is_dumb() and not is_regular_file(STDOUT)


def is_dumb() -> bool:
    return os.environ.get("TERM") == "dumb"


def is_regular_file(descriptor: int) -> bool:
    return stat.S_ISREG(os.fstat(descriptor).st_mode)


def colour_depth() -> str:
    if os.environ.get("COLORTERM", "").lower() in ("truecolor", "24bit"):
        return TRUE_COLOUR
    name = os.environ.get("TERM", "")
    few = name in _SIXTEEN_COLOUR_TERMINALS or name.endswith(("-16color", "-8color")) or name.startswith(("vt1", "vt2"))
    return SIXTEEN if few else INDEXED


def size() -> tuple[int, int]:
    """Columns and rows of the terminal on standard output."""
    columns, rows = os.get_terminal_size(STDOUT)
    return columns or 80, rows or 24


def nearest_width() -> int:
    """The width of whichever standard stream is a terminal, or 80."""
    terminals = filter(os.isatty, (STDOUT, STDERR, STDIN))
    return next((os.get_terminal_size(descriptor).columns for descriptor in terminals), 0) or 80


def is_readable(descriptor: int, within_seconds: float) -> bool:
    import select

    return bool(select.select([descriptor], [], [], max(0.0, within_seconds))[0])


def open_keyboard() -> int | None:
    """The controlling terminal, whatever standard input is."""
    try:
        return os.open("/dev/tty", os.O_RDWR | os.O_NOCTTY)
    except OSError:
        return os.dup(STDIN) if os.isatty(STDIN) else None


def stop_job() -> None:
    """Does what ctrl+z does, to the whole pipeline: the shell waits until all of it has stopped."""
    import signal

    os.killpg(0, signal.SIGTSTP)


class InterruptsIgnored:
    """While another program has the terminal, ctrl+c is meant for it."""

    def __enter__(self) -> None:
        import signal

        self._handler = signal.signal(signal.SIGINT, lambda *_: None)

    def __exit__(self, *_: object) -> None:
        import signal

        signal.signal(signal.SIGINT, self._handler)


class SavedModes:
    """Puts a terminal's modes back at the end of a `with` block."""

    def __init__(self, descriptor: int) -> None:
        import termios

        self._descriptor = descriptor
        self._modes = termios.tcgetattr(descriptor)

    def __enter__(self) -> SavedModes:
        return self

    def __exit__(self, *_: object) -> None:
        self.restore()

    def restore(self) -> None:
        import termios

        try:
            termios.tcsetattr(self._descriptor, termios.TCSANOW, self._modes)
        except termios.error:  # It has hung up.
            return


class BackgroundQuestion:
    """Asks the terminal whether it is dark or light. Other work can go on until `answer` is called."""

    def __init__(self, keeps_typing: bool = False) -> None:
        """Reading the answer also reads any keys typed ahead; a caller that has no use for them is not asked."""
        self.typed = b""
        self._keyboard = open_keyboard() if self._may_ask() else None
        if self._keyboard is None:
            return
        import termios
        import tty

        self._modes = SavedModes(self._keyboard)
        tty.setcbreak(self._keyboard, termios.TCSANOW)
        if not keeps_typing and is_readable(self._keyboard, 0):
            self._finish(self._keyboard)
            return
        os.write(STDOUT, _QUESTIONS)
        self._deadline = time.monotonic() + (_PATIENCE_OVER_SSH if "SSH_TTY" in os.environ else _PATIENCE)

    @staticmethod
    def _may_ask() -> bool:
        # When piped, the answer would go to less or fzf. In the background, asking would stop the job.
        try:
            in_foreground = os.tcgetpgrp(STDOUT) == os.getpgrp()
        except OSError:
            in_foreground = os.isatty(STDOUT)
        return in_foreground and not is_dumb() and colour_depth() != SIXTEEN

    def answer(self) -> str | None:
        """ "dark" or "light", or None if the terminal does not say."""
        heard = b""
        if self._keyboard is not None:
            try:
                while not re.search(_ATTRIBUTES, heard) and is_readable(
                    self._keyboard, self._deadline - time.monotonic()
                ):
                    if not (more := os.read(self._keyboard, 1024)):
                        break
                    heard += more
            finally:
                self._finish(self._keyboard)
            self.typed = re.sub(_BACKGROUND + b"|" + _ATTRIBUTES, b"", heard)
        if colour := heard and re.search(_BACKGROUND, heard):
            red, green, blue = (int(part, 16) / (16 ** len(part) - 1) for part in colour.groups())
            return "light" if 0.299 * red + 0.587 * green + 0.114 * blue > 0.5 else "dark"
        hint = os.environ.get("COLORFGBG", "").rpartition(";")[2] if os.isatty(STDOUT) else ""
        return ("light" if hint in ("7", "15") else "dark") if hint.isdigit() else None

    def _finish(self, keyboard: int) -> None:
        self._modes.restore()
        os.close(keyboard)
        self._keyboard = None


def background() -> str | None:
    return BackgroundQuestion().answer()
