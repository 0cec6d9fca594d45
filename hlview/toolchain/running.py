"""Runs a tool in a private folder, within limits, so that it can be stopped at any time and leaves nothing behind."""

from __future__ import annotations

import os
import re
import resource
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from threading import Timer

from hlview.errors import InputError
from hlview.structure.records import NamedTuple
from hlview.toolchain.tools import path_folders
from hlview.toolchain.watch import Stopped, Watch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO

_LARGEST_FILE = 1 << 31
_MOST_OUTPUT = 1 << 29
_MOST_MESSAGES = 1 << 24


class Outcome(NamedTuple):
    status: int
    output: str
    messages: str


class Workshop:
    """A temporary folder, and the running of tools in it."""

    def __init__(self, folder: str, watch: Watch) -> None:
        self.folder = folder
        self._watch = watch

    def path(self, name: str) -> str:
        return os.path.join(self.folder, name)

    def write(self, name: str, content: str | bytes) -> None:
        with open(self.path(name), "wb") as file:
            file.write(os.fsencode(content))

    def read(self, name: str) -> bytes:
        try:
            with open(self.path(name), "rb") as file:
                return file.read()
        except FileNotFoundError:
            raise InputError(
                f"the compiler wrote no {name}; a --compiler-flag may have changed what it makes"
            ) from None

    def link(self, name: str, target: str) -> str:
        """Gives a file or a folder a plain name here, so that no tool meets its real one on a command line."""
        os.symlink(os.path.abspath(target), self.path(name))
        return name

    def output_of(self, command: Sequence[str], doing: str, given: str = "") -> str:
        """For a tool that should not fail."""
        outcome = self.run(command, doing, given)
        if outcome.status:
            reason = outcome.messages.strip().partition("\n")[0] or f"status {outcome.status}"
            raise InputError(f"{os.path.basename(command[0])} failed: {' '.join(reason.split())[:300]}")
        return outcome.output

    def run(self, command: Sequence[str], doing: str, given: str = "") -> Outcome:
        """`doing` is shown as progress, and `given` is the tool's standard input."""
        name, seconds = os.path.basename(command[0]), self._watch.time_limit
        self._watch.report(doing)
        # Files, unlike pipes, need no reader, and no straggler can hold them open.
        with self._new_file() as stdin, self._new_file() as stdout, self._new_file() as stderr:
            stdin.write(given.encode())
            stdin.seek(0)
            process = subprocess.Popen(
                command, stdin=stdin, stdout=stdout, stderr=stderr,
                cwd=self.folder, env=self._environment(), start_new_session=True,
            )  # fmt: skip
            if _wait(process, self._watch):
                raise InputError(f"{name} was stopped after {seconds:g} s; --compile-timeout allows it longer")
            if self._watch.is_cancelled:
                raise Stopped
            if process.returncode < 0:
                raise InputError(f"{name} was ended by a signal: {signal.strsignal(-process.returncode)}")
            if os.fstat(stdout.fileno()).st_size > _MOST_OUTPUT:
                raise InputError(f"{name} wrote more than {_MOST_OUTPUT >> 20} MB; pick a kernel with -k")
            stdout.seek(0)
            stderr.seek(0)
            return Outcome(process.returncode, os.fsdecode(stdout.read()), os.fsdecode(stderr.read(_MOST_MESSAGES)))

    def _new_file(self) -> IO[bytes]:
        return tempfile.TemporaryFile(dir=self.folder)

    def _environment(self) -> dict[str, str]:
        """Variables such as NVCC_PREPEND_FLAGS and CPATH would change the result, or run programs, unseen."""
        libraries = filter(os.path.isabs, os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep))
        variables = {"PATH": os.pathsep.join(path_folders()), "LD_LIBRARY_PATH": os.pathsep.join(libraries)}
        fixed = {"LC_ALL": "C", "TMPDIR": self.folder, "HOME": self.folder, "CCACHE_DISABLE": "1"}
        return {name: value for name, value in variables.items() if value} | fixed


def _wait(process: subprocess.Popen[bytes], watch: Watch) -> bool:
    """Returns whether the time ran out. However it ends, nothing of the process's group is left."""
    is_over = is_late = False

    def kill() -> None:
        if not is_over:  # Later, the number might be another group's.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)

    def give_up() -> None:
        nonlocal is_late
        is_late = True
        kill()

    timer = Timer(watch.time_limit, give_up)
    timer.daemon = True
    try:
        _set_limits(process.pid, watch.time_limit)
        with suppress(OSError):
            os.setpriority(os.PRIO_PGRP, process.pid, os.getpriority(os.PRIO_PROCESS, 0) + watch.niceness)
        watch.on_cancel(kill)
        timer.start()
        process.wait()
    finally:
        timer.cancel()
        kill()
        is_over = True
        process.wait()
    return is_late


def _set_limits(pid: int, seconds: float) -> None:
    """An include of /dev/zero must not fill the memory, nor a runaway macro the disk, even if hlview is killed."""
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    limits = {
        resource.RLIMIT_DATA: max(memory // 2, 1 << 31),
        resource.RLIMIT_FSIZE: _LARGEST_FILE,
        resource.RLIMIT_CPU: int(seconds * (os.cpu_count() or 1)) + 5,
        resource.RLIMIT_CORE: 0,
    }
    for kind, most in limits.items():
        inherited = resource.getrlimit(kind)[0]
        if hasattr(resource, "prlimit") and (inherited == resource.RLIM_INFINITY or most < inherited):
            with suppress(OSError):  # It has ended already.
                resource.prlimit(pid, kind, (most, most))


@contextmanager
def workshop(watch: Watch) -> Iterator[Workshop]:
    # nvcc hands its temporary files' names to a shell.
    named = os.environ.get("TMPDIR", "")
    is_plain = re.fullmatch(r"/[\w./+-]*", os.path.realpath(named)) and os.path.isabs(named) and os.path.isdir(named)
    try:
        temporary = tempfile.TemporaryDirectory(
            prefix="hlview-", dir=os.path.realpath(named if is_plain else "/tmp"), ignore_cleanup_errors=True
        )
        with watch.tidying(temporary.cleanup):
            yield Workshop(temporary.name, watch)
    except OSError as error:
        raise InputError(f"cannot run the tools: {error.strerror}: {error.filename or 'a temporary file'}") from None
