"""Turns the places that a tool's output mentions into places in files that are there now."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice, takewhile
from typing import Protocol

from hlview.errors import InputError
from hlview.project.mentions import content_of
from hlview.project.roots import project_root
from hlview.source.folders import files_under
from hlview.source.places import Place
from hlview.syntax.locations.mentions import CARET, MARGIN, Mention, is_headed_hit, is_heading, mention_in

# How far a message's quoted source may run on, and how many hits a file may have under its heading.
_LONGEST_MESSAGE, _MOST_HITS = 12, 20_000
_MOST_FILES = 200_000
_FOLDER_CHANGE = re.compile(r"^\w+(?:\[\d+\])?: (Entering|Leaving) directory ['`\u2018](.*)['\u2019]$", re.MULTILINE)


class Output(Protocol):
    """The lines of the output so far."""

    def __len__(self) -> int: ...
    def __getitem__(self, index: int) -> str: ...
    def between(self, first: int, stop: int) -> str: ...


class NotFound(InputError):
    """The path leads nowhere from the folders that are known, and the project has not been searched for it."""

    def __init__(self, path: str) -> None:
        super().__init__(f"{path}: no such file")
        self.path = path


class Locator:
    """`folders` are those that relative paths may start from, the likeliest first."""

    def __init__(self, folders: list[str], encoding: str) -> None:
        self._folders = folders
        self._encoding = encoding
        self._searched: dict[str, list[str]] = {}

    def place_at(self, output: Output, index: int) -> Place | None:
        """The place that this line is about, if any. It is always in a regular file."""
        at, mention = _mention_for(output, index)
        if mention is None or not (named := mention.path or _heading_over(output, at)):
            return None
        path = self._file_named(named, output, at)
        if mention.quotes_source:
            return self._hit(path, mention, output, at)
        margin = MARGIN.match(output[index])
        if margin and (number := margin["line"] or "").isdigit() and int(number) != mention.line:
            return Place(path, int(number))
        return Place(path, mention.line, self._column_of_caret(path, mention.line, output, at) or mention.column)

    def search_for(self, path: str, is_cancelled: Callable[[], bool]) -> None:
        """Looks through the project for a file of which only the end of the path is known. It can take long."""
        files = takewhile(lambda _: not is_cancelled(), files_under(project_root(self._folders[0])))
        found = [each for each in islice(files, _MOST_FILES) if each.endswith("/" + path)]
        if not is_cancelled():
            self._searched[path] = found

    def _file_named(self, named: str, output: Output, index: int) -> str:
        if named.startswith('"') and named.endswith('"'):  # git quotes an odd path as C would.
            with suppress(UnicodeError):
                named = os.fsdecode(named[1:-1].encode().decode("unicode_escape").encode("latin-1"))
        # A build system may have put words of its own in front.
        names = [named, *(named[space.end() :] for space in re.finditer(" +", named))]
        folders = self._folders if os.path.isabs(named) else [*self._entered(output, index), *self._folders]
        paths = (os.path.join(folder, name) for name in names for folder in folders)
        found = self._searched.get(named)
        path = next(filter(os.path.exists, paths), None) or (found[0] if found and len(found) == 1 else None)
        if path is None and found is None and not os.path.isabs(named):
            raise NotFound(named)
        if path is None:
            raise InputError(f"{named}: {f'{len(found)} files have that name' if found else 'no such file'}")
        if not os.path.isfile(path):
            raise InputError(f"{named}: not a regular file")
        # The kernel's own files claim to be empty, and reading some of them waits for ever.
        if not os.path.getsize(path):
            raise InputError(f"{named}: is empty")
        return os.path.normpath(path) if ".." not in path else path

    def _entered(self, output: Output, index: int) -> list[str]:
        """The folders that make or ninja was in at that line, the innermost first."""
        entered: list[str] = []
        text = output.between(0, index)
        for verb, folder in _FOLDER_CHANGE.findall(text) if "ing directory " in text else ():
            if verb == "Entering":
                entered.insert(0, os.path.join(self._folders[0], folder))
            elif folder in entered:
                entered.remove(folder)
        return entered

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

    def _column_of_caret(self, path: str, number: int, output: Output, index: int) -> int:
        """Compilers count tabs and bytes each in their own way, or give no column. All of them point at it, though."""
        if index + 2 >= len(output):
            return 0
        quoted, pointer = _without_margin(output[index + 1]), _without_margin(output[index + 2])
        line = "".join(_lines_of(path, self._encoding)[number - 1 : number])
        if not CARET.match(pointer) or "".join(quoted.split()) != "".join(line.split()):
            return 0
        signs_before = len("".join(quoted[: pointer.index("^")].split()))
        return next(islice((sign.end() for sign in re.finditer(r"\S", line)), signs_before, None), len(line) + 1)


def is_stop(output: Output, index: int) -> bool:
    """Whether stepping stops here: not at notes, nor at the context of a match."""
    line = output[index]
    mention = mention_in(line)
    if mention is None or not (mention.path or _heading_over(output, index)):
        return False
    return mention.role in ("error", "warning", "match") or (mention.role == "trace" and _is_finding(line))


def quoted_line(place: Place, encoding: str) -> str:
    """As grep would show that place."""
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


def _heading_over(output: Output, index: int) -> str:
    line = next((line for line in _upwards(output, index) if line != "--" and not is_headed_hit(line)), "")
    return line if is_heading(line, output[index]) else ""


def _mention_for(output: Output, index: int) -> tuple[int, Mention | None]:
    """A heading stands for its first hit, and the lines under a message for that message."""
    if index + 1 < len(output) and is_heading(output[index], output[index + 1]):
        index += 1
    for at in range(index, max(-1, index - _LONGEST_MESSAGE), -1):
        line = output[at]
        is_quoted = CARET.match(line) or (at + 1 < len(output) and CARET.match(output[at + 1]))
        if not is_quoted and (mention := mention_in(line)):
            return at, mention if at == index or not mention.quotes_source else None
        if not (is_quoted or line.startswith((" ", "=========  "))):
            break
    return index, None
