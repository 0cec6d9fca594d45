"""Which compiled kernels a place in the source stands for, and which sources could compile a header's."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

from hlview.errors import InputError
from hlview.project.contents import content_of
from hlview.project.roots import project_root
from hlview.source.folders import files_under
from hlview.structure.demangling import plain_name
from hlview.structure.symbols import Symbol
from hlview.toolchain.build import Build
from hlview.toolchain.code import Kernel
from hlview.toolchain.watch import Watch

SOURCES = (".cu", ".hip", ".cl", ".cpp", ".cc", ".cxx")
HEADERS = (".cuh", ".h", ".hpp", ".hh", ".hxx", ".inl", ".inc", ".clh")
_INCLUDED = re.compile(rb'include[ \t]*[<"](?:[^>"\n]*/)?([^>"\n/]+)')
_MOST_FILES = 20_000


def instantiations(kernels: list[Kernel], path: str, function: Symbol) -> list[Kernel]:
    """Those compiled from a function of the file with this real path."""
    lines = range(function.start, (function.end or function.line) + 1)
    placed = [kernel for kernel in kernels if kernel.place and kernel.place[0] == path and kernel.place[1] in lines]
    return placed or [
        kernel
        for kernel in kernels
        if (not kernel.place or kernel.place[0] != path)
        and function.kind == "kernel"
        and function.name in kernel.symbol
        if plain_name(kernel.symbol) == function.name
    ]


def kernels_at(build: Build, path: str, number: int, text: str, function: Symbol | None, watch: Watch) -> list[Kernel]:
    """Those written at a line with this text, launched there, or that have its function inlined."""
    if function and (found := instantiations(build.kernels, path, function)):
        return found
    words = set(re.findall(r"\w+", text))
    named = [each for each in build.kernels if each.place == (path, number) or plain_name(each.symbol) in words]
    if named or not function or function.kind in ("host", "kernel") or not build.source:
        return named
    lines = range(function.start, (function.end or function.line) + 1)
    # The last form is the one that needs no tool to be run.
    listings = build.listings(build.kernels, build.forms[-1], watch)
    return [
        kernel
        for kernel, listing in zip(build.kernels, listings, strict=True)
        if any(file == path and line in lines for chain in set(listing.chains) for file, line in chain)
    ]


def sources_including(header: str, watch: Watch) -> Iterator[str]:
    """The project's sources that reach a header of this name, the most direct first.

    Of those the smallest come first: a file that only instantiates templates is short, and quick to compile.
    """
    includers: dict[bytes, list[str]] = {}
    sizes: dict[str, int] = {}
    paths = files_under(project_root(header), is_wanted=lambda path: path.lower().endswith((*SOURCES, *HEADERS)))
    for _, path in zip(range(_MOST_FILES), paths, strict=False):
        watch.check()
        with suppress(InputError):
            sizes[path] = len(content := content_of(path, "utf-8"))
            for name in set(_INCLUDED.findall(content)):
                includers.setdefault(name, []).append(path)
    reached = [header]
    for path in reached:
        reached += sorted(includers.pop(os.fsencode(os.path.basename(path)), ()), key=sizes.__getitem__)
    return (path for path in dict.fromkeys(reached[1:]) if path.lower().endswith(SOURCES))
