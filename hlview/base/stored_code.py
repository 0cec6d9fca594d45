"""Loads the modules that showing a file needs from the start-up cache.

There are some ninety small ones. Finding, checking and opening each one's `.pyc` file is a sixth of the run, and the
cache has checked the package and the libraries already.
"""

from __future__ import annotations

import sys
import zlib
from types import CodeType, ModuleType

from hlview.base.cache import remember

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
else:
    ModuleSpec = type(__spec__)  # Importing importlib would cost a tenth of the gain.

_FOR_PRINTING = ("hlview.", "webencodings", "encodings.utf_16", "bisect")


class _StoredCode:
    """Both the finder and the loader, in the terms of Python's import system."""

    def __init__(self, prefixes: tuple[str, ...], shelf: str) -> None:
        self._prefixes, self._shelf = prefixes, shelf
        self._search_path = zlib.crc32(ascii(sys.path[1:]).encode())

    def find_spec(self, name: str, path: Sequence[str] | None, _: object = None) -> ModuleSpec | None:
        if not name.startswith(self._prefixes):
            return None
        found = remember((name, self._search_path), lambda: _compiled(name, path), self._shelf)
        if not found:
            return None
        origin, folders, code = found
        spec = ModuleSpec(name, self, origin=origin, loader_state=code)  # type: ignore[arg-type]
        spec.submodule_search_locations = folders
        return spec

    def create_module(self, _: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ is not None
        module.__file__ = module.__spec__.origin
        exec(module.__spec__.loader_state, vars(module))


def _compiled(name: str, path: Sequence[str] | None) -> tuple[str, list[str] | None, CodeType] | None:
    """The module as Python itself would find it."""
    from importlib.machinery import PathFinder, SourceFileLoader

    # The first place on the path is the script's or the working folder, and nothing from there may be kept.
    spec = PathFinder.find_spec(name, path or sys.path[1:])
    if spec is None or not isinstance(spec.loader, SourceFileLoader):
        return None
    code = spec.loader.get_code(name)
    return code and (spec.loader.path, spec.submodule_search_locations, code)


def use_stored_code(prefixes: tuple[str, ...] = _FOR_PRINTING, shelf: str = "") -> None:
    """From now on, for the modules whose names start so."""
    sys.meta_path.insert(0, _StoredCode(prefixes, shelf))
