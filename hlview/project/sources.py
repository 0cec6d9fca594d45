"""The source files in folders."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress

from hlview.base.settings import Settings
from hlview.config.files import settings_for
from hlview.errors import HlviewError, InputError
from hlview.project.reading import spans_of
from hlview.source.reader import Input
from hlview.structure.outline import outline_of
from hlview.structure.symbols import Symbol
from hlview.syntax.languages.detection import may_hold_kernels


def inputs_within(inputs: list[Input], settings: Settings) -> list[Input]:
    """Replaces each folder by its source files."""
    return [
        found
        for source in inputs
        for found in (_sources(source.path, settings) if os.path.isdir(source.path) else [source])
    ]


def _sources(folder: str, settings: Settings) -> Iterator[Input]:
    from hlview.source.folders import files_under

    for path in files_under(folder):
        path = os.path.join(".", path) if path == "-" else path
        if _is_worth_an_outline(path, settings):
            yield Input(path, settings.encoding)


def _is_worth_an_outline(path: str, settings: Settings) -> bool:
    try:
        return may_hold_kernels(path, settings_for(path, settings).languages, Input(path, settings.encoding).chunks())
    except InputError:
        return True  # Reading it for its outline will say what is wrong.


def symbols_named(
    name: str, wanted: Callable[[Symbol], bool], paths: list[str], settings: Settings
) -> list[tuple[str, Symbol]]:
    """The wanted symbols in those of the files that hold `name` at all. Looking for it first spares most scans."""
    found: list[tuple[str, Symbol]] = []
    for path in paths:
        source = Input(path, settings.encoding)
        with suppress(HlviewError):
            is_source = source.is_regular_file and _is_worth_an_outline(path, settings)
            if is_source and any(name in chunk for chunk in source.chunks()):
                found += [(path, symbol) for symbol in outline_of(spans_of(source, settings)) if wanted(symbol)]
    return found
