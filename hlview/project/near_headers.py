"""A file's nearest headers, for when only a few are wanted and a spare one does no harm.

`includes.files_included` reads every directive of a file before it names one header. This looks only at the
`#include` lines, and only as far as it is asked.
"""

import os
from collections.abc import Iterator

from hlview.base.patterns import pattern
from hlview.base.settings import Settings
from hlview.errors import InputError
from hlview.project.contents import content_of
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
    files = HeaderFiles(flags.include, path, settings.encoding)
    reached = [path, *filter(os.path.isfile, filter(os.path.isabs, flags.forced))]
    yield from reached
    for includer in reached:  # It grows on the way.
        for name in _names_in(includer, settings.encoding):
            if name is None:
                from hlview.project.includes import files_included

                yield from files_included(path, settings)
                return
            if len(paths := files.matches(name, includer)) == 1 and paths[0] not in reached:
                reached.append(paths[0])
                yield paths[0]


def _names_in(path: str, encoding: str) -> Iterator[HeaderName | None]:
    """None stands for a name that macros make."""
    try:
        text = content_of(path, encoding).decode(errors="replace").removeprefix("\ufeff")
    except InputError:
        return
    for include in _INCLUDE.finditer(text):
        start = include.start()
        before = text[max(0, start - 200) : start].rpartition("\n")[2].strip()
        if not before or before.endswith("*/"):
            written = include[2] or ""
            is_next = include[1] == "include_next"
            yield HeaderName(written, written[1:-1], written[0] == "<", is_next) if written else None
