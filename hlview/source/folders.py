"""Lists a folder's files, less those that git ignores. It reads the ignore files itself and runs nothing."""

import os
from collections.abc import Iterator
from contextlib import suppress

from pathspec import GitIgnoreSpec

from hlview.base.user_folders import config_folder

# Each set of rules, with the folder that it is relative to; the innermost first.
Ignores = tuple[tuple[str, GitIgnoreSpec], ...]


def files_under(folder: str) -> Iterator[str]:
    """Paths by name, a folder's own files first. Links to folders are not followed, so no loop can trap it."""
    waiting = [(folder, _ignores_above(os.path.abspath(folder)))]
    while waiting:
        current, ignores = waiting.pop()
        absolute = os.path.abspath(current)
        ignores = _rules(absolute, os.path.join(absolute, ".gitignore")) + ignores
        folders = []
        with suppress(OSError), os.scandir(current) as entries:
            for entry in sorted(entries, key=lambda entry: entry.name):
                is_folder = entry.is_dir(follow_symlinks=False)
                if entry.name == ".git" or _is_ignored(os.path.join(absolute, entry.name) + "/" * is_folder, ignores):
                    continue
                if is_folder:
                    folders.append((entry.path, ignores))
                elif os.path.isfile(entry.path):
                    yield os.path.normpath(entry.path)
        waiting += reversed(folders)


def _is_ignored(path: str, ignores: Ignores) -> bool:
    for base, rules in ignores:
        verdict = rules.check_file(path[len(base) :].lstrip("/")).include
        if verdict is not None:
            return verdict
    return False


def _ignores_above(folder: str) -> Ignores:
    ignores: Ignores = ()
    current = folder
    while not os.path.exists(os.path.join(current, ".git")):
        if current == (current := os.path.dirname(current)):
            return ()
        ignores += _rules(current, os.path.join(current, ".gitignore"))
    personal = os.path.join(config_folder("git"), "ignore")
    ignores += _rules(current, os.path.join(current, ".git", "info", "exclude")) + _rules(current, personal)
    # Whoever names an ignored folder wants to see it.
    return () if folder != current and _is_ignored(folder + "/", ignores) else ignores


def _rules(base: str, path: str) -> Ignores:
    if not os.path.isfile(path):
        return ()
    rules = GitIgnoreSpec([])
    with suppress(OSError), open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
        for line in file:
            with suppress(ValueError):  # As git does, skip a line that is no pattern.
                rules += GitIgnoreSpec.from_lines([line.rstrip("\n")])
    return ((base, rules),)
