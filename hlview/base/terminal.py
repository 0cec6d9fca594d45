"""What the terminal can do and how it looks. Calls that only POSIX has are kept here."""

from __future__ import annotations

import os
import stat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

STDIN, STDOUT, STDERR = 0, 1, 2
SIXTEEN, INDEXED, TRUE_COLOUR = "standard", "256", "truecolor"

_SIXTEEN_COLOUR_TERMINALS = ("linux", "ansi", "cons25", "cygwin", "xterm-color", "pcansi")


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
    try:
        columns, rows = os.get_terminal_size(STDOUT)
    except OSError:  # It has hung up.
        columns = rows = 0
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


def read_keys(keyboard: int) -> bytes:
    """Empty if the terminal has hung up."""
    try:
        return os.read(keyboard, 1 << 16)
    except OSError:
        return b""


def keys_at_hand(keyboard: int) -> bytes:
    """Never waits, and needs no `select`, whose import would be a fiftieth of the time to the first screen."""
    os.set_blocking(keyboard, False)
    try:
        return read_keys(keyboard)
    finally:
        os.set_blocking(keyboard, True)


def stop_job() -> None:
    """Does what ctrl+z does, to the whole pipeline: the shell waits until all of it has stopped."""
    import signal

    os.killpg(0, signal.SIGTSTP)


class InterruptsIgnored:
    """While another program has the terminal, ctrl+c and ctrl+backslash are meant for it."""

    def __enter__(self) -> None:
        import signal

        self._handlers = {each: signal.signal(each, lambda *_: None) for each in (signal.SIGINT, signal.SIGQUIT)}

    def __exit__(self, *_: object) -> None:
        import signal

        for number, handler in self._handlers.items():
            signal.signal(number, handler)


class Modes:
    """A terminal's modes as they were found, and the changes that hlview makes to them."""

    def __init__(self, descriptor: int) -> None:
        import termios

        self._descriptor = descriptor
        self._found = termios.tcgetattr(descriptor)

    def hide_typing(self) -> None:
        """Keys come one at a time, and do not show."""
        import termios

        self._change(0, termios.ECHO | termios.ICANON)

    def take_every_key(self) -> None:
        """As `hide_typing`; and ctrl+c, ctrl+s, ctrl+v and Enter come as they are."""
        import termios

        translation = termios.IXON | termios.IXOFF | termios.ICRNL | termios.INLCR | termios.IGNCR
        self._change(translation, termios.ECHO | termios.ICANON | termios.IEXTEN | termios.ISIG)

    def hold_keys(self) -> None:
        """Typing does not show, and nothing is readable until an escape comes: it alone ends a line."""
        import termios

        inputs, outputs, control, local, *speeds, characters = self._found
        characters = list(characters)
        characters[termios.VEOL] = 0x1B
        inputs, local = inputs & ~termios.ICRNL | termios.INLCR, local & ~termios.ECHO | termios.ICANON
        self._set([inputs, outputs, control, local, *speeds, characters], False)

    def _change(self, input_flags_off: int, local_flags_off: int) -> None:
        import termios

        inputs, outputs, control, local, *speeds, characters = self._found
        characters = list(characters)
        characters[termios.VMIN], characters[termios.VTIME] = 1, 0
        self._set([inputs & ~input_flags_off, outputs, control, local & ~local_flags_off, *speeds, characters], False)

    def restore(self, drops_keys: bool = False) -> None:
        self._set(self._found, drops_keys)

    def _set(self, modes: list[Any], drops_keys: bool) -> None:
        import termios

        try:
            if drops_keys:
                termios.tcflush(self._descriptor, termios.TCIFLUSH)
            termios.tcsetattr(self._descriptor, termios.TCSANOW, modes)
        except termios.error:  # It has hung up.
            return
