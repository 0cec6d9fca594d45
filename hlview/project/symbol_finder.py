"""Finds a project's functions, types and macros from a few letters of their names."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from hlview.project.codebase import Codebase
from hlview.project.mentions import lines_at, may_define_at, word_around
from hlview.project.stamping_files import files_that_stamp
from hlview.project.twins import is_twin, twin_patterns
from hlview.structure.symbols import Symbol, split_name

# With fewer names that hold the query whole, those that are only like it are added.
_ENOUGH = 20
# With so many places to look at, a file's whole outline is as quick.
_MOST_PLACES = 500
_KINDS_IN_ORDER = ("kernel", "device", "host-device", "host", "type", "macro")
# The places in a file's bytes at which a wanted name may stand.
_Finder = Callable[[bytes], Iterable[int]]


def symbols_like(codebase: Codebase, query: str) -> Iterator[Symbol]:
    """File by file, and for an empty query all of them. `closeness` puts them in order."""
    qualifiers, written = split_name(query)
    name, in_scope = written.lower(), _letters_in_order("".join(qualifiers).lower())
    scattered = _letters_in_order(name.replace(" ", ""))
    given: set[Symbol] = set()

    def new(outlines: Iterable[list[Symbol] | None]) -> Iterator[Symbol]:
        for symbol in (symbol for outline in outlines for symbol in outline or ()):
            if symbol not in given and in_scope.match(symbol.scope.lower()):
                given.update([symbol] if name else ())
                yield symbol

    def is_like(symbol: Symbol) -> bool:
        return (are_few and bool(scattered.match(symbol.name.lower()))) or is_twin(symbol.name, written)

    if not name:
        yield from new(codebase.each(lambda path: _wanted_in(codebase.outline(path), bool), _all_sources(codebase)))
        return
    longest = max(re.findall(r"[\w$]+", name), key=len, default="operator").encode()
    yield from new(
        _outlines(codebase, lambda data: _places_of(longest, data.lower()), lambda each: name in each.name.lower())
    )
    are_few = len(given) < _ENOUGH
    if are_few or any(each.name == written for each in given):
        yield from new(_outlines(codebase, _finder_of_the_like(written, are_few), is_like))
    if are_few:
        stamping = files_that_stamp(codebase, codebase.sources())
        yield from new(codebase.each(lambda path: _wanted_in(codebase.outline(path), is_like), stamping))


def closeness(symbol: Symbol, query: str) -> tuple[int, int, int, str]:
    """Less is closer: the name itself, then its start, any part of it, a twin, and its letters; kernels first."""
    written, name = split_name(query)[1], symbol.name.lower()
    wanted = written.lower()
    tests = name == wanted, name.startswith(wanted), wanted in name, is_twin(symbol.name, written), True
    return tests.index(True), _KINDS_IN_ORDER.index(symbol.kind), len(name), name


def _all_sources(codebase: Codebase) -> list[str]:
    return [path for paths in codebase.rounds(bool, codebase.sources()) for path in paths]


def _outlines(codebase: Codebase, find: _Finder, is_wanted: Callable[[Symbol], bool]) -> Iterator[list[Symbol] | None]:
    """Of each file, only the declarations that may define such a name are scanned."""

    def definitions(data: bytes) -> Iterator[int]:
        words = (word_around(data, place) for place in find(data))
        return (start for start, end in words if may_define_at(data, start, end))

    def outline(path: str) -> list[Symbol]:
        data = codebase.read(path)
        places = sorted(islice(definitions(data), _MOST_PLACES))
        lines = lines_at(data, places) if len(places) < _MOST_PLACES else None
        return _wanted_in(codebase.outline(path, lines), is_wanted)

    for paths in codebase.rounds(lambda data: next(definitions(data), None) is not None, codebase.sources()):
        yield from codebase.each(outline, paths)


def _wanted_in(outline: list[Symbol], is_wanted: Callable[[Symbol], bool]) -> list[Symbol]:
    return [each for each in outline if each.kind != "launch" and is_wanted(each)]


def _places_of(letters: bytes, data: bytes) -> Iterator[int]:
    place = -1
    while (place := data.find(letters, place + 1)) >= 0:
        yield place


def _finder_of_the_like(name: str, with_scattered: bool) -> _Finder:
    first, *rest = re.findall(r"\w", name.lower(), re.ASCII) or ["_"]
    in_one_word = re.compile((first + "".join(rf"[^\W{each}]*+{each}" for each in rest)).encode())
    twins = list(map(re.compile, twin_patterns(name)))

    def find(data: bytes) -> Iterator[int]:
        lower = data.lower()
        yield from (word.start() for word in in_one_word.finditer(lower)) if with_scattered else ()
        for place in (word.start() for twin in twins for word in twin.finditer(lower)):
            if is_twin(data[slice(*word_around(data, place))].decode("latin-1"), name):
                yield place

    return find


def _letters_in_order(letters: str) -> re.Pattern[str]:
    return re.compile("".join(f"[^{re.escape(each)}]*+{re.escape(each)}" for each in letters))
