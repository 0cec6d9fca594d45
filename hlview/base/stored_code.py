"""Loads modules from the start-up cache.

Showing a file needs some hundred small ones, and Python's way to find, open and register each would add a third to the
run. Each module is still checked against its source file, so an edit or an upgrade shows at once.
"""

import builtins
import os
import sys

from hlview.base.cache import SHELF, Shelf, change_time, shelf

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import BuiltinImporter, ExtensionFileLoader, ModuleSpec, PathFinder, SourceFileLoader
    from types import CodeType, ModuleType
    from typing import Any

    # A module's file, when that changed, its folders, and its code unless it is an extension.
    Found = tuple[str, int, list[str] | None, CodeType | None]
else:  # The same classes. Importing their public modules would take 1 ms.
    from _frozen_importlib import BuiltinImporter, ModuleSpec
    from _frozen_importlib_external import ExtensionFileLoader, PathFinder, SourceFileLoader

    ModuleType = type(sys)

_OURS = "hlview."
_EXTENSIONS = ("termios", "select", "_bisect")
_FOR_EVERY_RUN = (_OURS, "webencodings", "encodings.utf_")
# Where `from ... import` looks first. Built-in modules define names such as `Iterator` and `mul`, and importing the
# public ones that pass them on would take 3 ms. A test holds that each name means the same either way.
CORES = {
    "collections.abc": "_collections_abc", "collections": "_collections", "operator": "_operator", "bisect": "_bisect",
    "functools": "hlview.base.light_functools", "__future__": "hlview.base.light_functools",
} if sys.version_info < (3, 15) else {}  # fmt: skip
# Python's profile of imports lists only what it has loaded itself.
_IS_PROFILED = "importtime" in sys._xoptions or "PYTHONPROFILEIMPORTTIME" in os.environ


class _StoredCode:
    """Both the finder and the loader, in the terms of Python's import system."""

    def __init__(self, prefixes: tuple[str, ...], kept_on: Shelf) -> None:
        self._prefixes, self._shelf = prefixes, kept_on
        # The first place on the path is the script's or the working folder, and nothing from there may be kept.
        self._search_path = sys.path[1:]
        self._search_stamp = sum(map(change_time, self._search_path))  # A new package may hide the one that was found.

    def find_spec(self, name: str, path: "Sequence[str] | None", _: object = None) -> ModuleSpec | None:
        return self.spec_of(name, path) if name.startswith(self._prefixes) else None

    def spec_of(self, name: str, path: "Sequence[str] | None") -> ModuleSpec | None:
        if not (found := self._find(name, path)):
            return PathFinder.find_spec(name, path or self._search_path)
        origin, _, folders, code = found
        loader: Any = self if code else ExtensionFileLoader(name, origin)
        spec = ModuleSpec(name, loader, origin=origin, loader_state=code)
        spec.submodule_search_locations = folders
        return spec

    def _find(self, name: str, path: "Sequence[str] | None") -> "Found | None":
        path, stamp = (path, 0) if path else (self._search_path, self._search_stamp)
        key = "\0".join((name, *path))
        found: Found | None = self._shelf.recall(key, stamp)
        if (not found or change_time(found[0]) != found[1]) and (found := _compiled(name, path)):
            self._shelf.keep(key, stamp, found)
        return found

    def create_module(self, _: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ is not None
        module.__file__ = origin = module.__spec__.origin or ""
        module.__loader__ = module.__spec__.loader = SourceFileLoader(module.__name__, origin)  # For its data files.
        if module.__name__.startswith(_OURS):
            vars(module)["__builtins__"] = _OWN_IMPORTS.builtins
        exec(module.__spec__.loader_state, vars(module))


class _OwnImports:
    """The import statement of our own modules. Until there may be threads, it needs none of Python's locks.

    A module is stored together with those that it imported, since one large value unpacks faster than many small ones.
    """

    def __init__(self) -> None:
        self.builtins = vars(builtins) | {"__import__": self._import}
        self._finished: dict[str, ModuleType] = {}  # But for packages, which may yet lack a module.
        self._at_hand: dict[str, Found] = {}
        self._to_store: dict[str, Found] | None = None

    def _import(
        self, name: str, globals: "Any" = None, locals: "Any" = None, fromlist: "Any" = (), level: int = 0
    ) -> "Any":
        if fromlist and name in self._finished:
            return self._finished[name]
        if not level and "threading" not in sys.modules and (fromlist or "." not in name):
            module = sys.modules.get(name) or (self._core_of(name) if fromlist and name in CORES else self._load(name))
            if module and self._has_or_loads(module, fromlist or ()):
                return module
        return __import__(name, globals, locals, fromlist, level)

    def _core_of(self, public: str) -> ModuleType:
        core = CORES[public]
        return sys.modules.get(core) or self._load(core) or __import__(core, fromlist=("__name__",))

    def _has_or_loads(self, module: ModuleType, names: "Sequence[str]") -> bool:
        for name in names:  # noqa: SIM110 - A generator would double the cost of some 300 imports.
            if name not in module.__dict__ and not self._load(f"{module.__name__}.{name}"):
                return False
        return True

    def _load(self, name: str) -> ModuleType | None:
        """What it cannot load is left to Python, which has the words for it."""
        if _IS_PROFILED:
            return None
        if not name.startswith(_OURS):
            return _load_extension(name)
        if name in self._at_hand or self._to_store is not None or self._take_stored(name):
            return self._run(name)
        self._to_store = {}
        try:
            if module := self._run(name):
                SHELF.keep(name, 0, self._to_store)
            return module
        finally:
            self._to_store = None

    def _take_stored(self, name: str) -> bool:
        stored: dict[str, Found] = SHELF.recall(name, 0) or {}
        is_fresh = name in stored and all(change_time(origin) == changed for origin, changed, _, _ in stored.values())
        self._at_hand |= stored if is_fresh else {}
        return is_fresh

    def _run(self, name: str) -> ModuleType | None:
        parent_name, _, child = name.rpartition(".")
        parent = sys.modules.get(parent_name) or self._load(parent_name)
        path = getattr(parent, "__path__", None)
        if not path or name in sys.modules or not (found := self._at_hand.pop(name, None) or _compiled(name, path)):
            return None
        if self._to_store is not None:
            self._to_store[name] = found
        module = sys.modules[name] = ModuleType(name)
        module.__file__, _, folders, code = found
        assert code is not None
        vars(module)["__builtins__"] = self.builtins
        if folders:
            module.__path__ = folders
        try:
            exec(code, vars(module))
        except BaseException:
            del sys.modules[name]
            raise
        setattr(parent, child, module)
        if not folders:
            self._finished[name] = module
        return module


_OWN_IMPORTS = _OwnImports()
_FINDER = _StoredCode(_FOR_EVERY_RUN, SHELF)


def _load_extension(name: str) -> ModuleType | None:
    """One that is built into Python, or among the few that a first screen needs."""
    spec = BuiltinImporter.find_spec(name) or (_FINDER.spec_of(name, None) if name in _EXTENSIONS else None)
    if not spec or not spec.loader or not (module := spec.loader.create_module(spec)):
        return None
    module.__spec__ = spec
    spec.loader.exec_module(module)
    return sys.modules.setdefault(name, module)


def _compiled(name: str, path: "Sequence[str]") -> "Found | None":
    spec = PathFinder.find_spec(name, path)
    if not spec or not isinstance(spec.loader, SourceFileLoader | ExtensionFileLoader):
        return None
    changed = change_time(spec.loader.path)
    code = spec.loader.get_code(name)
    return (spec.loader.path, changed, spec.submodule_search_locations, code)


def use_stored_code(main_module: str) -> "Any":
    """From now on, for our own modules and the few that every run needs. Returns the module of that name."""
    sys.meta_path.insert(0, _FINDER)
    return _OWN_IMPORTS.builtins["__import__"](main_module, fromlist=("__name__",))


def use_stored_libraries() -> None:
    """From now on, for all others that Python has not built in. Call it before Rich or Textual is imported."""
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _StoredCode(("",), shelf("libraries")))
