"""Outlines of files and of whole folders."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import suppress

from hlview import output, terminal
from hlview.config import settings_for
from hlview.errors import HlviewError, InputError
from hlview.printer import Write, for_each, spans_of
from hlview.render.layout import one_line
from hlview.render.listing import Markup
from hlview.render.look import Look
from hlview.render.outline_table import outline_table
from hlview.settings import Settings
from hlview.source.reader import Input
from hlview.structure.outline import outline_of
from hlview.structure.symbols import Symbol
from hlview.syntax.detection import may_hold_kernels

_CLEAR_LINE = "\r\x1b[K"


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


def print_outlines(inputs: list[Input], settings: Settings, look: Look, write: Write, several: bool) -> int:
    markup = Markup(look)
    columns = settings.terminal_width or (terminal.size()[0] if os.isatty(terminal.STDOUT) else None)
    progress = _Progress(len(inputs), is_shown=several and os.isatty(terminal.STDERR) and not settings.pager)
    separator = ""

    def show(source: Input) -> None:
        nonlocal separator
        progress.step(source.title)
        try:
            symbols = outline_of(spans_of(source, settings, whole_statements=True))
        finally:
            progress.clear()
        if settings.format == "json":
            extra = {"file": source.title} if several else {}
            write("".join(json.dumps(symbol.as_json() | extra) + "\n" for symbol in symbols))
        elif symbols:
            header = separator + markup.styled("header", one_line(source.title)) + "\n" if several else ""
            write(header + "".join(outline_table(symbols, markup, columns)))
            separator = "\n"

    return for_each(inputs, show)


class _Progress:
    """One line on standard error, cleared before anything else is written."""

    def __init__(self, total: int, is_shown: bool) -> None:
        self._total = total
        self._done = 0
        # Piped into less or fzf, the screen is theirs.
        self._is_shown = (
            is_shown
            and not terminal.is_dumb()
            and (os.isatty(terminal.STDOUT) or terminal.is_regular_file(terminal.STDOUT))
        )

    def step(self, name: str) -> None:
        self._done += 1
        if self._is_shown:
            output.write(f"{_CLEAR_LINE}{self._done}/{self._total} {one_line(name)[-30:]}", terminal.STDERR)

    def clear(self) -> None:
        if self._is_shown:
            output.write(_CLEAR_LINE, terminal.STDERR)
