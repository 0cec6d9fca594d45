"""The only calls to git.

A repository's configuration can name programs: filters, diff drivers, a file monitor, hooks, a transport.
So git only hands over stored bytes, with all of those off, and comparisons run outside the repository.
"""

from __future__ import annotations

import os
import subprocess
from collections import deque
from collections.abc import Iterable

from hlview.base import terminal

LARGEST_BLOB = 1 << 23
_SAFE_GIT = ("git", "--no-pager", "-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}")
_SECONDS_FOR_A_RUN, _SECONDS_FOR_A_BLOB = 20, 5
# git stops reading names while its answer waits, so those asked ahead must fit in a pipe.
_MOST_ASKED = 100
_HEADER_SIZE = 100


def run_git(folder: str, *arguments: str) -> subprocess.CompletedProcess[bytes]:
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


class Blobs:
    """Stored files by their hash, from one git that starts when first needed, and ends when its pipe closes."""

    def __init__(self, repository: str | None) -> None:
        self._repository = repository
        self._git: subprocess.Popen[bytes] | None = None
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
            self._git.kill()
            self._git.communicate()
        self._git, self._unread = None, b""
        self._unasked.extendleft(reversed(self._asked))
        self._asked.clear()

    def _ask(self) -> None:
        if self._repository is None:
            self._unasked.clear()
        names = [self._unasked.popleft() for _ in range(min(len(self._unasked), _MOST_ASKED - len(self._asked)))]
        if not names:
            return
        try:
            self._git = self._git or subprocess.Popen(
                (*_SAFE_GIT, "cat-file", "--batch"),
                bufsize=0,
                cwd=self._repository,
                env=_environment(),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
            assert self._git.stdin is not None
            self._git.stdin.write("".join(name + "\n" for name in names).encode())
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
            data = self._take(int(size[0]) + 1)
            return data[:-1] if kind == b"blob" else None
        except (EOFError, OSError, ValueError):
            self._give_up()
            return None

    def _take(self, size: int) -> bytes:
        pieces, self._unread = [self._unread[:size]], self._unread[size:]
        while size := size - len(pieces[-1]):
            pieces.append(self._receive(size))
        return b"".join(pieces)

    def _receive(self, most: int) -> bytes:
        assert self._git is not None and self._git.stdout is not None
        descriptor = self._git.stdout.fileno()
        if not terminal.is_readable(descriptor, _SECONDS_FOR_A_BLOB) or not (data := os.read(descriptor, most)):
            raise EOFError
        return data

    def _give_up(self) -> None:
        self.close()
        self._repository = None
