"""Shows inputs one after another on a stream: everything but the pager."""

from __future__ import annotations

import gc
import os
from collections.abc import Callable, Iterable, Iterator

from hlview import terminal
from hlview.config import settings_for
from hlview.errors import InputError
from hlview.output import complain
from hlview.pipeline import Highlighter
from hlview.render.formats import Format, JsonFormat, ListingFormat
from hlview.render.listing import Markup
from hlview.render.look import Look
from hlview.render.themes import automatic_theme_name, load_theme
from hlview.settings import Settings
from hlview.source.reader import Input
from hlview.structure.excerpts import Selection
from hlview.syntax.spans import Spans

Write = Callable[[str], None]


def look_for(settings: Settings, background: Callable[[], str | None]) -> Look:
    """`background` is called only if the theme depends on it."""
    is_document = settings.format in ("html", "svg")
    depth = terminal.TRUE_COLOUR if is_document else terminal.colour_depth()
    has_colour = settings.color != "never" if is_document else terminal.wants_colour(settings.color)
    if settings.theme != "auto":
        look = Look(load_theme(settings.theme), depth)  # Even without colour, so that a mistake is always reported.
        return look if has_colour else Look(None, depth)
    if not has_colour or settings.format == "json":
        return Look(None, depth)
    return Look(load_theme("dark" if is_document else automatic_theme_name(background(), depth)), depth)


def spans_of(source: Input, settings: Settings, whole_statements: bool = False) -> Iterator[Spans]:
    """An outline wants `whole_statements`, however slowly they come."""
    chunks = source.chunks()
    return Highlighter(source.name, settings_for(source.name, settings)).spans(
        filter(None, chunks) if whole_statements else chunks
    )


def for_each(inputs: Iterable[Input], show: Callable[[Input], None], mentions_bad_bytes: bool = True) -> int:
    """Reports an input that cannot be shown, and goes on. Returns the exit status."""
    status = 0
    for number, source in enumerate(inputs):
        if number:
            gc.collect(0)  # A scanner refers to itself, and a folder has thousands of files.
        try:
            show(source)
        except InputError as error:
            complain(f"{source.title}: {error}")
            status = error.status
        if source.had_bad_bytes and mentions_bad_bytes:
            complain(f"{source.title}: {source.bad_bytes_notice()}")
    return status


def print_inputs(inputs: list[Input], settings: Settings, look: Look, write: Write, several: bool) -> int:
    output = _format(settings, look, several)
    selection = Selection(settings)

    def show(source: Input) -> None:
        _refuse_own_output(source)
        changes = {}
        if settings.shows("changes"):
            from hlview.source.changes import changed_lines

            changes = changed_lines(source)
        excerpts = selection.excerpts(spans_of(source, settings, selection.needs_outline))
        for piece in output.file(source.title, excerpts, changes):
            write(piece)

    write(output.start(", ".join(source.title for source in inputs[:3])))
    status = for_each(inputs, show)
    write(output.finish())
    if settings.kernel and not selection.found_kernel and (selection.function_names or not status):
        from hlview.structure.symbols import no_such_function

        raise InputError(no_such_function(settings.kernel, selection.function_names))
    return status


def _format(settings: Settings, look: Look, several: bool) -> Format:
    if settings.format == "json":
        return JsonFormat(several)
    on_terminal = os.isatty(terminal.STDOUT)
    is_listing = on_terminal or settings.format != "ansi" or bool(settings.only or settings.kernel)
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


def _refuse_own_output(source: Input) -> None:
    if (
        source.is_regular_file
        and os.path.getsize(source.path)
        and os.path.samestat(os.stat(source.path), os.fstat(terminal.STDOUT))
    ):
        raise InputError("is also the output")
