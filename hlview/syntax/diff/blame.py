"""Finds the language of a blame, which seldom names its file."""

import os
from collections.abc import Mapping
from contextlib import suppress

from hlview.syntax.languages.detection import language_by_name, language_of
from hlview.syntax.languages.language import Language
from hlview.syntax.languages.registry import PLAIN, language_named


def language_of_blame(by_name: Language | None, code: str, patterns: Mapping[str, str]) -> Language:
    by_name = by_name or next(filter(None, (language_by_name(path, patterns) for path in _blamed_paths())), None)
    language = language_of(by_name, code)
    if language.is_plain and not by_name and ";\n" in code:  # A few lines from the middle of a function.
        return language_of(language_named("cpp"), code)
    return PLAIN if language.is_diff else language


def _blamed_paths() -> list[str]:
    """As git's pager we are its child or grandchild, and Linux tells how it was called."""
    process = str(os.getpid())
    with suppress(OSError, IndexError):
        for _ in range(4):
            with open(f"/proc/{process}/stat", "rb") as stat:
                process = stat.read().rpartition(b")")[2].split()[1].decode()
            with open(f"/proc/{process}/cmdline", "rb") as command:
                program, *arguments = os.fsdecode(command.read()).split("\0")
            if os.path.basename(program) == "git":
                return [
                    argument for argument in reversed(arguments) if not argument.startswith("-") and "." in argument
                ]
    return []
