"""The files that a Python file imports, found as includes are: from names alone, with nothing run."""

import os
from collections.abc import Callable, Iterator

from hlview.syntax.foreign.python_layout import imports_in

_MOST_FILES = 200


def files_imported(path: str, content: Callable[[str], bytes]) -> list[str]:
    """The nearest first. A package's `__init__.py` leads on to what it imports, since it mostly passes names on."""
    found = {os.path.abspath(path): path}
    waiting = [path]
    while waiting and len(found) < _MOST_FILES:
        importer = waiting.pop(0)
        for _, name in imports_in(content(importer).decode(errors="replace")):
            module = next(filter(os.path.isfile, _candidates(importer, name)), None)
            if module and os.path.abspath(module) not in found:
                found[os.path.abspath(module)] = module
                waiting += [module] * module.endswith("__init__.py")
    return list(found.values())[1:]


def _candidates(importer: str, name: str) -> Iterator[str]:
    """The last part of `a.b.c` may be a module, or a name in one. `a` may stand in any folder above the importer."""
    parts = name.lstrip(".").split(".")
    dots = len(name) - len(name.lstrip("."))
    depth = os.path.abspath(importer).count(os.sep)
    for up in [dots - 1] if dots else range(depth):
        for module in (parts, parts[:-1]) if dots or len(parts) > 1 else (parts,):
            stem = os.path.normpath(os.path.join(os.path.dirname(importer), *[os.pardir] * up, *module))
            yield from (stem + ".py", os.path.join(stem, "__init__.py"))
