"""Where a project starts."""

import os
from collections.abc import Iterator

from hlview.config.files import PROJECT_FILE

DATABASE = "compile_commands.json"
# The endings of files that are no headers, those for a GPU first.
COMPILED_ALONE = (".cu", ".hip", ".c", ".cc", ".cpp", ".cxx", ".m", ".mm")
_MARKS = (PROJECT_FILE, DATABASE, ".git")


def project_root(path: str = "") -> str:
    """The nearest marked folder at or above `path`, or else the folder of `path`. Nothing means the working folder."""
    path = os.path.abspath("" if path == "-" else path)
    start = path if os.path.isdir(path) else os.path.dirname(path)
    marked = (folder for folder in folders_up_from(start) if any(os.path.exists(f"{folder}/{m}") for m in _MARKS))
    return next(marked, start)


def databases_in(root: str) -> list[str]:
    """The one in the root, then those in its `build*/`, the newest first."""
    try:
        built = [os.path.join(root, name, DATABASE) for name in sorted(os.listdir(root)) if name.startswith("build")]
    except OSError:
        built = []
    newest_first = sorted(filter(os.path.isfile, built), key=os.path.getmtime, reverse=True)
    return [*filter(os.path.isfile, [os.path.join(root, DATABASE)]), *newest_first]


def folders_up_from(folder: str) -> Iterator[str]:
    yield folder
    while folder != (folder := os.path.dirname(folder)):
        yield folder


def shown_path(path: str) -> str:
    """Relative to the working folder, unless that is longer."""
    return min(os.path.relpath(path), os.path.abspath(path), key=len) if path else path
