"""Shows inputs one after another on a stream: everything but the pager."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping

from hlview.base import terminal
from hlview.base.forks import usable_cores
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

_WORTH_WORKERS, _MOST_HELD = 1 << 18, 1 << 21


def print_inputs(inputs: list[Input], settings: Settings, look: Look, write: Write, several: bool) -> int:
    output = format_for(settings, look, several)
    picker = LinePicker(settings)
    may_share_work = (
        write is write_to_stdout and output.is_stateless and not _picks_lines(settings) and usable_cores() > 1
    )

    def render_for(source: Input) -> Callable[[Iterable[Excerpt]], Iterator[str]]:
        _refuse_own_output(source)
        changes = _changes(source, settings)
        return lambda excerpts: output.file(source.title, excerpts, changes)

    def show(source: Input) -> None:
        render = render_for(source)
        if may_share_work and not several and _may_be_long(source):
            from hlview.cli.print_in_pieces import print_in_pieces

            print_in_pieces(source, settings, render)
        else:
            for piece in render(_excerpts(source, settings, picker)):
                write(piece)

    write(output.start(", ".join(source.title for source in inputs[:3])))
    if may_share_work and _are_many_small_files(inputs):
        from hlview.cli.print_many_files import print_many_files

        status = print_many_files(inputs, lambda source: render_for(source)(_excerpts(source, settings, picker)))
    else:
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


def _excerpts(source: Input, settings: Settings, picker: LinePicker) -> Iterator[Excerpt]:
    macros = None
    if picker.needs_outline:
        from hlview.project.stamping import included_macros

        macros = included_macros(source.path, settings)
    return picker.excerpts(spans_of(source, settings, picker.needs_outline, report=complain), source.name, macros)


def _changes(source: Input, settings: Settings) -> Mapping[int, str]:
    if not settings.shows("changes"):
        return {}
    from hlview.source.changes import changed_lines

    return changed_lines(source)


def _picks_lines(settings: Settings) -> bool:
    return bool(settings.ranges or settings.kernels or settings.only or settings.hide_inactive)


def _may_be_long(source: Input) -> bool:
    return not source.is_regular_file or os.path.getsize(source.path) > _WORTH_WORKERS


def _are_many_small_files(inputs: list[Input]) -> bool:
    """A worker holds a file's whole output."""
    if len(inputs) < 3 or not all(source.is_regular_file for source in inputs):
        return False
    sizes = [os.path.getsize(source.path) for source in inputs]
    return sum(sizes) > _WORTH_WORKERS and max(sizes) < _MOST_HELD


def _refuse_own_output(source: Input) -> None:
    if (
        source.is_regular_file
        and os.path.getsize(source.path)
        and os.path.samestat(os.stat(source.path), os.fstat(terminal.STDOUT))
    ):
        raise InputError("is also the output")
