"""On a terminal: prints what fits, and opens the pager for what does not."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator

from hlview.base import terminal
from hlview.base.background import background
from hlview.base.output import write
from hlview.base.settings import NO_END, Settings, in_ranges
from hlview.errors import InputError
from hlview.project.reading import spans_of
from hlview.render import layout
from hlview.render.choice import look_for
from hlview.render.gutter import PRINTED_DIGITS
from hlview.source.places import Place
from hlview.source.rewindable import Rewindable
from hlview.syntax.languages.registry import language_if_named

_MORE_THAN_ANY_SCREEN = 1 << 20


class _TooLong(Exception):
    pass


class _Screen:
    """Counts the rows that printing would take."""

    def __init__(self, settings: Settings, files: int) -> None:
        columns, rows = terminal.size()
        gutter_width = (PRINTED_DIGITS + 2) * (settings.shows("numbers") or settings.side_by_side)
        self._columns = max(2, columns // (1 + settings.side_by_side) - gutter_width)
        self.rows_left = rows - 1 - (2 * files - 1) * (files > 1 or settings.shows("header"))

    def take(self, lines: Iterable[str]) -> None:
        for line in lines:
            width = layout.width_of(line[: self._columns * 400].expandtabs(layout.TAB_WIDTH))
            self.rows_left -= max(1, -(-width // self._columns))
            if self.rows_left < 0:
                raise _TooLong


class _Measured(Rewindable):
    """While it has a `screen`, reading it raises _TooLong once the text overflows that."""

    def __init__(self, path: str, settings: Settings) -> None:
        super().__init__(path, settings, language_if_named(settings.language))
        self.screen: _Screen | None = None
        self._ranges = settings.ranges

    def chunks(self) -> Iterator[str]:
        return self._measured(super().chunks()) if self.screen else super().chunks()

    def _measured(self, chunks: Iterator[str]) -> Iterator[str]:
        """Holds text back until it is known to fit, or the input stalls. Like `less -F`, it shows a slow start."""
        assert self.screen is not None
        held, number = [], 1
        end = max((last for _, last in self._ranges), default=NO_END)
        for chunk in chunks:
            held.append(chunk)
            if not chunk:
                yield from held
                held = []
                continue
            lines = chunk.removesuffix("\n").split("\n", -1 if self._ranges else self.screen.rows_left + 1)
            self.screen.take(
                line for at, line in enumerate(lines, number) if not self._ranges or in_ranges(at, self._ranges)
            )
            number += len(lines)
            if number > end:
                break
        yield from held


def fits_the_screen(text: str, settings: Settings) -> bool:
    screen = _Screen(settings, 1)
    try:
        screen.take(text.removesuffix("\n").split("\n", screen.rows_left + 1))
    except _TooLong:
        return False
    return True


def print_or_page(places: list[Place], settings: Settings) -> int:
    inputs = [_Measured(place.path, settings) for place in places]
    has_place = any(place.line or place.pattern or os.path.isdir(place.path) for place in places)
    if not (settings.interactive or settings.paging == "always" or has_place or _is_huge(inputs[0], settings)):
        try:
            return _print_if_it_fits(inputs, settings)
        except _TooLong:
            for source in inputs:
                source.screen = None
    from hlview.tui.launch import run_pager

    return run_pager(places, list(inputs), settings)


def _is_huge(source: _Measured, settings: Settings) -> bool:
    is_whole = source.is_regular_file and not (settings.ranges or settings.kernels)
    return is_whole and os.path.getsize(source.path) > _MORE_THAN_ANY_SCREEN


def _print_if_it_fits(inputs: list[_Measured], settings: Settings) -> int:
    screen = _Screen(settings, len(inputs))
    for source in inputs:
        if settings.kernels:
            _measure_function(source, settings, screen)
        elif source.is_regular_file:
            _measure(source, screen)
        else:
            # Asking for the background takes keys that the pager might need, so first see if the start overflows.
            if source is inputs[0]:
                _measure(source, _Screen(settings, len(inputs)))
            source.screen = screen
    from hlview.cli.print_files import print_inputs

    look = look_for(settings, background)
    return print_inputs(list(inputs), settings, look, write, len(inputs) > 1)


def _measure(source: _Measured, screen: _Screen) -> None:
    """Reads a file to its end, or a pipe until it first stalls with some text given."""
    source.screen = screen
    try:
        next(filter(None, source.chunks()), None)
    except InputError:
        return  # Printing will report it.
    finally:
        source.screen = None


def _measure_function(source: _Measured, settings: Settings, screen: _Screen) -> None:
    from hlview.structure.excerpts import LinePicker

    try:
        for excerpt in LinePicker(settings).excerpts(spans_of(source, settings, whole_statements=True)):
            screen.take(excerpt.spans.text().removesuffix("\n").split("\n"))
    except InputError:
        return
