"""Outlines of files and of whole folders."""

import gc
import os
from collections.abc import Generator
from itertools import groupby

from hlview.base import terminal
from hlview.base.output import complain
from hlview.base.settings import Settings
from hlview.base.stand_ins import one_line
from hlview.cli.destination import Write
from hlview.cli.progress import Progress
from hlview.errors import HlviewError, InputError
from hlview.project.outlines import outline_of_file
from hlview.render.look import Look
from hlview.render.markup import Markup
from hlview.render.outline_table import outline_table
from hlview.source.reader import Input
from hlview.structure.symbols import Symbol

_FEW_FILES = 4

# An input's outlines, of which a diff has one for each file; notices; and what kept it from being read.
_Outcome = tuple[list[str], list[str], HlviewError | None]


def print_outlines(inputs: list[Input], settings: Settings, look: Look, write: Write, several: bool) -> int:
    markup, is_json = Markup(look), settings.format == "json"
    columns = settings.terminal_width or (terminal.size()[0] if os.isatty(terminal.STDOUT) else None)

    def text_of(symbols: list[Symbol], title: str) -> str:
        if is_json:
            return _json_lines(symbols, {"file": title} if title else {})
        heading = title and markup.styled("header", one_line(title)) + "\n"
        return heading + "".join(outline_table(symbols, markup, columns))

    def outline(source: Input) -> _Outcome:
        notices: list[str] = []
        if several:
            gc.collect(0)  # Now little is alive; in the middle of a file, a collection would walk all its symbols.
        try:
            symbols = outline_of_file(source, settings, not several, notices.append)
        except HlviewError as error:
            return [], notices, error
        if source.had_bad_bytes:
            notices.append(f"{source.title}: {source.bad_bytes_notice()}")
        files = groupby(symbols, key=lambda symbol: symbol.file)
        return (
            [text_of(list(its), source.title * several if name == source.name else name) for name, its in files],
            notices,
            None,
        )

    progress = Progress(is_wanted=several and not settings.pager)
    outcomes: Generator[_Outcome, None, None] = (outline(source) for source in inputs)
    if len(inputs) > _FEW_FILES and all(source.path != "-" for source in inputs):
        from hlview.project.parallel import in_order

        outcomes = in_order(outline, inputs)
    status, separator = 0, ""
    try:
        for number, source in enumerate(inputs, 1):
            progress.show(f"{number}/{len(inputs)} {source.title[-26:]}")
            texts, notices, error = next(outcomes)
            if notices or error or (texts and os.isatty(terminal.STDOUT)):
                progress.clear()
            if error:
                if not isinstance(error, InputError):
                    raise error
                notices.append(f"{source.title}: {error}")
                status = error.status
            for text in texts:
                write(separator + text)
                separator = "" if is_json else "\n"
            for notice in notices:
                complain(notice)
    finally:
        outcomes.close()
        progress.clear()
    return status


def _json_lines(symbols: list[Symbol], extra: dict[str, str]) -> str:
    import json

    return "".join([json.dumps(symbol.as_json() | extra) + "\n" for symbol in symbols])
