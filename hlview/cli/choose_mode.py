"""Decides how files are shown: as an outline, as a listing, or for less."""

from __future__ import annotations

import os
from functools import partial

from hlview.base import terminal
from hlview.base.settings import Settings
from hlview.cli.destination import Write, deliver
from hlview.errors import UsageError
from hlview.render.look import Look
from hlview.source.compiled import is_compiled
from hlview.source.places import Place, make_a_list, places_named
from hlview.source.reader import Input, TextInput
from hlview.syntax.languages.registry import language_if_named


def view(arguments: list[str], settings: Settings) -> int:
    """Returns the exit status."""
    if not arguments and os.isatty(terminal.STDIN):
        raise UsageError("name a file or a folder, or pipe text in; --help shows examples")
    places = places_named(arguments)
    several = len(places) > 1 or os.path.isdir(places[0].path)
    if settings.lessopen:
        from hlview.cli.print_for_less import print_for_less

        return print_for_less(input_for(places[0].path, settings), settings)
    compiled = {place.path for place in places if is_compiled(place.path)}
    is_whole = settings.format == "ansi" and not (settings.outline or settings.only or settings.kernels)
    if compiled and (is_whole or all(place.path in compiled for place in places)):
        from hlview.cli.show_binary import show_binaries

        return show_binaries(places, compiled, settings, lambda some, *output: _print(some, settings, True, *output))
    is_listing = not settings.outline and (settings.interactive or not settings.only)
    page = partial(_print_or_page, places, settings) if is_listing else None
    return deliver(settings, partial(_print, places, settings, several), page, places[0])


def _print_or_page(places: list[Place], settings: Settings) -> int:
    from hlview.cli.print_or_page import print_or_page

    return print_or_page(places, settings)


def input_for(path: str, settings: Settings) -> Input:
    return Input(path, settings.encoding, settings.file_name, language_if_named(settings.language))


def _print(places: list[Place], settings: Settings, several: bool, look: Look, write: Write) -> int:
    from hlview.cli.print_files import print_inputs

    inputs = [input_for(place.path, settings) for place in places]
    if settings.outline or settings.only or settings.kernels:
        from hlview.cli.print_outlines import print_outlines
        from hlview.project.sources import inputs_within

        inputs = inputs_within(inputs, settings)
        if settings.outline:
            return print_outlines(inputs, settings, look, write, several)
    elif several and make_a_list(places):
        from hlview.project.locations import quoted_lines

        listing = TextInput(quoted_lines(places, settings.encoding), "")
        return print_inputs([listing], settings.but(language="locations"), look, write, several=False)
    return print_inputs(inputs, settings, look, write, several)
