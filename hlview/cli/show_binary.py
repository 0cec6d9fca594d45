"""Files that are already compiled: their kernels in the pager or as a table, or with -k their instructions."""

import os
from collections.abc import Callable
from itertools import groupby

from hlview.base import terminal
from hlview.base.settings import Settings
from hlview.cli import print_assembly, print_resources
from hlview.cli.destination import Write, deliver
from hlview.errors import InputError
from hlview.render.look import Look
from hlview.source.places import Place
from hlview.source.reader import Input, TextInput
from hlview.syntax.languages.registry import language_if_named

_GUTTER = 8


def show_binaries(
    places: list[Place], compiled: set[str], settings: Settings, print_text: Callable[[list[Place], Look, Write], int]
) -> int:
    """`print_text` is for those of `places` whose paths are not among the `compiled`."""
    paths = [place.path for place in places]
    if settings.kernels:
        return print_assembly.run("", paths, settings)
    if compiled.issuperset(paths) and (settings.outline or settings.pager or not os.isatty(terminal.STDOUT)):
        return print_resources.run("", paths, settings)

    def print_to(look: Look, write: Write) -> int:
        print_tables = print_resources.question(settings).print_to
        statuses = [
            print_tables([place.path for place in run], settings, len(places) > 1, look, write)
            if are_compiled
            else print_text(list(run), look, write)
            for are_compiled, run in groupby(places, lambda place: place.path in compiled)
        ]
        return max(statuses)

    return deliver(settings, print_to, lambda: _page(places, compiled, settings))


def _page(places: list[Place], compiled: set[str], settings: Settings) -> int:
    """Among several files, the pager reads each binary when it is opened."""
    from hlview.tui.launch import run_pager

    if len(places) == 1:
        return run_pager(places, [_table_of(places[0].path, settings)], settings)
    inputs = [
        TextInput("", path)
        if path in compiled
        else Input(path, settings.encoding, settings.file_name, language_if_named(settings.language))
        for path in (place.path for place in places)
    ]
    return run_pager(places, inputs, settings)


def _table_of(path: str, settings: Settings) -> Input:
    from hlview.cli.watching import Watched
    from hlview.toolchain.opening import builds_of
    from hlview.tui.assembly.table import kernel_table

    try:
        with Watched(settings) as watch:
            builds = builds_of(path, [], settings, watch)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return kernel_table(path, builds, settings.block, terminal.size()[0] - _GUTTER)
