"""Turns the places that a tool's output mentions into places in files that are there now."""

import os
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice, takewhile
from operator import itemgetter
from typing import Protocol

from hlview.errors import InputError
from hlview.project.contents import content_of
from hlview.project.roots import project_root, shown_path
from hlview.source.folders import files_under
from hlview.source.places import Place
from hlview.syntax.locations.mentions import CARET, MARGIN, Mention, is_headed_hit, is_heading, mention_in

# How far a message's quoted source may run on, and how many hits a file may have under its heading.
_LONGEST_MESSAGE, _MOST_HITS = 12, 20_000
_MOST_FILES, _DEEPEST_MAKE = 200_000, 100
_FARTHEST_MOVE, _MOST_REMEMBERED = 50, 100
_FOLDER_CHANGE = re.compile(r"\w+(?:\[\d+\])?: (Entering|Leaving) directory ['`\u2018](.*)['\u2019]")


class Output(Protocol):
    """The lines of the output so far."""

    def __len__(self) -> int: ...
    def __getitem__(self, index: int) -> str: ...
    def between(self, first: int, stop: int) -> str: ...


class NotFound(InputError):
    """The path leads nowhere from the folders that are known, and the project has not been searched for it."""


class Locator:
    """For one output. `folders` are those that relative paths may start from, the likeliest first."""

    def __init__(self, folders: list[str], encoding: str) -> None:
        self._folders = folders
        self._encoding = encoding
        self._project_files: list[str] | None = None
        # From each of these lines on, the folders that make or ninja was in, the innermost first.
        self._entered: list[tuple[int, list[str]]] = [(0, [])]
        self._lines_read = 0
        # The lines of the files that messages name, to follow those through edits.
        self._first_seen: dict[str, list[str]] = {}

    def place_at(self, output: Output, index: int) -> Place | None:
        """The place that this line is about, if any. It is always in a regular file."""
        at, mention = _mention_for(output, index)
        if mention is None or not (named := mention.path or heading_over(output, at)):
            return None
        path = self._file_named(named, output, at)
        if mention.quotes_source:
            return self._hit(path, mention, output, at)
        lines = _lines_of(path, self._encoding)
        if len(self._first_seen) < _MOST_REMEMBERED:
            self._first_seen.setdefault(path, lines)
        if lines == (
            first_seen := self._first_seen.get(path, lines)
        ):  # An edit may still have come between the tool and hlview.
            line, reach = mention.line, _FARTHEST_MOVE
        else:
            from hlview.project.moved_lines import moved_line

            line, reach = moved_line(first_seen, lines, mention.line)[0], 0
        line, column = _pointed_at(lines, line, reach, output, at) or (line, mention.column)
        margin = MARGIN.match(output[index])
        if margin and (number := margin["line"] or "").isdigit() and int(number) != mention.line:
            return Place(path, max(1, int(number) + line - mention.line))
        return Place(path, line, column)

    def list_project(self, is_cancelled: Callable[[], bool]) -> None:
        """Lets a file be found of which only the end of the path is known. It can take long."""
        files = takewhile(lambda _: not is_cancelled(), files_under(project_root(self._folders[0])))
        listed = list(islice(files, _MOST_FILES))
        if not is_cancelled():
            # In a project too large to list, no file is known to be the only one of its name.
            self._project_files = listed if len(listed) < _MOST_FILES else []

    def _file_named(self, named: str, output: Output, index: int) -> str:
        if named.startswith('"') and named.endswith('"'):  # git quotes an odd path as C would.
            with suppress(UnicodeError):
                named = os.fsdecode(named[1:-1].encode().decode("unicode_escape").encode("latin-1"))
        # A build system may have put words of its own in front.
        names = [named, *(named[space.end() :] for space in re.finditer(" +", named))]
        folders = [*self._folders_entered(output, index), *self._folders]
        paths = (os.path.join(folder, name) for name in names for folder in folders)
        path = next(filter(os.path.exists, paths), None) or self._only_file_ending_in(named)
        if not os.path.isfile(path):
            raise InputError(f"{named}: not a regular file")
        # The kernel's own files claim to be empty, and reading some of them waits for ever.
        if not os.path.getsize(path):
            raise InputError(f"{named}: is empty")
        # Past a link, `..` does not lead back.
        return shown_path(os.path.realpath(path) if ".." in path.split("/") else path)

    def _only_file_ending_in(self, named: str) -> str:
        if self._project_files is None and not os.path.isabs(named):
            raise NotFound(f"{named}: no such file")
        ending = "/" + named.removeprefix("./")
        found = [path for path in self._project_files or () if path.endswith(ending)]
        if len(found) != 1:
            raise InputError(f"{named}: {f'{len(found)} files have that name' if found else 'no such file'}")
        return found[0]

    def _folders_entered(self, output: Output, index: int) -> list[str]:
        number, text = self._lines_read, output.between(self._lines_read, index)
        self._lines_read = max(number, index)
        for at, line in enumerate(text.split("\n") if "ing directory " in text else (), number):
            if change := _FOLDER_CHANGE.fullmatch(line):
                folder = os.path.join(self._folders[0], change[2])
                others = [each for each in self._entered[-1][1][:_DEEPEST_MAKE] if each != folder]
                self._entered.append((at, [folder, *others] if change[1] == "Entering" else others))
        return self._entered[bisect_right(self._entered, index, key=itemgetter(0)) - 1][1]

    def _hit(self, path: str, hit: Mention, output: Output, index: int) -> Place:
        """The quoted text says where a line is if no number does, and where it has moved to since."""
        text, lines = output[index][hit.quoted :], _lines_of(path, self._encoding)
        same = [number for number, line in enumerate(lines, 1) if line == text] if text.strip() else []
        if hit.match.groupdict().get("revision") and text.strip() and not same:
            raise InputError(f"{hit.path}: that line is not in the file as it is now")
        if hit.line:
            return Place(path, min(same, key=lambda number: abs(number - hit.line), default=hit.line), hit.column)
        same = same or [number for number, line in enumerate(lines, 1) if text in line]
        above = takewhile(
            lambda line: line.startswith((output[index][: hit.quoted - 1], "--")), _upwards(output, index)
        )
        earlier = sum(line[hit.quoted :] == text for line in above)
        return Place(path, same[min(earlier, len(same) - 1)] if same else 1)


def _pointed_at(lines: list[str], number: int, reach: int, output: Output, index: int) -> tuple[int, int] | None:
    """The line that a message quotes, if it is within reach of that number, and the column of its caret.

    Compilers count tabs and bytes each in their own way, or give no column. All of them point at it, though.
    """
    if index + 2 >= len(output):
        return None
    quoted, pointer = _without_margin(output[index + 1]), _without_margin(output[index + 2])
    near, wanted = range(max(1, number - reach), min(len(lines), number + reach) + 1), "".join(quoted.split())
    same = [each for each in near if "".join(lines[each - 1].split()) == wanted]
    if not (CARET.match(pointer) and wanted and same):
        return None
    number = min(same, key=lambda each: abs(each - number))
    line, signs_before = lines[number - 1], len("".join(quoted[: pointer.index("^")].split()))
    signs = (sign.end() for sign in re.finditer(r"\S", line))
    return number, next(islice(signs, signs_before, None), len(line) + 1)


def role_of_stop(output: Output, index: int) -> str:
    """Nothing where stepping does not stop: at notes, and at the context of a match."""
    line = output[index]
    mention = mention_in(line)
    if mention is None or _is_quoted(output, index):
        return ""
    is_wanted = mention.role in ("error", "warning", "match") or (mention.role == "trace" and _is_finding(line))
    return mention.role if is_wanted and (mention.path or heading_over(output, index)) else ""


def first_stop(output: Output, most_lines: int) -> int:
    """The first error if there is one."""
    roles = [role_of_stop(output, index) for index in range(min(len(output), most_lines))]
    return roles.index("error") if "error" in roles else next((index for index, role in enumerate(roles) if role), 0)


def _is_quoted(output: Output, index: int) -> bool:
    return any(CARET.match(output[at]) for at in (index, index + 1) if at < len(output))


def quoted_lines(places: list[Place], encoding: str) -> str:
    """As grep would show those places, a line each."""
    return "".join([_quoted_line(place, encoding).replace("\n", " ").replace("\r", " ") + "\n" for place in places])


def _quoted_line(place: Place, encoding: str) -> str:
    lines = _lines_of(place.path, encoding)
    number = min(max(1, place.line), len(lines) or place.line or 1)
    return f"{place.path}:{number}:{f'{place.column}:' * bool(place.column)}{''.join(lines[number - 1 : number])}"


def _is_finding(line: str) -> bool:
    return line.startswith("=") or "undefined reference" in line


def _without_margin(line: str) -> str:
    return line[margin.end() :] if (margin := MARGIN.match(line)) else line


def _lines_of(path: str, encoding: str) -> list[str]:
    try:
        status = os.stat(path)
        return _lines(path, encoding, status.st_mtime_ns, status.st_size)
    except (OSError, InputError):
        return []


@lru_cache(maxsize=2)
def _lines(path: str, encoding: str, _time: int, _size: int) -> list[str]:
    return re.split(r"\r?\n", content_of(path, encoding).decode("utf-8-sig", "replace").removesuffix("\n"))


def _upwards(output: Output, index: int) -> Iterator[str]:
    return map(output.__getitem__, range(index - 1, max(-1, index - _MOST_HITS), -1))


def heading_over(output: Output, index: int) -> str:
    line = next((line for line in _upwards(output, index) if line != "--" and not is_headed_hit(line)), "")
    return line if is_heading(line, output[index]) else ""


def _mention_for(output: Output, index: int) -> tuple[int, Mention | None]:
    """A heading stands for its first hit, and the lines under a message for that message."""
    if index + 1 < len(output) and is_heading(output[index], output[index + 1]):
        index += 1
    for at in range(index, max(-1, index - _LONGEST_MESSAGE), -1):
        line = output[at]
        is_quoted = _is_quoted(output, at)
        if not is_quoted and (mention := mention_in(line)):
            return at, mention if at == index or not mention.quotes_source else None
        if not (is_quoted or line.startswith((" ", "=========  "))):
            break
    return index, None
