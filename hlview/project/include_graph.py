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

    def meaning_of(name: str) -> Meaning:
        return Meaning(macros[name]) if name in macros else _UNDEFINED

    waiting = deque(dict.fromkeys(filter(os.path.isfile, starts)))
    queued = set(waiting)
    while waiting and len(queued) - len(waiting) < MOST_FILES:
        header = files.read(path := waiting.popleft())
        if not isinstance(header, Header) or header.real_path in seen:
            continue
        seen.add(header.real_path)
        yield path
        for name, operand, line in header.directives:
            if name == "define" and (macro := header.macros[line]):
                macros[macro.name] = macro
            elif name in INCLUDES:
                named = header_names(name, operand, meaning_of)[0]
                if len(paths := files.matches(named, path)) == 1 and paths[0] not in queued:
                    queued.add(paths[0])
                    waiting.append(paths[0])
