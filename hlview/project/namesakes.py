"""Tells which files mean another function of the same name, as where each program of a project has its own `run`."""

import os
from collections.abc import Sequence

from hlview.project.codebase import Codebase
from hlview.project.fit import is_member
from hlview.project.mentions import includes, may_define, spelling
from hlview.project.roots import COMPILED_ALONE
from hlview.structure.symbols import Symbol

# A name that more files define is a library's overload, and their headers would take long to follow.
_MOST_FILES = 60


class Namesakes:
    """`targets` are the functions that are meant, and `paths` the files that hold their name."""

    def __init__(self, codebase: Codebase, targets: Sequence[Symbol], paths: Sequence[str]) -> None:
        self._codebase = codebase
        self._own_files = {os.path.realpath(each.file) for each in targets}
        self._reach: set[str] | None = None
        self._symbols: dict[str, list[Symbol]] = {}
        if not targets or not all(each.is_function and not is_member(each) for each in targets):
            return
        if all(_is_private(each) and not self._is_included(each.file) for each in targets):
            self._reach = {
                os.path.realpath(path) for each in targets for path in codebase.with_headers(each.file).ranks
            }
            return
        name, scopes = targets[0].name, {each.scope for each in targets}
        defining = [path for path in paths if codebase.passes(may_define, spelling(name), path)]
        others = [path for path in defining if os.path.realpath(path) not in self._own_files]
        for path, symbols in zip(others, codebase.symbols_named(name, others[:_MOST_FILES]), strict=False):
            self._symbols[os.path.realpath(path)] = [
                each for each in symbols if each.scope in scopes and not each.is_dead
            ]
        if len(others) > _MOST_FILES or not any(each.is_function for found in self._symbols.values() for each in found):
            self._symbols.clear()

    def _is_included(self, source: str) -> bool:
        name = os.fsencode(os.path.basename(source))
        holding = self._codebase.holding(spelling(os.path.basename(source)), self._codebase.project)
        return any(self._codebase.passes(includes, name, path) for path in holding)

    def hide_targets_in(self, path: str) -> bool:
        """Whether they are private to another file, or this one or its headers have their own body for each."""
        if self._reach is not None:
            return os.path.realpath(path) not in self._reach
        if not self._symbols or os.path.realpath(path) in self._own_files:
            return False
        reached = set(map(os.path.realpath, self._codebase.with_headers(path).ranks))
        symbols = [each for file in reached.intersection(self._symbols) for each in self._symbols[file]]
        defined = {_parameters(each) for each in symbols if each.is_function}
        declared = {_parameters(each) for each in symbols if each.kind == "prototype"}
        return bool(defined) and declared <= defined and reached.isdisjoint(self._own_files)


def _is_private(function: Symbol) -> bool:
    """A host program may join files of OpenCL, so those are not among these."""
    return (
        function.file.endswith(COMPILED_ALONE)
        and "static" in function.signature.partition(function.name + "(")[0].split()
    )


def _parameters(function: Symbol) -> str:
    return "".join(function.signature.rpartition(function.name + "(")[2].split())
