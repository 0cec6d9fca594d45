"""The source files in folders."""

import os
from collections.abc import Callable, Iterator

from hlview.base.settings import Settings
from hlview.config.files import settings_for
from hlview.errors import InputError, UsageError
from hlview.project.contents import content_of
from hlview.project.stamping import files_that_stamp
from hlview.source.folders import files_under
from hlview.source.reader import Input
from hlview.structure.symbols import split_name
from hlview.syntax.languages.detection import may_hold_kernels

# A tree this small is read in full when a name is not in it, so that near names can be suggested.
_SMALL_TREE = 1 << 20

# Is told a path, and why it is left out.
Skip = Callable[[str, str], None]


class _Skipped(Input):
    """Stands for what cannot be read, so that it is reported in its turn like any bad input."""

    def __init__(self, path: str, reason: str) -> None:
        super().__init__(path)
        self._reason = reason

    def chunks(self) -> Iterator[str]:
        raise InputError(self._reason)


class _Found(Input):
    """Was met in a folder, and may be source by its name. It reads as empty if its text shows that it is none."""

    def __init__(self, path: str, settings: Settings) -> None:
        super().__init__(os.path.join(".", path) if path == "-" else path, settings.encoding)
        self._settings = settings

    def chunks(self) -> Iterator[str]:
        return super().chunks() if is_source(self.path, self._settings) else iter(())


def inputs_within(inputs: list[Input], settings: Settings) -> list[Input]:
    """Replaces each folder by its source files; for `--kernel`, by those that may define it."""
    found: list[Input] = []
    for source in inputs:
        if not os.path.isdir(source.path):
            found.append(source)
            continue
        listed: list[Input] = []
        for path in source_files(source.path, settings, lambda *why: listed.append(_Skipped(*why))):  # noqa: B023
            listed.append(_Found(path, settings))
        if settings.kernels and not settings.outline:
            listed = _defining(settings.kernels, listed, settings)
        found += listed
    return found


def source_files(folder: str, settings: Settings, skip: Skip, hidden_folders: bool = True) -> Iterator[str]:
    """The files that may be source by their names. For some, such as Python's, `is_source` has the last word."""
    settings_for(os.path.join(folder, "-"), settings)  # A fault in the settings of the whole folder is fatal.
    patterns_in: dict[str, Settings | None] = {}
    faults: set[str] = set()
    by_ending: dict[str, bool] = {}

    def is_wanted(path: str) -> bool:
        parent, _, name = path.rpartition("/")
        if parent not in patterns_in:
            try:
                patterns_in[parent] = settings_for(path, settings)
            except UsageError as error:
                patterns_in[parent] = None
                if str(error) not in faults:
                    faults.add(str(error))
                    skip(parent, f"left out, for a fault in {error}")
        if (own := patterns_in[parent]) is None:
            return False
        ending = path if own.languages else name[name.find(".") :] if "." in name else name
        if ending not in by_ending:
            by_ending[ending] = _may_be_source(path, own)
        return by_ending[ending]

    return files_under(folder, lambda path, error: skip(path, error.strerror or str(error)), is_wanted, hidden_folders)


def _may_be_source(path: str, settings: Settings) -> bool:
    was_read = []

    def no_text() -> Iterator[str]:
        was_read.append(True)
        yield from ()

    return may_hold_kernels(path, settings.languages, no_text()) or bool(was_read)


def is_source(path: str, settings: Settings) -> bool:
    try:
        return may_hold_kernels(path, settings_for(path, settings).languages, Input(path, settings.encoding).chunks())
    except InputError:
        return True  # Reading it will say what is wrong.


def _defining(names: tuple[str, ...], listed: list[Input], settings: Settings) -> list[Input]:
    from hlview.project.mentions import may_define, spelling

    def content(path: str) -> bytes | None:
        try:
            return content_of(path, settings.encoding)
        except InputError:
            return None  # It is kept, so that its fault is reported.

    words = [spelling(split_name(name)[1]) for name in names]
    likely, holding, size = set(), set(), 0
    unfound = set(words)
    for source in listed:
        data = content(source.path)
        size += len(data or b"")
        if data is None:
            likely.add(source.path)
        elif held := [word for word in words if word in data]:
            holding.add(source.path)
            if defined := [word for word in held if may_define(data, word)]:
                likely.add(source.path)
                unfound.difference_update(defined)
    if size < _SMALL_TREE:
        return listed
    if unfound:
        likely.update(holding, files_that_stamp([each.path for each in listed], lambda path: content(path) or b""))
    return [each for each in listed if each.path in likely]
