"""Remembers the results of slow, pure start-up work from one run to the next.

Compiling patterns, parsing TOML and importing Rich cost more than showing a small file does. Each value's checksum
also covers the files that it was made from, so damage, an edit or an upgrade only costs a rebuild.
"""

import marshal
import os
import sys
import time
from _imp import source_hash  # The hash of `importlib.util`. Loading that or zlib would take longer than all hashing.
from stat import S_ISDIR

from hlview.base.user_folders import cache_folder

TYPE_CHECKING = False  # Importing typing would add a sixth to start-up.
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, TypeVar

    T = TypeVar("T")

PACKAGE = os.path.dirname(os.path.dirname(__file__))
_PREFIX = "start-up-"
_MOST_ENTRIES = 1500
_MOST_FILES = 8
_WORD = 8
_HEADER, _ENTRY = 2 * _WORD, 4 * _WORD
_LARGEST_INDEX = 1 << 24


class Shelf:
    """The file is a header, an index and the values. Only the index and the values that are asked for are read.

    An entry of the index is four words: the key's digest, and the value's checksum, offset and size. Searching those
    bytes is quicker than unpacking them into a dictionary.
    """

    def __init__(self, name: str) -> None:
        self._name = name
        # Each install has files of its own.
        self._path = os.path.join(cache_folder(), _PREFIX + _digest(PACKAGE + sys.version + name).hex())
        # Now, so that an upgrade during this run is not credited with our results.
        self._stamp = hash(change_time(__file__) + _libraries_stamp())
        self._index = b""
        self._unsaved: dict[bytes, tuple[bytes, bytes]] = {}  # Each value and its checksum.
        try:
            self._file = os.open(self._path, os.O_RDONLY | os.O_NONBLOCK)
            if os.fstat(self._file).st_uid != os.geteuid():  # It holds code, so another user's must not be run.
                return
            header = os.read(self._file, _HEADER)
            index = os.read(self._file, min(int.from_bytes(header[_WORD:]), _LARGEST_INDEX))
        except (OSError, AttributeError):  # Windows, where only the Pygments plug-in runs, lacks these calls.
            return
        if header[:_WORD] == source_hash(self._stamp, index):
            self._index = index

    def recall(self, key: str, stamp: int) -> "Any":
        """What was kept under this key with this stamp, or None. A run asks hundreds of times."""
        digest = _digest(key)
        data, checksum = self._unsaved.get(digest) or self._read(digest)
        return marshal.loads(data) if checksum == source_hash(hash(stamp), data) else None

    def _read(self, digest: bytes) -> tuple[bytes, bytes]:
        if (at := self._index.find(digest)) < 0:
            return b"", b""
        entry = self._index[at : at + _ENTRY]
        offset, size = int.from_bytes(entry[2 * _WORD : 3 * _WORD]), int.from_bytes(entry[3 * _WORD :])
        try:
            return os.pread(self._file, size, offset), entry[_WORD : 2 * _WORD]
        except OSError:
            return b"", b""

    def keep(self, key: str, stamp: int, value: "Any") -> None:
        try:
            data = marshal.dumps(value)
        except ValueError:  # Such as a date in a TOML file, which is a mistake that the caller will report.
            return
        if not self._unsaved:
            import atexit

            atexit.register(self.save)
        self._unsaved[_digest(key)] = data, source_hash(hash(stamp), data)

    def _contents(self) -> bytes:
        now = Shelf(self._name)  # A worker, or another run, may have saved since this one started.
        digests = [now._index[at : at + _WORD] for at in range(0, len(now._index), _ENTRY)]
        values = {digest: now._read(digest) for digest in digests if len(digests) < _MOST_ENTRIES} | self._unsaved
        entries, offset = [], _HEADER + _ENTRY * len(values)
        for digest, (data, checksum) in values.items():
            entries.append(digest + checksum.ljust(_WORD) + offset.to_bytes(_WORD) + len(data).to_bytes(_WORD))
            offset += len(data)
        index = b"".join(entries)
        header = source_hash(self._stamp, index) + len(index).to_bytes(_WORD)
        return b"".join((header, index, *(data for data, _ in values.values())))

    def save(self) -> None:
        if not self._unsaved:
            return
        from contextlib import suppress

        draft = f"{self._path}.{os.getpid()}"
        try:
            os.makedirs(cache_folder(), mode=0o700, exist_ok=True)
            with open(draft, "wb") as file:
                file.write(self._contents())
            os.replace(draft, self._path)
            _remove_leftovers()
        except OSError:
            with suppress(OSError):
                os.remove(draft)


_shelves: dict[str, Shelf] = {}
_package_stamp: list[int] = []


def remember(key: object, compute: "Callable[[], T]", made_from: "Iterable[str] | None" = None) -> "T":
    """The result of `compute`, which must be plain data and hold nothing that the user typed or viewed.

    It must depend only on `key`, on the installed libraries, and on the files and folders that it is `made_from`.
    By default those are the whole package, which takes 2 ms to check.
    """
    stamp = code_stamp() if made_from is None else stamp_of(made_from)
    name = key if isinstance(key, str) else repr(key)
    value: Any = SHELF.recall(name, stamp)
    if value is None:
        value = compute()
        SHELF.keep(name, stamp, value)
    result: T = value
    return result


def save() -> None:
    """For a process that will not leave in the usual way."""
    for each in _shelves.values():
        each.save()


def shelf(name: str) -> Shelf:
    """Each is a file apart, so that what few runs need does not lengthen the index of all."""
    return _shelves.get(name) or _shelves.setdefault(name, Shelf(name))


def _digest(text: str) -> bytes:
    return source_hash(0, text.encode("utf-8", "surrogatepass"))


def change_time(path: str) -> int:
    """Unlike the time of writing, no installer can set this one back. A missing file gives 0."""
    try:
        return os.stat(path).st_ctime_ns
    except OSError:
        return 0


def stamp_of(paths: "Iterable[str]") -> int:
    """Changes with any of these files, or any file in these folders."""
    return sum(map(_stamp, paths))


def _stamp(path: str) -> int:
    try:
        status = os.stat(path)
    except OSError:
        return 0
    return _folder_stamp(path) if S_ISDIR(status.st_mode) else status.st_ctime_ns


def _folder_stamp(folder: str) -> int:
    entries = [entry for entry in os.scandir(folder) if entry.name != "__pycache__"]
    return sum([_folder_stamp(entry.path) if entry.is_dir() else change_time(entry.path) for entry in entries])


def _libraries_stamp() -> int:
    """Changes when a library is installed, upgraded or removed."""
    return sum(map(change_time, {path for path in sys.path if path.endswith("-packages")}))


def code_stamp() -> int:
    """Changes with any file of the package, with Python, and with the installed libraries."""
    if not _package_stamp:
        _package_stamp.append(int.from_bytes(_digest(f"{_folder_stamp(PACKAGE)} {_libraries_stamp()} {sys.version}")))
    return _package_stamp[0]


def _remove_leftovers() -> None:
    """Keeps the files of the latest few installs. Anything else under the prefix is a draft or of another format."""
    files = [entry for entry in os.scandir(cache_folder()) if entry.name.startswith(_PREFIX)]
    files.sort(key=lambda entry: entry.stat().st_mtime, reverse=True)
    kept = [entry for entry in files if entry.name.removeprefix(_PREFIX).isalnum()][:_MOST_FILES]
    for entry in files:
        is_being_written = entry.name.count(".") == 1 and time.time() - entry.stat().st_mtime < 60
        if entry not in kept and not is_being_written:
            os.remove(entry.path)


SHELF = shelf("")  # For what most runs need.
