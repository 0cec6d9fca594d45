"""What the modes that search a project have in common."""

import json
import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from hlview.base.output import complain
from hlview.base.settings import Settings
from hlview.base.stand_ins import one_line
from hlview.cli.destination import Write, deliver
from hlview.cli.progress import Progress
from hlview.errors import InputError, UsageError
from hlview.project.codebase import Codebase
from hlview.render.look import Look
from hlview.render.markup import Markup
from hlview.source.places import Place, places_named
from hlview.structure.symbols import split_name

Result = TypeVar("Result")
# Pieces of a line, each with the name of its style.
Row = list[tuple[str, str]]

_QUIET_SECONDS, _SECONDS_HELD = 0.3, 0.5


class Lookup:
    """Writes results as they come, and shows progress between them."""

    def __init__(self, paths: list[str], settings: Settings, origin: str, look: Look, write: Write) -> None:
        self.is_json = settings.format == "json"
        self.progress = Progress(is_wanted=not settings.pager, delay=_QUIET_SECONDS)
        self.codebase = Codebase(settings, paths, origin, progress=self._step, warn=self._warn)
        self.look = look
        self.write = write
        self._markup = Markup(look)
        self._unwritten: list[str] = []
        self._release: Callable[[], None] = lambda: None
        self._due = time.monotonic() + _SECONDS_HELD

    def show(
        self,
        results: Iterable[Result],
        as_row: Callable[[Result], Row],
        as_json: Callable[[Result], dict[str, object]],
        nothing: str,
        order: Callable[[Result], tuple[int | str, ...]] | None = None,
    ) -> int:
        """Returns the exit status. An `order` holds results back; in a large project, only for a moment."""
        held: list[Result] = []

        def release() -> None:
            for result in sorted(held, key=order) if order else held:
                if self.is_json:
                    self._unwritten.append(json.dumps(as_json(result)) + "\n")
                else:
                    self.write_row(as_row(result))
            held.clear()

        count, self._release = 0, release
        with self.working():
            for count, result in enumerate(results, 1):  # noqa: B007
                held.append(result)
                if not order:
                    release()
            release()
        if not count:
            raise InputError(nothing)
        return int(self.codebase.has_skipped)

    def write_row(self, row: Row) -> None:
        pieces = [self._markup.styled(style, one_line(text.replace("\t", " "))) for style, text in row if text]
        self._unwritten.append("".join(pieces) + "\n")

    @contextmanager
    def working(self) -> Iterator[None]:
        try:
            yield
        finally:
            self._flush()
            self.progress.clear()

    def _flush(self) -> None:
        if self._unwritten:
            text, self._unwritten = "".join(self._unwritten), []
            self.progress.clear()
            self.write(text)

    def _step(self, text: str) -> None:
        """A look-up reports progress before each long step, so nothing waits unwritten."""
        if self.codebase.is_large and time.monotonic() > self._due:
            self._release()
            self._due = time.monotonic() + _SECONDS_HELD
        self._flush()
        self.progress.show(text)

    def _warn(self, message: str) -> None:
        self._flush()
        self.progress.clear()
        complain(message)


def look_up(paths: list[str], settings: Settings, answer: Callable[[Lookup], int], what: str | Place = "") -> int:
    if settings.format not in ("ansi", "json") and not settings.only:
        raise UsageError(f"a look-up is a list, which has no {settings.format} form; --format json is for programs")
    if missing := next((path for path in paths if not os.path.exists(path)), None):
        raise InputError(f"{missing}: No such file or directory")
    origin = what.path if isinstance(what, Place) else ""
    return deliver(settings, lambda look, write: answer(Lookup(paths, settings, origin, look, write)))


def subject_of(text: str) -> str | Place:
    """A name, or a place such as `k.cu:26:3`."""
    (place,) = places_named([text]) if not text.startswith("+") else [Place(text)]
    if place.line:
        if not os.path.isfile(place.path):
            raise InputError(f"{place.path}: is not a regular file")
        return place
    path, colon, numbers = text.replace("::", "").partition(":")
    if colon and numbers.replace(":", "").isdecimal():
        raise InputError(f"{path}: No such file or directory" if not os.path.exists(path) else "lines count from 1")
    if not split_name(text)[1].strip(": \t"):
        raise UsageError("give a name, such as cute::gemm, or a place, such as k.cu:26:3")
    return text.strip()


def place_row(file: str, line: int, column: int = 0) -> Row:
    """As compilers and grep write a place, so that editors and hlview itself can follow it."""
    return [("header", file), ("gutter", f":{line}:" + f"{column}:" * bool(column)), ("text", " ")]
