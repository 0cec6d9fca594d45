"""Outlines of files and of whole folders."""

import json
import os

from hlview.base import output, terminal
from hlview.base.settings import Settings
from hlview.base.stand_ins import one_line
from hlview.cli.print_files import Write
from hlview.project.reading import spans_of
from hlview.render.listing import Markup
from hlview.render.look import Look
from hlview.render.outline_table import outline_table
from hlview.source.each_input import for_each
from hlview.source.reader import Input
from hlview.structure.outline import outline_of

_CLEAR_LINE = "\r\x1b[K"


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
