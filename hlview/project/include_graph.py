"""Walks from a file to all that it may include, whatever the conditions around each `#include`."""

import os
from collections import deque
from collections.abc import Iterable, Iterator

from hlview.project.header_files import HeaderFiles
from hlview.structure.preprocessor.given import as_definition
from hlview.structure.preprocessor.header_names import header_names
from hlview.structure.preprocessor.headers import INCLUDES, Header
from hlview.structure.preprocessor.macros import Macro, Meaning, Undefined, parse_macro

MOST_FILES = 5000
_UNDEFINED = Meaning(Undefined())


def files_reached(
    starts: Iterable[str], files: HeaderFiles, defines: Iterable[str], seen: set[str] | None = None
) -> Iterator[str]:
    """`starts` and their headers, the nearest first. `seen` holds the real paths to leave out, and grows."""
    seen = set() if seen is None else seen
    macros: dict[str, Macro] = {each.name: each for each in map(parse_macro, map(as_definition, defines)) if each}
    # Few includes are computed, so a header's macros are taken only once one is met.
    untaken: deque[Header] = deque()

    def meaning_of(name: str) -> Meaning:
        while untaken:
            macros.update((each.name, each) for each in untaken.popleft().macros.values() if each)
        return Meaning(macros[name]) if name in macros else _UNDEFINED

    def included_by(header: Header) -> Iterator[str]:
        for name, operand, line in header.directives:
            if name == "define" and header.has_computed_include and (macro := header.macros[line]):
                meaning_of(macro.name)
                macros[macro.name] = macro
            elif name in INCLUDES:
                paths = files.matches(header_names(name, operand, meaning_of)[0], header.path)
                yield from paths if len(paths) <= files.most_matches else ()

    waiting = deque(dict.fromkeys(filter(os.path.isfile, starts)))
    queued = set(waiting)
    while waiting and len(queued) - len(waiting) < MOST_FILES:
        header = files.read(path := waiting.popleft())
        if not isinstance(header, Header) or header.real_path in seen:
            continue
        seen.add(header.real_path)
        yield path
        if path not in files.included or header.has_computed_include:
            files.included[path] = list(dict.fromkeys(included_by(header)))
        untaken.append(header)
        waiting += (each for each in files.included[path] if each not in queued)
        queued.update(files.included[path])
