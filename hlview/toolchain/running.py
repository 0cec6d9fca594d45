"""Runs a tool in a private folder, within limits, so that it can be stopped at any time and leaves nothing behind.

Importing subprocess and tempfile would hold up a compiler by 15 ms, a sixth of what clang takes for a small kernel.
So what is needed only once the tool runs is imported then.
"""

from __future__ import annotations

import errno
import os
import resource
import time
from collections.abc import Callable, Mapping, Sequence
from itertools import count

from hlview.base.light_imports import signal
from hlview.base.patterns import pattern
from hlview.errors import InputError
from hlview.structure.records import NamedTuple
from hlview.toolchain.guard import Guard
from hlview.toolchain.tools import path_folders
from hlview.toolchain.watch import Watch

_LARGEST_FILE = 1 << 31
_MOST_OUTPUT = 1 << 29
_MOST_MESSAGES = 1 << 24
_LEAST_ROOM = 1 << 20
_TICK_SECONDS = 0.25
_SECONDS_UNQUESTIONED = 0.5
# As gcc, LLVM and the C++ library say it. A line of source that is quoted starts with a blank or has a semicolon.
_OUT_OF_MEMORY = r"(?:^|\n) (?! [ ] | .*; ) .* (?: out[ ]of[ ]memory | memory[ ]exhausted | bad_alloc )"

# Says why a tool can never finish, or nothing. It is given the means to ask whether the tool still runs.
Suspicion = Callable[[Callable[[], bool]], str]


class Outcome(NamedTuple):
    status: int
    output: str
    messages: str


class Workshop:
    """A temporary folder for the length of a `with` block, and the running of tools in it.

    Each may take `most_memory` bytes, by default half of the machine's. `variables` join their environment.
    """

    def __init__(self, watch: Watch, most_memory: int = 0, variables: Mapping[str, str] = {}) -> None:
        self._most_memory, self._variables = most_memory, variables
        self.folder = os.path.join(_temporary_root(), f"hlview-{os.urandom(8).hex()}")
        self._watch = watch
        self._numbers = count()

    def __enter__(self) -> Workshop:
        self._watch.check()
        try:
            self._guard = Guard(self.folder)
        except OSError as error:
            raise _cannot_run(error) from None
        # The program may exit on cancelling, before the working thread gets to leave the block.
        self._watch.stoppers.append(self._clear_out)
        try:
            os.mkdir(self.folder, 0o700)
        except OSError as error:
            self.__exit__(None, error, None)
        return self

    def __exit__(self, _: object, error: object, __: object) -> None:
        self._remove()  # While the guard is there to finish that.
        self._clear_out()
        self._watch.stoppers.remove(self._clear_out)
        self._guard.dismiss()
        if isinstance(error, OSError):
            self._watch.check()
            raise _cannot_run(error) from None

    def _clear_out(self) -> None:
        self._guard.kill_group()
        self._remove()

    def _remove(self) -> None:
        from contextlib import suppress

        # shutil would bring in re and two compressors, and take 6 ms.
        for folder, inner, files in os.walk(self.folder, topdown=False):
            for path in (os.path.join(folder, name) for name in (*files, *inner)):
                with suppress(OSError):
                    os.remove(path)  # Of `inner`, only links are left.
            with suppress(OSError):
                os.rmdir(folder)

    def path(self, name: str) -> str:
        return os.path.join(self.folder, name)

    def write(self, name: str, content: str | bytes) -> None:
        with open(self.path(name), "wb") as file:
            file.write(os.fsencode(content))

    def read(self, name: str, most: int = -1) -> bytes:
        try:
            with open(self.path(name), "rb") as file:
                return file.read(most)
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

    def run(self, command: Sequence[str], doing: str, given: str = "", if_slow: Suspicion | None = None) -> Outcome:
        """`doing` is shown as progress, and `given` is the tool's standard input."""
        # Files, unlike pipes, need no reader, and no straggler can hold them open.
        stdin, stdout, stderr = (self.path(f"stream-{next(self._numbers)}") for _ in range(3))
        if given:
            self.write(stdin, given)
        streams = [
            (os.POSIX_SPAWN_OPEN, 0, stdin if given else os.devnull, os.O_RDONLY, 0),
            (os.POSIX_SPAWN_OPEN, 1, stdout, os.O_WRONLY | os.O_CREAT, 0o600),
            (os.POSIX_SPAWN_OPEN, 2, stderr, os.O_WRONLY | os.O_CREAT, 0o600),
        ]
        # The script is fixed. The folder and the command reach it as arguments, which a shell does not interpret.
        # With TTIN ignored, an include of our terminal fails at once.
        limits = _limits(self._watch.time_limit, self._most_memory)
        shell = ["/bin/sh", "-c", f'{limits} trap "" TTIN; cd "$0" && exec "$@"', self.folder, *command]
        self._watch.report(doing)
        pid = os.posix_spawn(shell[0], shell, self._environment(), file_actions=streams, setpgroup=self._guard.group)
        name = os.path.basename(command[0])
        status = _Process(pid, name, self._guard, self._watch, if_slow).wait()
        messages = os.fsdecode(self.read(stderr, _MOST_MESSAGES))
        if status and (reason := self._why_it_could_not_finish(status, messages)):
            raise InputError(f"{name} {reason}")
        if os.path.getsize(stdout) > _MOST_OUTPUT:
            raise InputError(f"{name} wrote more than {_MOST_OUTPUT >> 20} MB; pick a kernel with -k")
        return Outcome(status, os.fsdecode(self.read(stdout)), messages)

    def _why_it_could_not_finish(self, status: int, messages: str) -> str:
        """Nothing if the fault is in what the tool was given."""
        disk = os.statvfs(self.folder)
        if "No space left on device" in messages or (disk.f_blocks and disk.f_bavail * disk.f_frsize < _LEAST_ROOM):
            return f"has {_no_space()}"
        if pattern(_OUT_OF_MEMORY).search(messages):
            return "ran out of memory; an include may be of a device, or a macro may grow without end"
        return f"was ended by a signal: {signal.strsignal(-status)}" if status < 0 else ""

    def _environment(self) -> dict[str, str]:
        """Variables such as NVCC_PREPEND_FLAGS and CPATH would change the result, or run programs, unseen."""
        libraries = filter(os.path.isabs, os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep))
        variables = {"PATH": os.pathsep.join(path_folders()), "LD_LIBRARY_PATH": os.pathsep.join(libraries)}
        fixed = {"LC_ALL": "C", "TMPDIR": self.folder, "HOME": self.folder, "CCACHE_DISABLE": "1", **self._variables}
        return {name: value for name, value in variables.items() if value} | fixed


class _Process:
    """A tool that has been started. Stopping it ends all of the guard's group."""

    def __init__(self, pid: int, name: str, guard: Guard, watch: Watch, if_slow: Suspicion | None) -> None:
        self._pid, self._name, self._guard, self._watch, self._if_slow = pid, name, guard, watch, if_slow
        self._start = time.monotonic()
        self._status: int | None = None
        self._why_stopped = ""

    def wait(self) -> int:
        """Returns the exit status."""
        try:
            status = self._supervised()
        finally:
            if self._status is None:
                self._guard.kill_group()
                os.waitpid(self._pid, 0)
        self._watch.check()
        if self._why_stopped:
            raise InputError(self._why_stopped)
        return status

    def _supervised(self) -> int:
        from contextlib import suppress
        from threading import Event, Thread

        def keep_watch() -> None:
            while not (self._why_stopped or has_ended.wait(_TICK_SECONDS)):
                self._watch.tick()
                self._why_stopped = self._why_to_stop(lambda: not has_ended.is_set())
            if self._why_stopped:
                self._guard.kill_group()

        self._watch.check()
        with suppress(OSError):
            niceness = os.getpriority(os.PRIO_PROCESS, 0) + self._watch.niceness
            os.setpriority(os.PRIO_PGRP, self._guard.group, niceness)
        has_ended, watcher = Event(), Thread(target=keep_watch, daemon=True)
        watcher.start()
        try:
            self._watch.catch_up()
            self._status = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
            return self._status
        finally:
            has_ended.set()
            watcher.join()

    def _why_to_stop(self, is_running: Callable[[], bool]) -> str:
        from hlview.toolchain.special_files import waits_on_a_pipe

        seconds, limit = time.monotonic() - self._start, self._watch.time_limit
        if seconds > limit:
            return f"{self._name} was stopped after {limit:g} s; --compile-timeout allows it longer"
        if waits_on_a_pipe(self._pid):
            return f"{self._name} was stopped: an #include names a pipe or a terminal, not a file"
        if self._if_slow and seconds > _SECONDS_UNQUESTIONED:
            suspicion, self._if_slow = self._if_slow, None
            return suspicion(is_running)
        return ""


def _limits(seconds: float, memory: int) -> str:
    """An include of /dev/zero must not fill the memory, nor a runaway macro the disk."""
    memory = memory or max(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2, 1 << 31)
    limits = (
        ("d", resource.RLIMIT_DATA, memory, 1024),
        ("f", resource.RLIMIT_FSIZE, _LARGEST_FILE, 512),
        ("t", resource.RLIMIT_CPU, int(seconds * (os.cpu_count() or 1)) + 5, 1),
        ("c", resource.RLIMIT_CORE, 0, 1),
    )
    return "".join(
        f"ulimit -{letter} {most // unit} 2> /dev/null;"
        for letter, kind, most, unit in limits
        if (inherited := resource.getrlimit(kind)[0]) == resource.RLIM_INFINITY or most < inherited
    )


def _temporary_root() -> str:
    """nvcc hands its temporary files' names to a shell, so TMPDIR serves only if it is plain."""
    named = os.environ.get("TMPDIR", "")
    real = os.path.realpath(named) if os.path.isabs(named) and os.path.isdir(named) else ""
    return real if pattern(r"/[\w./+-]*").fullmatch(real) else os.path.realpath("/tmp")


def _no_space() -> str:
    return f"no space left in {_temporary_root()}; TMPDIR names another folder"


def _cannot_run(error: OSError) -> InputError:
    if error.errno == errno.ENOSPC:
        return InputError(f"the tools have {_no_space()}")
    return InputError(f"cannot run the tools: {error.strerror}: {error.filename or 'a temporary file'}")
