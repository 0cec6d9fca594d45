"""Shows inputs one after another on a stream: everything but the pager."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator

from hlview.base import terminal
from hlview.base.output import complain
from hlview.base.output import write as write_to_stdout
from hlview.base.settings import Settings
from hlview.cli.destination import Write
from hlview.errors import InputError
from hlview.project.reading import spans_of
from hlview.render.formats import Format, JsonFormat, ListingFormat
from hlview.render.look import Look
from hlview.render.markup import Markup
from hlview.source.each_input import for_each
from hlview.source.reader import Input
from hlview.structure.excerpts import Excerpt, LinePicker

_WORTH_WORKERS = 1 << 18


def print_inputs(inputs: list[Input], settings: Settings, look: Look, write: Write, several: bool) -> int:
    output = format_for(settings, look, several)
    picker = LinePicker(settings)

    def show(source: Input) -> None:
        _refuse_own_output(source)
        changes = {}
        if settings.shows("changes"):
            from hlview.source.changes import changed_lines

            changes = changed_lines(source)

        def render(excerpts: Iterable[Excerpt]) -> Iterator[str]:
            return output.file(source.title, excerpts, changes)

        if not several and write is write_to_stdout and _printed_on_several_cores(source, settings, render):
            return
        macros = None
        if picker.needs_outline:
            from hlview.project.stamping import included_macros

            macros = included_macros(source.path, settings)
        excerpts = picker.excerpts(
            spans_of(source, settings, picker.needs_outline, report=complain), source.name, macros
        )
        for piece in render(excerpts):
            write(piece)

    write(output.start(", ".join(source.title for source in inputs[:3])))
    status = for_each(inputs, show)
    write(output.finish())
    if picker.unfound and (picker.function_names or not status):
        from hlview.structure.symbols import no_such_function

        raise InputError(no_such_function(picker.unfound[0], picker.function_names))
    return status


def format_for(settings: Settings, look: Look, several: bool) -> Format:
    if settings.format == "json":
        return JsonFormat(several)
    on_terminal = os.isatty(terminal.STDOUT)
    is_listing = on_terminal or settings.format != "ansi" or bool(settings.only or settings.kernels)
    has_headers = (
        settings.shows("header")
        or (several and settings.style is None and is_listing)
        or (several and bool(settings.only))
    )
    if settings.format != "ansi":
        from hlview.render.export import HtmlFormat, SvgFormat

        return (HtmlFormat if settings.format == "html" else SvgFormat)(look, settings, has_headers)
    columns = settings.terminal_width or (terminal.size()[0] if on_terminal else None)
    if not on_terminal and settings.wrap == "auto":
        settings = settings.but(wrap="character" if settings.terminal_width and settings.style else "never")
    if not columns and (settings.wrap == "character" or any(last for _, last in settings.highlighted)):
        stated = os.environ.get("FZF_PREVIEW_COLUMNS") or os.environ.get("COLUMNS", "")
        columns = int(stated) if stated.isdecimal() and len(stated) < 5 else 80
    return ListingFormat(Markup(look), settings, columns, has_headers, on_terminal)


def _printed_on_several_cores(
    source: Input, settings: Settings, render: Callable[[Iterable[Excerpt]], Iterator[str]]
) -> bool:
    if source.is_regular_file and os.path.getsize(source.path) < _WORTH_WORKERS:
        return False
    from hlview.cli.print_in_pieces import print_in_pieces

    return print_in_pieces(source, settings, render)


def _refuse_own_output(source: Input) -> None:
    if (
        source.is_regular_file
        and os.path.getsize(source.path)
        and os.path.samestat(os.stat(source.path), os.fstat(terminal.STDOUT))
    ):
        raise InputError("is also the output")
