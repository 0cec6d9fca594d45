"""The headers that a file includes."""

import os
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from hlview.base.settings import Settings
from hlview.project.header_files import HeaderFiles
from hlview.project.include_graph import files_reached
from hlview.project.preprocessing import Build
from hlview.project.roots import project_root
from hlview.source.reader import Input
from hlview.structure.preprocessor.header_names import header_names
from hlview.structure.preprocessor.headers import INCLUDES, directives_in
from hlview.syntax.languages.detection import language_by_name

# For a look-up, a spare header does less harm than a missing one.
_MOST_MATCHES = 4
# Files with the same include folders and project can share what has been found.
Finders = dict[tuple[tuple[str, ...], str], HeaderFiles]


class Include(NamedTuple):
    """`matches` has the one file that was found, or all of the project's that fit."""

    line: int
    spelling: str
    matches: list[str]
    is_dead: bool

    @property
    def path(self) -> str | None:
        return self.matches[0] if len(self.matches) == 1 else None


def includes_of(path: str, settings: Settings, text: str | None = None) -> list[Include]:
    """The file's own `#include` lines. `text` stands in for the file's."""
    text = "".join(Input(path, settings.encoding).chunks()) if text is None else text
    build = Build(path, settings)
    files = build.header_files()
    language = language_by_name(path, settings.languages)
    preprocessor = build.preprocessor(language.name if language else "cpp")
    includes = []
    for name, operand, line in directives_in(text):
        if name in INCLUDES:
            named = header_names(name, operand, preprocessor.table.meaning_of)[0]
            includes.append(Include(line, named.written, files.matches(named, build.path), preprocessor.dead_depth > 0))
        preprocessor.follow(name, operand, line)
    return includes


def files_included(path: str, settings: Settings, finders: Finders | None = None) -> Iterator[str]:
    """All that the file includes, under any flags, directly or not; the nearest first."""
    build = Build(path, settings)
    files = build.header_files()
    files.most_matches = _MOST_MATCHES
    if finders is not None:
        files = finders.setdefault((build.flags.include, project_root(path)), files)
    starts = [build.path, *filter(os.path.isabs, build.flags.forced)]
    return islice(files_reached(starts, files, build.flags.defines), 1, None)


def include_folders(path: str, settings: Settings) -> tuple[str, ...]:
    """The folders of the flags, and those that a compiler would need to find what was found in the project."""
    build = Build(path, settings)
    files = build.header_files()
    for _ in files_reached([build.path], files, build.flags.defines):
        pass
    return tuple(dict.fromkeys((*build.flags.include, *files.implied)))
