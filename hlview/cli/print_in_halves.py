"""Prints a large file of the C family, or of PTX, with two processes.

A child prints the first lines. Meanwhile this process skims those, and holds its own back until the child is done.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

from hlview.base import cache, terminal
from hlview.base.forks import Fork, usable_cores
from hlview.base.output import OutputError, write
from hlview.base.settings import NO_END, LineRange, Settings
from hlview.config.files import settings_for
from hlview.errors import InputError
from hlview.project.reading import has_flags, highlighter_for
from hlview.source.reader import Input
from hlview.structure.excerpts import Excerpt, LinePicker
from hlview.syntax.languages.language import ScannedLanguage

Render = Callable[[Iterable[Excerpt]], Iterator[str]]

_CHUNKS_AHEAD = 64  # Some 4 MB.
_CHILDS_SHARE = 0.55  # Skimming is not free.
_MOST_HELD = 1 << 23
_DONE, _FAILED = b"+", b"-"


def print_in_halves(source: Input, settings: Settings, render: Render) -> bool:
    """For a regular file. Returns False, having printed nothing, where two processes would not do."""
    settings = settings_for(source.name, settings)
    if not _shows_each_line_alone(settings) or usable_cores() < 2:
        return False
    chunks = source.chunks()
    try:
        ahead = list(islice(chunks, _CHUNKS_AHEAD))
    except InputError:
        return False
    language = highlighter_for(source.name, settings).language_for(ahead)
    if not isinstance(language, ScannedLanguage) or any(type(chunk) is not str for chunk in ahead):
        return False
    settings = settings.but(language=language.name)

    def pieces(chunks: Iterable[str], lines: LineRange) -> Iterator[str]:
        blocks = highlighter_for(source.name, settings).spans(chunks)
        return render(LinePicker(settings.but(ranges=(lines,))).excerpts(blocks))

    middle = round(len(ahead) * _CHILDS_SHARE)
    line_count = sum(chunk.count("\n") for chunk in ahead[:middle])
    try:
        child = _Child(lambda: pieces(ahead, (1, line_count)))
    except OSError:
        return False
    try:
        rest = language.scanner(settings.words).skimmed("".join(ahead[:middle]))
        _write_after(child, pieces(chain([rest], ahead[middle:], chunks), (line_count + 1, NO_END)))
    finally:
        child.end()
    return True


def _shows_each_line_alone(settings: Settings) -> bool:
    picks_lines = settings.ranges or settings.kernels or settings.only or settings.hide_inactive
    return settings.format in ("ansi", "json") and not (picks_lines or has_flags(settings) or settings.shows("header"))


class _Child:
    """Writes the pieces, and then says through a pipe how that went."""

    def __init__(self, pieces: Callable[[], Iterator[str]]) -> None:
        self._outcome, outcome = os.pipe()

        def work() -> None:
            try:
                for piece in pieces():
                    write(piece)
                cache.save()  # The patterns that only this half needed.
                os.write(outcome, _DONE)
            except OutputError as error:
                os.write(outcome, _FAILED + str(error).encode())

        self._fork = Fork(work)
        os.close(outcome)

    def is_done(self) -> bool:
        return terminal.is_readable(self._outcome, 0)

    def wait(self) -> None:
        outcome = os.read(self._outcome, 1 << 12)
        if outcome.startswith(_FAILED):
            raise OutputError(*filter(None, [outcome[1:].decode()]))
        if outcome != _DONE:
            raise InputError("the process that printed its first half was stopped")

    def end(self) -> None:
        os.close(self._outcome)
        self._fork.end()


def _write_after(child: _Child, pieces: Iterator[str]) -> None:
    held, size = [], 0
    try:
        for piece in pieces:
            held.append(piece)
            size += len(piece)
            if size > _MOST_HELD or child.is_done():
                break
    except InputError:  # What came before the fault is still shown.
        child.wait()
        write("".join(held))
        raise
    child.wait()
    for piece in chain(held, pieces):
        write(piece)
