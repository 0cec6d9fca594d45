"""Turns the folders among the inputs of `--outline`, `--only` and `-k` into their source files."""

import os
from collections.abc import Iterator

from hlview.base.settings import Settings
from hlview.errors import InputError
from hlview.project.source_files import is_source, source_files
from hlview.source.reader import Input
from hlview.structure.symbols import split_name

# A tree this small is read in full when a name is not in it, so that near names can be suggested.
_SMALL_TREE = 1 << 20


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


def _defining(names: tuple[str, ...], listed: list[Input], settings: Settings) -> list[Input]:
    from hlview.project.mentions import may_define, spelling
    from hlview.project.sifting import Sifter

    def look(path: str) -> tuple[int, list[bytes], list[bytes]]:
        data = sifter.read(path)
        held = [word for word in words if word in data]
        return len(data), held, [word for word in held if may_define(data, word)]

    sifter, words = Sifter(settings), [spelling(split_name(name)[1]) for name in names]
    paths = [source.path for source in listed]
    looks = {path: result for found in sifter.sweep(look, paths) for path, result in found.items()}
    if sum(size for size, _, _ in looks.values()) < _SMALL_TREE:
        return listed
    unlikely = {path for path, (_, _, defined) in looks.items() if not defined}
    if set(words).difference(*(defined for _, _, defined in looks.values())):
        from hlview.project.stamping_files import files_that_stamp

        unlikely = {path for path, (_, held, _) in looks.items() if not held} - set(files_that_stamp(sifter, paths))
    # What cannot be read is kept, so that its fault is reported.
    return [each for each in listed if each.path not in unlikely]
