"""A program in a real pseudo-terminal, and the screen that it draws."""

import fcntl
import os
import pty
import re
import select
import signal
import struct
import subprocess
import termios
import time
from contextlib import suppress

import pyte

ENTER_SCREEN, LEAVE_SCREEN = b"\x1b[?1049h", b"\x1b[?1049l"
# pyte would print parts of these.
_UNKNOWN_TO_PYTE = re.compile(rb"\x1b\[[<>?][\d;]*(?:u|\$p)")


class Terminal:
    """With a `background` such as "ffff/ffff/ffff", it answers when asked for that. Otherwise it answers only
    what every terminal does; or, if `is_silent`, nothing."""

    def __init__(self, command, env, cwd=None, size=(80, 24), background=None, is_silent=False):
        self.master, self.slave = pty.openpty()
        self.screen = pyte.Screen(*size)
        self.output = bytearray()  # Adding to bytes would copy them all, and hold the program up.
        self._stream = pyte.ByteStream(self.screen)
        self._drawn = 0
        self._background = background
        self._is_silent = is_silent
        self.resize(*size)
        self.modes_before = termios.tcgetattr(self.slave)
        self.process = subprocess.Popen(
            command, shell=isinstance(command, str), env=env, cwd=cwd, start_new_session=True,
            stdin=self.slave, stdout=self.slave, stderr=self.slave,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )  # fmt: skip

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))

    def send(self, keys):
        os.write(self.master, keys if isinstance(keys, bytes) else keys.encode())
        return self

    def answer(self, background):
        return self.send((f"\x1b]11;rgb:{background}\x1b\\" if background else "") + "\x1b[?62c")

    def read(self, timeout):
        """The next bytes, without drawing them."""
        if not select.select([self.master], [], [], timeout)[0]:
            return b""
        data = os.read(self.master, 1 << 16)
        self.output += data
        if b"\x1b]11;?" in data and not self._is_silent:
            self.answer(self._background)
        return data

    @property
    def lines(self):
        self._stream.feed(_UNKNOWN_TO_PYTE.sub(b"", bytes(self.output[self._drawn :])))
        self._drawn = len(self.output)
        rows = (self.screen.buffer[y] for y in range(self.screen.lines))
        return ["".join(row[x].data for x in range(self.screen.columns)).rstrip() for row in rows]

    @property
    def text(self):
        return "\n".join(self.lines)

    def until(self, condition, timeout=20):
        """Waits for some text to show, or for a function of this terminal to be true."""
        holds = condition if callable(condition) else lambda _: condition in self.text
        deadline = time.monotonic() + timeout
        while True:
            while self.read(0.03) and time.monotonic() < deadline:
                pass
            if holds(self):
                return self
            assert time.monotonic() < deadline, f"waited in vain for {condition!r}:\n{self.text}"

    def cell(self, text):
        """The cell where `text` first starts."""
        y = next(y for y, line in enumerate(self.lines) if text in line)
        return self.screen.buffer[y][self.lines[y].index(text)]

    def exit_status(self):
        self.until(lambda _: self.process.poll() is not None)
        while self.read(0.01):
            pass
        return self.process.returncode

    def is_as_found(self):
        """Whether the modes, the screen, the cursor and the mouse are back as they were."""
        switches = dict(re.findall(rb"\x1b\[\?(1049|25|7|100[0-6]|2004)([hl])", bytes(self.output)))
        restored = all((state == b"h") == (mode in (b"25", b"7")) for mode, state in switches.items())
        return restored and termios.tcgetattr(self.master) == self.modes_before

    def close(self):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        os.close(self.master)
        os.close(self.slave)
