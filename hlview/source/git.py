"""The only calls to git.

A repository's configuration can name programs: filters, diff drivers, a file monitor, hooks, a transport.
So git only hands over stored bytes, with all of those off, and comparisons run outside the repository.
"""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Iterable

from hlview.base import terminal
from hlview.base.light_imports import signal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from subprocess import CompletedProcess

LARGEST_BLOB = 1 << 23
_SAFE_GIT = ("git", "--no-pager", "-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}")
_SECONDS_FOR_A_RUN, _SECONDS_FOR_A_BLOB = 20, 5
# git stops reading names while its answer waits, so those asked ahead must fit in a pipe.
_MOST_ASKED = 60
_HEADER_SIZE = 100
_ROOM_IN_PIPE = 1 << 20
_BLOBS_ON_A_SCREEN = 4  # For so few, making room costs more than it saves.


def run_git(folder: str, *arguments: str) -> CompletedProcess[bytes]:
    import subprocess

    return subprocess.run(
        (*_SAFE_GIT, *arguments),
        cwd=folder,
        env=_environment(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=_SECONDS_FOR_A_RUN,
    )


def _environment() -> dict[str, str]:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    return environment | {"GIT_ALLOW_PROTOCOL": "none", "GIT_NO_LAZY_FETCH": "1", "GIT_OPTIONAL_LOCKS": "0"}


def repository_of(diff_path: str) -> str | None:
    """The top of the repository that a diff is likely about: the one we are in, or else the one that it lies in."""
    for start in (os.curdir, os.path.dirname(diff_path)):
        try:
            folder = os.path.abspath(start)
        except OSError:  # The working folder has been removed.
            continue
        while True:
            if os.path.exists(os.path.join(folder, ".git")) or os.path.isdir(os.path.join(folder, "objects", "pack")):
                return folder
            if folder == (folder := os.path.dirname(folder)):
                break
    return None


class _CatFile:
    """A running `git cat-file --batch`. Importing `subprocess` would add a tenth to the wait for the first screen."""

    def __init__(self, repository: str) -> None:
        self._count = 0
        (its_input, self.input), (self.output, its_output) = os.pipe(), os.pipe()
        streams = [(os.POSIX_SPAWN_DUP2, its_input, 0), (os.POSIX_SPAWN_DUP2, its_output, 1)]
        try:
            self._process = os.posix_spawnp(
                "git",
                (*_SAFE_GIT, "-C", repository, "cat-file", "--batch"),
                _environment(),
                file_actions=[*streams, (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0)],
            )
        except OSError:
            self._close_pipes()
            raise
        finally:
            os.close(its_input)
            os.close(its_output)

    def ask(self, names: list[str]) -> None:
        if self._count <= _BLOBS_ON_A_SCREEN < self._count + len(names):
            self._make_room()
        self._count += len(names)
        os.write(self.input, "".join(name + "\n" for name in names).encode())

    def _make_room(self) -> None:
        """A blob then arrives in one piece, and not in dozens, each with a switch between the two processes."""
        import fcntl

        try:
            fcntl.fcntl(self.output, fcntl.F_SETPIPE_SZ, _ROOM_IN_PIPE)
        except (AttributeError, OSError):  # Only Linux can, and up to a limit for each user.
            return

    def stop(self) -> None:
        self._close_pipes()
        try:
            os.kill(self._process, signal.SIGKILL)
            os.waitpid(self._process, 0)
        except OSError:  # In a fork, it is not our child.
            return

    def _close_pipes(self) -> None:
        os.close(self.input)
        os.close(self.output)


class Blobs:
    """Stored files by their hash, from one git that starts when first needed, and ends when its pipe closes."""

    def __init__(self, repository: str | None) -> None:
        self._repository = repository
        self._git: _CatFile | None = None
        self._unasked: deque[str] = deque()
        self._asked: deque[str] = deque()
        self._unread = b""

    def expect(self, hashes: Iterable[str]) -> None:
        """Lets git unpack these ahead, while we work. They must then be read in this order."""
        self._unasked += hashes
        self._ask()

    def read(self, blob_hash: str) -> bytes | None:
        """None if git does not have it, or it is too large."""
        if blob_hash not in self._asked and blob_hash not in self._unasked:
            self._unasked.append(blob_hash)
        while True:
            self._ask()
            if not self._asked:
                return None
            answered, data = self._asked.popleft(), self._answer()
            if answered == blob_hash:
                return data

    def close(self) -> None:
        if self._git:
            self._git.stop()
        self._git, self._unread = None, b""
        self._unasked.extendleft(reversed(self._asked))
        self._asked.clear()

    def _ask(self) -> None:
        if self._repository is None:
            self._unasked.clear()
            return
        names = [self._unasked.popleft() for _ in range(min(len(self._unasked), _MOST_ASKED - len(self._asked)))]
        if not names:
            return
        try:
            self._git = self._git or _CatFile(self._repository)
            self._git.ask(names)
            self._asked += names
        except OSError:
            self._give_up()

    def _answer(self) -> bytes | None:
        """`HASH TYPE SIZE`, then the bytes and a line end; or only `NAME missing`."""
        try:
            while b"\n" not in self._unread:
                self._unread += self._receive(_HEADER_SIZE)
            header, _, self._unread = self._unread.partition(b"\n")
            _, kind, *size = header.split()
            if not size:
                return None
            if int(size[0]) > LARGEST_BLOB:
                self.close()
                return None
            data, _ = self._take(int(size[0])), self._take(1)
            return data if kind == b"blob" else None
        except (EOFError, OSError, ValueError):
            self._give_up()
            return None

    def _take(self, size: int) -> bytes:
        pieces, self._unread = [self._unread[:size]], self._unread[size:]
        while size := size - len(pieces[-1]):
            pieces.append(self._receive(size))
        return b"".join(pieces)

    def _receive(self, most: int) -> bytes:
        assert self._git is not None
        descriptor = self._git.output
        if not terminal.is_readable(descriptor, _SECONDS_FOR_A_BLOB) or not (data := os.read(descriptor, most)):
            raise EOFError
        return data

    def _give_up(self) -> None:
        self.close()
        self._repository = None
