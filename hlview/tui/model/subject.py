"""What a question about the cursor's word is about, and where its answer is looked for."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TypeVar

from hlview.base.settings import Settings
from hlview.errors import InputError
from hlview.source.places import Place
from hlview.source.reader import Input
from hlview.tui.model import words
from hlview.tui.model.buffer import Buffer
from hlview.tui.model.jobs import Job
from hlview.tui.model.text import Position
from hlview.tui.model.tree import FileTree

if TYPE_CHECKING:
    from hlview.project.codebase import Codebase
    from hlview.project.macro_view import MacroView

Question = TypeVar("Question")
Answer = TypeVar("Answer")


class Subject:
    """It holds nothing of the pager's that changes, so a job's thread may use it.

    `place` is None in text that quotes a file, such as a diff, where the file no longer has the word.
    """

    def __init__(self, buffer: Buffer, position: Position, settings: Settings, tree: FileTree) -> None:
        document = buffer.document
        index, offset = position
        self.name = words.word_at(document, position)
        self.warnings: list[str] = []
        self.settings = settings
        # Whether other files are read under the flags that a database gives this one, as its headers should be.
        self.lends_flags = False
        self._stop: Callable[[], None] = lambda: None
        self._chunks: list[str] | None = None
        self._opened = [*tree.folders, *(() if tree.folders else tree.paths)]
        start, _ = (index < len(document.text) and words.word_span(document.text[index], offset)) or (offset, 0)
        self.place: Place | None = Place(buffer.path, index + 1, start + 1)
        if buffer.place_of:
            self.place = buffer.place_of((index, start))
            self.path = self.place.path if self.place else ""
            self.settings = settings.but(language=None, file_name=None)
            if self.place and not _has_word(self.place, self.name, settings.encoding):
                self.place = None
        else:
            self.path = buffer.path
            if not document.is_file:
                self._chunks = list(document.text.chunks)
                self.settings = settings.but(language=document.scan.language or None)

    @property
    def what(self) -> str | Place:
        if not self.place and not self.name.replace("$", "_").isidentifier():
            raise InputError("put the cursor on a name, with w or the mouse")
        return self.place or self.name

    @property
    def text(self) -> str | None:
        """Of an input that cannot be read again."""
        return None if self._chunks is None else "".join(self._chunks)

    def ask(
        self, lookup: Callable[[Codebase, Question], Iterator[Answer]], question: Question, job: Job[Any]
    ) -> Iterator[Answer]:
        from hlview.project.apart import apart

        def on_cancel(stop: Callable[[], None]) -> None:
            self._stop = stop
            job.on_cancel(stop)

        paths, warn = self._paths(), self.warnings.append
        return apart(lookup, question, self._as_built(), paths, self.path, self.text, job.report, warn, on_cancel)

    def stop(self) -> None:
        """Ends the latest look-up, from any thread."""
        self._stop()

    def macro_view(self) -> MacroView:
        from hlview.project.macro_view import MacroView

        text = self.text if self.path else ""
        return MacroView(self.path, self.settings, text, use_database=True, report=self.warnings.append)

    def _as_built(self) -> Settings:
        from hlview.project.flags import flags_for

        if not (self.lends_flags and self.path and (flags := flags_for(self.path, self.settings)).database):
            return self.settings
        arch = flags.archs[0] if len(flags.archs) == 1 else self.settings.arch
        given = {"defines": flags.defines, "undefines": flags.undefines, "include": flags.include, "arch": arch}
        return self.settings.but(exact=True, **given)

    def _paths(self) -> list[str]:
        """The file's project, and whatever else the user has opened."""
        from hlview.project.roots import project_root, shown_path

        paths = {project_root(self.path): shown_path(project_root(self.path))}
        paths |= {os.path.abspath(path): path for path in self._opened if os.path.isdir(path) or os.path.isfile(path)}
        folders = tuple(os.path.join(path, "") for path in paths if os.path.isdir(path))
        return [path for absolute, path in paths.items() if not absolute.startswith(folders) or absolute == "/"]


def _has_word(place: Place, word: str, encoding: str) -> bool:
    with suppress(InputError):
        chunks = Input(place.path, encoding).chunks() if os.path.isfile(place.path) else iter(())
        lines = chain.from_iterable(chunk.removesuffix("\n").split("\n") for chunk in chunks)
        return next(islice(lines, max(0, place.line - 1), None), "").startswith(word, max(0, place.column - 1))
    return False
