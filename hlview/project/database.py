"""Finds and reads `compile_commands.json`."""

import json
import os
import re
from functools import lru_cache

from hlview.errors import InputError
from hlview.project.commands import read_command, words_of
from hlview.project.compile_flags import Flags
from hlview.project.roots import DATABASE

LARGEST_DATABASE = 1 << 28
# No path or argument holds these, and the system's calls refuse them.
_IMPOSSIBLE = re.compile("[\0\ud800-\udc7f\udd00-\udfff]")


class Database:
    def __init__(self, path: str) -> None:
        self.path = path
        # Of several entries for one file the first counts, as it does for clangd.
        self._entries: dict[str, dict[str, object]] = {}
        for entry in _list_in(path):
            if isinstance(entry, dict) and (file := _text(entry.get("file"))):
                self._entries.setdefault(os.path.normpath(os.path.join(self._folder(entry), file)), entry)

    @property
    def sources(self) -> list[str]:
        return list(self._entries)

    def source_named(self, path: str) -> str | None:
        """The database's own spelling of `path`, which may differ by links."""
        if path in self._entries:
            return path
        real = os.path.realpath(path)
        endings = ("/" + os.path.basename(path), "/" + os.path.basename(real))
        return next((each for each in self._entries if each.endswith(endings) and os.path.realpath(each) == real), None)

    def command_for(self, source: str) -> Flags:
        entry = self._entries[source]
        arguments = entry.get("arguments")
        words = list(map(_text, arguments)) if isinstance(arguments, list) else words_of(_text(entry.get("command")))
        return read_command([word for word in words if word], self._folder(entry), source)

    def _folder(self, entry: dict[str, object]) -> str:
        return os.path.join(os.path.dirname(self.path), _text(entry.get("directory")))


def _text(value: object) -> str:
    return value if isinstance(value, str) and not _IMPOSSIBLE.search(value) else ""


def _list_in(path: str) -> list[object]:
    try:
        with open(path, "rb") as file:
            entries = json.load(file)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}") from None
    if not isinstance(entries, list):
        raise InputError(f"{path} is not a compilation database, which is a list of commands")
    return entries


def database_at(path: str) -> Database:
    """`path` is the file, or its folder. A database is read again only once it has changed."""
    path = os.path.abspath(os.path.join(path, DATABASE) if os.path.isdir(path) else path)
    if not os.path.isfile(path):
        raise InputError(f"{path}: {'not a regular file' if os.path.exists(path) else 'no such file'}")
    status = os.stat(path)
    if status.st_size > LARGEST_DATABASE:
        raise InputError(f"{path} is larger than the limit of {LARGEST_DATABASE >> 20} MB")
    return _database(path, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=4)
def _database(path: str, _time: int, _size: int) -> Database:
    return Database(path)
