"""Refuses an include of a pipe or a device, which a compiler would wait on or read without end."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress

from hlview.base.patterns import pattern
from hlview.base.settings import Settings
from hlview.base.stand_ins import one_line
from hlview.errors import InputError
from hlview.toolchain.request import Request

_INCLUDE = pattern(r'include [ \t]* ( [<"] [^>"\n\0]{1,1000} [>"] )')
_LARGEST_SEARCHED = 1 << 24
_MOST_FILES = 5000
# Where Linux has a process sleep that opens a FIFO, and one that reads a terminal.
_OPENING_A_PIPE, _READING = ("wait_for_partner", "fifo_open"), ("wait_woken", "n_tty_read")


def waits_on_a_pipe(pid: int) -> bool:
    """Whether this process or one below it does, or on a terminal. Only Linux tells; elsewhere the time limit acts."""
    family = [str(pid)]
    for each in family:
        with suppress(OSError), open(f"/proc/{each}/wchan") as state:
            if (place := state.read()) in _OPENING_A_PIPE or (place in _READING and _has_a_terminal_open(each)):
                return True
            with open(f"/proc/{each}/task/{each}/children") as children:
                family += children.read().split()
    return False


def _has_a_terminal_open(pid: str) -> bool:
    opened = (os.readlink(entry.path) for entry in os.scandir(f"/proc/{pid}/fd"))
    return any(path.startswith(("/dev/pt", "/dev/tty")) for path in opened)


def refuse_special_files(request: Request, settings: Settings) -> None:
    """A name that a macro gives is not seen here. `waits_on_a_pipe` notices that."""
    if not _first_special(request, _mentioned):
        return
    # Only now is it worth telling real includes from comments and dead branches.
    from hlview.project.includes import includes_of

    def included(path: str) -> list[str]:
        return [each.spelling for each in includes_of(path, settings) if not each.is_dead]

    if found := _first_special(request, included):
        includer, header = map(one_line, found)
        raise InputError(f"{os.path.basename(includer)} includes {header}, which is a pipe or a device, not a file")


def _mentioned(path: str) -> Iterable[str]:
    with open(path, "rb") as file:
        return _INCLUDE.findall(os.fsdecode(file.read(_LARGEST_SEARCHED)))


def _first_special(request: Request, spellings_in: Callable[[str], Iterable[str]]) -> tuple[str, str] | None:
    """The file that includes one, and how it spells it."""
    reached, seen = [request.path], {request.path}
    for includer in reached:
        spellings = [f'"{path}"' for path in request.forced if includer == request.path]
        with suppress(OSError, InputError):
            # The kernel's own files claim to be empty, and reading some of them waits for ever.
            spellings += spellings_in(includer) if os.path.getsize(includer) else ()
        for spelling in spellings:
            path = _found(spelling, includer, request.include)
            if not path or path in seen:
                continue
            seen.add(path)
            if not os.path.isfile(path):
                if os.path.realpath(path) != os.devnull:
                    return includer, spelling
            elif len(reached) < _MOST_FILES:
                reached.append(path)
    return None


def _found(spelling: str, includer: str, folders: tuple[str, ...]) -> str:
    """As a compiler searches: it passes over a folder of that name, and takes anything else."""
    if not spelling.startswith(('"', "<")):
        return ""
    name = spelling[1:-1]
    is_local = spelling.startswith('"') or os.path.isabs(name)
    for folder in (os.path.dirname(includer), *folders) if is_local else folders:
        if os.path.exists(path := os.path.join(folder, name)) and not os.path.isdir(path):
            # Headers that include each other through `./` or `../` would have ever longer paths.
            above, last = os.path.split(path)
            return os.path.join(os.path.realpath(above), last) if "./" in name else path
    return ""
