"""The source files in folders."""

import os
from collections.abc import Callable, Iterator

from hlview.base.settings import Settings
from hlview.config.files import settings_for
from hlview.errors import InputError, UsageError
from hlview.source.folders import files_under
from hlview.source.reader import Input
from hlview.syntax.languages.detection import language_by_name, may_hold_kernels

# Is told a path, and why it is left out.
Skip = Callable[[str, str], None]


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
            by_ending[ending] = may_be_source(path, own)
        return by_ending[ending]

    return files_under(folder, lambda path, error: skip(path, error.strerror or str(error)), is_wanted, hidden_folders)


def may_be_source(path: str, settings: Settings) -> bool:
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


def is_script(path: str) -> bool:
    language = language_by_name(path, {})
    return language is not None and language.holds_kernels
