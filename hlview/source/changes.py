"""Finds the lines of a file that differ from git's index.

A repository's configuration can name programs: filters, diff drivers, a file monitor, hooks, a transport.
So git only hands over the stored bytes, with all of those off, and the comparison runs outside the repository.
"""

import os
import re
import subprocess
import tempfile

from hlview.errors import InputError
from hlview.source.reader import Input

ADDED, MODIFIED, REMOVED = "+", "~", "_"
_HUNK = re.compile(rb"^@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.MULTILINE)
_SAFE_GIT = ("git", "--no-pager", "-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}")


def changed_lines(source: Input) -> dict[int, str]:
    """A mark for the number of each changed line. Empty where git does not know the file."""
    if not source.is_regular_file:
        return {}
    folder, name = os.path.split(os.path.realpath(source.path))
    try:
        stored = _git(folder, "cat-file", "blob", ":./" + name)
        if stored.returncode:
            return {}
        with tempfile.TemporaryDirectory() as scratch:
            raw = os.path.join(scratch, "raw")
            with open(raw, "wb") as file:
                file.write(stored.stdout)
            for side, path in (("old", raw), ("new", source.path)):
                with open(os.path.join(scratch, side), "w", encoding="utf-8") as text:
                    text.writelines(Input(path, source.encoding).chunks())
            diff = _git(scratch, "--git-dir=none", "diff", "--no-index", "--no-ext-diff", "--no-textconv",
                        "--no-color", "--text", "-U0", "--inter-hunk-context=0", "old", "new")  # fmt: skip
    except (OSError, InputError, subprocess.TimeoutExpired):
        return {}
    marks = {}
    for removed, start, added in _HUNK.findall(diff.stdout):
        if added == b"0":
            marks[max(1, int(start))] = REMOVED
        lines = range(int(start), int(start) + int(added or 1))
        marks.update(dict.fromkeys(lines, ADDED if removed == b"0" else MODIFIED))
    return marks


def _git(folder: str, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {"GIT_ALLOW_PROTOCOL": "none", "GIT_NO_LAZY_FETCH": "1", "GIT_OPTIONAL_LOCKS": "0"}
    return subprocess.run(
        (*_SAFE_GIT, *arguments), cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=20
    )
