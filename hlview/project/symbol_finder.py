"""Finds a project's functions, types and macros from a few letters of their names."""

import re
from collections.abc import Iterator, Sequence

from hlview.project.codebase import Codebase
from hlview.project.stamping import files_that_stamp
from hlview.structure.symbols import Symbol, split_name

# With fewer names that hold the query whole, those that only have its letters in order are added.
_ENOUGH = 20
_KINDS_IN_ORDER = ("kernel", "device", "host-device", "host", "type", "macro")


def symbols_like(codebase: Codebase, query: str) -> Iterator[Symbol]:
    """File by file, and for an empty query all of them. `closeness` puts them in order."""
    qualifiers, name = split_name(query.lower())
    in_scope = _letters_in_order("".join(qualifiers))
    letters = "".join(re.findall(r"\w", name, re.ASCII))
    scattered = _letters_in_order(name.replace(" ", ""))
    read: set[str] = set()
    loose: list[Symbol] = []
    count = 0

    def outline(path: str) -> list[Symbol]:
        symbols = codebase.outline(path)
        named = (each for each in symbols if each.kind != "launch" and scattered.match(each.name.lower()))
        return [each for each in named if in_scope.match(each.scope.lower())]

    def search(paths: Sequence[str]) -> Iterator[Symbol]:
        read.update(paths)
        for symbols in codebase.each(outline, paths):
            yield from symbols or ()

    whole = name.encode(errors="replace")
    for symbol in search(codebase.passing(lambda data: whole in data.lower(), codebase.sources)):
        if name in symbol.name.lower():
            count += 1
            yield symbol
        else:
            loose.append(symbol)
    if count < _ENOUGH:
        yield from loose
        in_one_word = re.compile(
            "".join(rf"[^\W{each}]*+{each}" for each in letters[1:]).join([letters[:1], ""]).encode()
        )
        unread = [path for path in codebase.sources if path not in read]
        holding = codebase.passing(lambda data: bool(in_one_word.search(data.lower())), unread)
        stamping = [path for path in files_that_stamp(codebase.sources, codebase.content) if path not in read]
        yield from search(list(dict.fromkeys(holding + stamping)))


def closeness(symbol: Symbol, query: str) -> tuple[int, int, int, str]:
    """Less is closer: the name itself, then its start, then any part of it, then its letters; kernels first."""
    wanted, name = split_name(query.lower())[1], symbol.name.lower()
    tests = name == wanted, name.startswith(wanted), wanted in name, True
    return tests.index(True), _KINDS_IN_ORDER.index(symbol.kind), len(name), name


def _letters_in_order(letters: str) -> re.Pattern[str]:
    return re.compile("".join(f"[^{re.escape(each)}]*+{re.escape(each)}" for each in letters))
