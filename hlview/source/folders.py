"""Lists a folder's files, less those that git ignores. It reads the ignore files itself and runs nothing."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from operator import attrgetter

from hlview.base.user_folders import config_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

# Each set of rules, with the folder that it is relative to; the innermost first.
Ignores = tuple[tuple[str, "GitIgnoreSpec"], ...]


def files_under(
    folder: str,
    on_error: Callable[[str, OSError], None] = lambda *_: None,
    is_wanted: Callable[[str], bool] = bool,
    hidden_folders: bool = True,
) -> Iterator[str]:
    """Paths by name, a folder's own files first. Links to folders are not followed, so no loop can trap it.

    `on_error` is told of each folder that cannot be read. `is_wanted` spares other files the slow test of the rules.
    """
    waiting = [(os.path.normpath(folder), _ignores_above(os.path.abspath(folder)))]
    while waiting:
        current, ignores = waiting.pop()
        absolute = os.path.join(os.path.abspath(current), "")
        prefix = "" if current == "." else os.path.join(current, "")
        ignores = _rules(absolute, absolute + ".gitignore") + ignores
        folders = []
        try:
            with os.scandir(current) as listed:
                entries = sorted(listed, key=attrgetter("name"))
        except OSError as error:
            on_error(current, error)
            continue
        for entry in entries:
            name, path = entry.name, prefix + entry.name
            if entry.is_dir(follow_symlinks=False):
                is_hidden = name == ".git" or (name.startswith(".") and not hidden_folders)
                if not is_hidden and not _is_ignored(f"{absolute}{name}/", ignores):
                    folders.append((path, ignores))
            elif name != ".git" and is_wanted(path) and _is_file(entry) and not _is_ignored(absolute + name, ignores):
                yield path
        waiting += reversed(folders)


def _is_file(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_file()
    except OSError:  # A link that loops, or leads where we may not look.
        return False


def _is_ignored(path: str, ignores: Ignores) -> bool:
    for base, rules in ignores:
        verdict = rules.check_file(path[len(base) :].lstrip("/")).include
        if verdict is not None:
            return verdict
    return False


def _ignores_above(folder: str) -> Ignores:
    ignores: Ignores = ()
    current = folder
    above = []
    while not os.path.exists(os.path.join(current, ".git")):
        if current == (current := os.path.dirname(current)):
            return ()
        above.append(current)
    for each in above:
        ignores += _rules(each, os.path.join(each, ".gitignore"))
    personal = os.path.join(config_folder("git"), "ignore")
    ignores += _rules(current, os.path.join(current, ".git", "info", "exclude")) + _rules(current, personal)
    # Whoever names an ignored folder wants to see it.
    return () if folder != current and _is_ignored(folder + "/", ignores) else ignores


def _rules(base: str, path: str) -> Ignores:
    if not os.path.isfile(path):
        return ()
    from contextlib import suppress

    lines = []
    with suppress(OSError), open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
        lines = [line.rstrip("\n") for line in file if line.strip() and not line.startswith("#")]
    if not lines:
        return ()
    from pathspec import GitIgnoreSpec

    rules = GitIgnoreSpec([])
    for line in lines:
        with suppress(ValueError):  # As git does, skip a line that is no pattern.
            rules += GitIgnoreSpec.from_lines([line])
    return ((base, rules),)
