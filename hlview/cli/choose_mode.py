"""Decides how a call is answered: an outline, printing, our pager or another."""

from __future__ import annotations

import os

from hlview.base import terminal
from hlview.base.background import background
from hlview.base.output import write
from hlview.base.settings import Settings
from hlview.cli.print_files import Write, print_inputs
from hlview.errors import UsageError
from hlview.render.choice import look_for
from hlview.render.look import Look
from hlview.source.compiled import is_compiled
from hlview.source.places import Place, places_named
from hlview.source.reader import Input

_NO_OTHER_PAGER = ("never", "builtin", "hlview", "")


def view(arguments: list[str], settings: Settings) -> int:
    """Returns the exit status."""
    if not arguments and os.isatty(terminal.STDIN):
        raise UsageError("name a file or a folder, or pipe text in; --help shows examples")
    places = places_named(arguments)
    several = len(places) > 1 or os.path.isdir(places[0].path)
    if settings.lessopen:
        from hlview.cli.print_for_less import print_for_less

        return print_for_less(input_for(places[0].path, settings), settings)
    if not several and is_compiled(places[0].path):
        from importlib import import_module
        from importlib.util import find_spec

        if find_spec("hlview.cli.show_binary"):
            return int(import_module("hlview.cli.show_binary").run("", arguments, settings))
    if settings.pager in _NO_OTHER_PAGER:
        settings = settings.but(pager=None, paging="never" if settings.pager == "never" else settings.paging)
    on_terminal = os.isatty(terminal.STDOUT)
    if settings.interactive and not on_terminal:
        raise UsageError("--interactive needs a terminal")
    is_listing = settings.format == "ansi" and not settings.outline and (settings.interactive or not settings.only)
    may_page = settings.interactive or (settings.paging != "never" and on_terminal and not terminal.is_dumb())
    if settings.pager and not settings.interactive and (may_page or settings.paging == "always"):
        from hlview.cli.other_pager import other_pager

        look = look_for(settings, background)
        with other_pager(settings.pager, places[0], quits_if_short=settings.paging == "auto") as write_to_pager:
            return _print(places, settings, look, write_to_pager, several)
    if is_listing and may_page:
        from hlview.cli.print_or_page import print_or_page

        return print_or_page(places, settings)
    return _print(places, settings, look_for(settings, background), write, several)


def input_for(path: str, settings: Settings) -> Input:
    return Input(path, settings.encoding, settings.file_name)


def _print(places: list[Place], settings: Settings, look: Look, write: Write, several: bool) -> int:
    inputs = [input_for(place.path, settings) for place in places]
    if settings.outline or settings.only or settings.kernels:
        from hlview.cli.print_outlines import print_outlines
        from hlview.project.sources import inputs_within

        inputs = inputs_within(inputs, settings)
        if settings.outline:
            return print_outlines(inputs, settings, look, write, several)
    return print_inputs(inputs, settings, look, write, several)
