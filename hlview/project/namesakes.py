"""Tells which files mean another function of the same name, as where each program of a project has its own `run`."""

import os
from collections.abc import Sequence

from hlview.project.codebase import Codebase
from hlview.project.fit import is_member
from hlview.project.mentions import may_define, spelling
from hlview.structure.symbols import Symbol

# A name that more files define is a library's overload, and their headers would take long to follow.
_MOST_FILES = 60


class Namesakes:
    """`targets` are the functions that are meant, and `paths` the files that hold their name."""

    def __init__(self, codebase: Codebase, targets: Sequence[Symbol], paths: Sequence[str]) -> None:
        self._codebase = codebase
        self._own_files = {os.path.realpath(each.file) for each in targets}
        self._symbols: dict[str, list[Symbol]] = {}
        if not targets or not all(each.is_function and not is_member(each) for each in targets):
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

    def hide_targets_in(self, path: str) -> bool:
        """Whether the file or its headers have a body of their own for each such function that they declare."""
        if not self._symbols or os.path.realpath(path) in self._own_files:
            return False
        reached = set(map(os.path.realpath, (path, *self._codebase.included_by(path))))
        symbols = [each for file in reached.intersection(self._symbols) for each in self._symbols[file]]
        defined = {_parameters(each) for each in symbols if each.is_function}
        declared = {_parameters(each) for each in symbols if each.kind == "prototype"}
        return bool(defined) and declared <= defined and reached.isdisjoint(self._own_files)


def _parameters(function: Symbol) -> str:
    return "".join(function.signature.rpartition(function.name + "(")[2].split())
