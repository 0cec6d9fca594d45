"""Finds the lines of a file that differ from git's index."""

import os
import subprocess

from hlview.errors import InputError
from hlview.source.comparison import changes_between, lines_of
from hlview.source.git import run_git
from hlview.source.reader import Input, text_of

ADDED, MODIFIED, REMOVED = "+", "~", "_"


def changed_lines(source: Input) -> dict[int, str]:
    """A mark for the number of each changed line. Empty where git does not know the file."""
    if not source.is_regular_file:
        return {}
    folder, name = os.path.split(os.path.realpath(source.path))
    try:
        stored = run_git(folder, "cat-file", "blob", ":./" + name)
        if stored.returncode:
            return {}
        with open(source.path, "rb") as file:
            old, new = (lines_of(text_of(data, source.encoding)) for data in (stored.stdout, file.read()))
    except (OSError, InputError, subprocess.TimeoutExpired):
        return {}
    marks = {}
    for old_start, old_end, start, end in changes_between(old, new):
        if start == end:
            marks[max(1, start)] = REMOVED
        marks.update(dict.fromkeys(range(start + 1, end + 1), ADDED if old_start == old_end else MODIFIED))
    return marks
