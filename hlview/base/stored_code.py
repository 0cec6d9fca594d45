"""Loads modules from the start-up cache.

Showing a file needs some hundred small ones, and Python's way to find, open and register each would add a third to the
run. Each module is still checked against its source file, so an edit or an upgrade shows at once.
"""

import builtins
import os
import sys

from hlview.base.cache import change_time, keep, recall
from hlview.base.core_modules import core_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
    from types import CodeType, ModuleType
    from typing import Any
else:  # The same classes. Importing their public modules would take 1 ms.
    from _frozen_importlib_external import PathFinder, SourceFileLoader

    ModuleSpec, ModuleType = type(__spec__), type(sys)

_OURS = "hlview."
_FOR_EVERY_RUN = (_OURS, "webencodings", "encodings.utf_", "__future__")
# Python's profile of imports lists only what it has loaded itself.
_IS_PROFILED = "importtime" in sys._xoptions or "PYTHONPROFILEIMPORTTIME" in os.environ


class _StoredCode:
    """Both the finder and the loader, in the terms of Python's import system."""

    def __init__(self, prefixes: tuple[str, ...], shelf: str) -> None:
        self._prefixes, self._shelf = prefixes, shelf
        # The first place on the path is the script's or the working folder, and nothing from there may be kept.
        self._search_path = sys.path[1:]
        self._search_stamp = sum(map(change_time, self._search_path))  # A new package may hide the one that was found.
        self._builtins = vars(builtins) | {"__import__": self._import}

    def find_spec(self, name: str, path: "Sequence[str] | None", _: object = None) -> ModuleSpec | None:
        if not name.startswith(self._prefixes):
            return None
        path, stamp = (path, 0) if path else (self._search_path, self._search_stamp)
        key = "\0".join((name, *path))
        found = recall(key, stamp, self._shelf)
        if not found or change_time(found[0]) != found[1]:
            usual = PathFinder.find_spec(name, path)
            if not (found := usual and _compiled(usual)):
                return usual
            keep(key, stamp, found, self._shelf)
        origin, _, folders, code = found
        spec = ModuleSpec(name, self, origin=origin, loader_state=code)  # type: ignore[arg-type]
        spec.submodule_search_locations = folders
        return spec

    def create_module(self, _: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ is not None
        module.__file__ = origin = module.__spec__.origin or ""
        module.__loader__ = module.__spec__.loader = SourceFileLoader(module.__name__, origin)  # For its data files.
        if module.__name__.startswith(_OURS):
            vars(module)["__builtins__"] = self._builtins
        exec(module.__spec__.loader_state, vars(module))

    def _import(
        self, name: str, globals: "Any" = None, locals: "Any" = None, fromlist: "Any" = (), level: int = 0
    ) -> object:
        """The import statement of our own modules. Until there may be threads, it needs none of Python's locks."""
        if fromlist and not level and "threading" not in sys.modules:
            if name not in sys.modules and name.startswith(_OURS) and not _IS_PROFILED:
                self._load(name)
            module = sys.modules.get(name) or core_of(name)
            if module and all(map(vars(module).__contains__, fromlist)):
                return module
        return __import__(name, globals, locals, fromlist, level)

    def _load(self, name: str) -> None:
        """What it cannot load is left to Python, which has the words for it."""
        parent, _, child = name.rpartition(".")
        if parent not in sys.modules:
            self._load(parent)
        folders = getattr(sys.modules.get(parent), "__path__", None)
        if not folders or name in sys.modules or not (spec := self.find_spec(name, folders)):
            return
        module = sys.modules[name] = ModuleType(name)
        module.__spec__, module.__package__ = spec, spec.parent
        if spec.submodule_search_locations:
            module.__path__ = spec.submodule_search_locations
        try:
            self.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
        setattr(sys.modules[parent], child, module)


def _compiled(spec: ModuleSpec) -> "tuple[str, int, list[str] | None, CodeType] | None":
    """A module that has source: its file, when that changed, its folders and its code."""
    if not isinstance(spec.loader, SourceFileLoader):
        return None
    changed = change_time(spec.loader.path)
    code = spec.loader.get_code(spec.name)
    return code and (spec.loader.path, changed, spec.submodule_search_locations, code)


def use_stored_code() -> None:
    """From now on, for our own modules and the few that every run needs."""
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _StoredCode(_FOR_EVERY_RUN, ""))


def use_stored_libraries() -> None:
    """From now on, for all others that Python has not built in. Call it before Rich or Textual is imported."""
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _StoredCode(("",), "libraries"))
