"""A file's nearest headers, for when only a few are wanted and a spare one does no harm.

`includes.files_included` reads every directive of a file before it names one header. This looks only at the
`#include` lines, and only as far as it is asked.
"""

import os
from collections.abc import Iterator

from hlview.base.patterns import pattern
from hlview.base.settings import Settings
from hlview.errors import InputError
from hlview.project.contents import text_in
from hlview.project.flags import flags_for
from hlview.project.header_files import HeaderFiles
from hlview.structure.preprocessor.header_names import HeaderName

_INCLUDE = pattern(r'\# [ \t]* (include_next|include|import) \b [ \t]* ( "[^"\n\0]+" | <[^>\n\0]+> )?')


def headers_near(path: str, settings: Settings) -> Iterator[str]:
    """What the file includes, directly or not; the nearest first."""
    seen = {os.path.realpath(path)}
    for header in _reached(os.path.abspath(path), settings):
        if (real_path := os.path.realpath(header)) not in seen:
            seen.add(real_path)
            yield header


def _reached(path: str, settings: Settings) -> Iterator[str]:
    flags = flags_for(path, settings)
    near, anywhere = (HeaderFiles(flags.include, path, settings.encoding) for _ in range(2))
    near.lists_project = False  # Listing a project takes longer than a small file's whole outline.
    reached = [path, *filter(os.path.isfile, filter(os.path.isabs, flags.forced))]
    yield from reached
    unfound: list[tuple[HeaderName, str]] = []
    for includer in reached:  # It grows on the way.
        for name in _names_in(includer, settings.encoding):
            if name is None:
                from hlview.project.includes import files_included

                yield from files_included(path, settings)
                return
            if not (paths := near.matches(name, includer)) and not name.is_angled:
                unfound.append((name, includer))
            yield from _added(paths, reached)
        while unfound and includer == reached[-1]:
            yield from _added(anywhere.matches(*unfound.pop(0)), reached)


def _added(matches: list[str], reached: list[str]) -> list[str]:
    new = matches if len(matches) == 1 and matches[0] not in reached else []
    reached += new
    return new


def _names_in(path: str, encoding: str) -> Iterator[HeaderName | None]:
    """None stands for a name that macros make."""
    try:
        text = text_in(path, encoding)
    except InputError:
        return
    for include in _INCLUDE.finditer(text):
        start = include.start()
        before = text[max(0, start - 200) : start].rpartition("\n")[2].strip()
        if not before or before.endswith("*/"):
            written = include[2] or ""
            is_next = include[1] == "include_next"
            yield HeaderName(written, written[1:-1], written[0] == "<", is_next) if written else None
