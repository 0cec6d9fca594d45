"""Finds the file that an `#include` names, and reads it."""

import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import islice

from hlview.errors import InputError
from hlview.project.contents import text_in
from hlview.project.libraries import library_of
from hlview.project.roots import folders_up_from, project_root, shown_path
from hlview.structure.preprocessor.finding import Library, Missing
from hlview.structure.preprocessor.header_names import HeaderName
from hlview.structure.preprocessor.headers import Header

LARGEST_HEADER = 1 << 24
MOST_PROJECT_FILES = 100_000
_SMALL_PROJECT = 3000
_SYSTEM_FOLDERS = ("/usr/local/include", "/usr/include")
_HEAVY = ("cuda/std/", "cuda/__", "cccl/", "cub/", "thrust/")
_MOST_REPORTS = 3
_SECONDS_A_LISTING_HOLDS = 10

Report = Callable[[str], None]


class HeaderFiles:
    """Searches as a compiler does, and then in the project of the `viewed` file.

    `implied` gathers the folders that `-I` left out. `compilers_folders` are all that it adds, where they are known.
    Without `lists_project`, a header is looked for only in folders that its includer's place suggests.
    """

    def __init__(
        self, folders: tuple[str, ...], viewed: str, encoding: str, is_exact: bool = False, report: Report | None = None
    ) -> None:
        self.implied: dict[str, None] = {}
        self.included: dict[str, list[str]] = {}  # What `include_graph` has found each header to include.
        self.compilers_folders: tuple[str, ...] = ()
        self.lists_project = True
        self.most_matches = 1  # How many files that fit one name `include_graph` goes into.
        self._viewed = viewed
        self._folders = folders
        self._root = project_root(viewed)
        self._encoding = encoding
        self._is_exact = is_exact
        self._report = report
        self._reported: set[str] = set()
        self._found: dict[tuple[HeaderName, str], list[str]] = {}
        self._read: dict[str, Header | Missing] = {}

    def matches(self, name: HeaderName, includer: str) -> list[str]:
        """One path if the header is found; several if the project has several that fit."""
        key = name, includer if name.is_next else os.path.dirname(includer)
        if key not in self._found:
            self._found[key] = self._search(name, includer) if name.path else []
        return self._found[key]

    def open(self, name: HeaderName, includer: str, line: int) -> Header | Library | Missing:
        if not name.path or name.is_in_doubt:
            return Missing(f"unknown macros decide which header {name.written} names")
        paths = self.matches(name, includer)
        if len(paths) == 1 and not self._is_heavy_library(name, paths[0]):
            return self.read(paths[0])
        if (not paths or name.path.startswith(_HEAVY)) and (library := library_of(name.path)):
            return library
        if paths:
            return Missing(f"{name.written} matches {len(paths)} files in the project (-I names its folder)")
        return Missing(f"{name.written} {self._why_unfound(name, includer)}")

    def _why_unfound(self, name: HeaderName, includer: str) -> str:
        paths = (os.path.join(folder, name.path) for folder in (os.path.dirname(includer), *self._folders))
        if any(os.path.exists(path) and not os.path.isfile(path) for path in paths):
            return "is not a regular file"
        if self._namesakes(name.path) is None:
            return "was not found in a project too large to search (-I names its folder)"
        return "was not found (-I names its folder)"

    def _namesakes(self, path: str) -> list[str] | None:
        """The project's files with this one's name; or None if it is too large to tell."""
        name, period = os.path.basename(path), int(time.monotonic() / _SECONDS_A_LISTING_HOLDS)
        if (names := _names_in_small(self._root, period)) is not None and name not in names:
            return []
        return None if (listing := _listing(self._root, period)) is None else listing.get(name, [])

    def _is_heavy_library(self, name: HeaderName, path: str) -> bool:
        """CCCL's hundreds of headers define only its own names, so they are read just for one of its own files."""
        return name.path.startswith(_HEAVY) and not self._viewed.startswith(path.removesuffix(name.path))

    def read(self, path: str) -> Header | Missing:
        if path not in self._read:
            try:
                status = os.stat(path)
                if status.st_size > LARGEST_HEADER:
                    raise InputError(f"it is larger than the limit of {LARGEST_HEADER >> 20} MB")
                self._read[path] = _header(path, self._encoding, status.st_mtime_ns, status.st_size)
            except (OSError, InputError) as error:
                self._read[path] = Missing(f"{shown_path(path)} cannot be read: {error}")
        return self._read[path]

    def has(self, name: HeaderName, includer: str) -> bool | None:
        if not name.path or name.is_in_doubt:
            return None
        if self._as_a_compiler(name, includer):
            return True
        # A header with angles may lie among the compiler's own.
        is_searched = not name.is_angled or bool(self.compilers_folders)
        is_absent = self._is_exact and is_searched and not library_of(name.path)
        is_absent = is_absent and not _first_in(self.compilers_folders, name.path)
        return False if is_absent and not self.matches(name, includer) else None

    def report(self, includer: str, line: int, why: str) -> None:
        if self._report and why not in self._reported and len(self._reported) < _MOST_REPORTS:
            self._reported.add(why)
            place = f"{shown_path(includer)}:{line}" if line else shown_path(includer)
            self._report(f"{place}: {why}, so the macros after it are in doubt")

    def _search(self, name: HeaderName, includer: str) -> list[str]:
        paths = self._as_a_compiler(name, includer) or self._in_project(name, includer)
        if not paths and not library_of(name.path):
            paths = _first_in(_SYSTEM_FOLDERS, name.path) if not name.is_next else []
        if not paths and name.is_partial and (rest := name.path.partition("/")[2]):
            return self._search(name._replace(path=rest), includer)
        return paths

    def _as_a_compiler(self, name: HeaderName, includer: str) -> list[str]:
        folders = self._folders
        if name.is_next:
            holder = next((at for at, folder in enumerate(folders) if includer.startswith(folder + "/")), -1)
            return [path for path in _first_in(folders[holder + 1 :], name.path) if path != includer]
        return _first_in(folders if name.is_angled else (os.path.dirname(includer), *folders), name.path)

    def _in_project(self, name: HeaderName, includer: str) -> list[str]:
        path = os.path.normpath(name.path)
        has_folder = "/" in path
        # A project's `math.h` is not the one that `<math.h>` means.
        if name.is_next or path.startswith(("/", "..")) or (name.is_angled and not has_folder and library_of(path)):
            return []
        paths = []
        if has_folder:  # A library's headers name each other from a folder above them all.
            above = [folder for folder in folders_up_from(os.path.dirname(includer)) if folder != "/"]
            paths = _first_in((*above, *self.implied), path)
        if not paths and self.lists_project:
            paths = [each for each in self._namesakes(path) or () if each.endswith("/" + path)]
            paths = list({os.path.realpath(each): each for each in paths if each != includer}.values())
        if not paths and has_folder and not library_of(path):  # Nothing may mark where the project starts.
            paths = _first_in((f"{folder}/include" for folder in above), path)
        if len(paths) == 1:
            self.implied[paths[0].removesuffix("/" + path) or "/"] = None
        return paths


def _first_in(folders: Iterable[str], name: str) -> list[str]:
    """Only a regular file counts: a pipe or a device might never end."""
    for folder in folders:
        if os.path.isfile(path := os.path.join(folder, name)):
            # Above a link to a folder, `..` is not what the text says.
            plain = os.path.normpath(path)
            return [plain if ".." not in name or os.path.realpath(plain) == os.path.realpath(path) else path]
    return []


@lru_cache(maxsize=4096)
def _header(path: str, encoding: str, _time: int, _size: int) -> Header:
    return Header(path, text_in(path, encoding))


@lru_cache(maxsize=2)
def _names_in_small(root: str, _period: int) -> set[str] | None:
    """Ignored files too: loading git's rules takes 45 ms, which a header that is nowhere need not cost."""
    names: list[str] = []
    for _, folders, files in os.walk(root):
        folders[:] = [folder for folder in folders if folder != ".git"]
        names += folders + files
        if len(names) > _SMALL_PROJECT:
            return None
    return set(names)


@lru_cache(maxsize=2)
def _listing(root: str, _period: int) -> dict[str, list[str]] | None:
    """The project's files by name. Of a project too large to list, no match is known to be the only one."""
    from hlview.source.folders import files_under

    paths = list(islice(files_under(root), MOST_PROJECT_FILES + 1))
    if len(paths) > MOST_PROJECT_FILES:
        return None
    by_name = defaultdict(list)
    for path in paths:
        by_name[path.rpartition("/")[2]].append(path)
    return by_name
