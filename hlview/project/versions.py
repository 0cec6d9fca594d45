"""The files that a diff is about: as git stored them, and as they are now."""

from __future__ import annotations

import os
from contextlib import closing, suppress
from functools import cached_property

from hlview.base.settings import Settings
from hlview.errors import HlviewError, InputError
from hlview.project.moved_lines import moved_line
from hlview.project.reading import highlighter_for
from hlview.project.roots import shown_path
from hlview.source.git import LARGEST_BLOB, Blobs, repository_of
from hlview.source.reader import text_of
from hlview.structure.facts import facts_of
from hlview.structure.symbols import Symbol
from hlview.syntax.languages.detection import head_size, language_by_name, language_of
from hlview.syntax.notes import ADDED, CONTEXT, NO_FILE, REMARK, REMOVED, File, Hunk


class Quote:
    """The lines that a hunk has of one side of a file, and the number of the first."""

    def __init__(self, file: File, side: str, number: int, lines: list[str]) -> None:
        self.file = file
        self.side = side
        self.number = number
        self.lines = lines

    def is_from(self, lines: list[str]) -> bool:
        """A diff may pass over white space."""
        there = lines[self.number - 1 : self.number - 1 + len(self.lines)]
        return "".join("".join(there).split()) == "".join("".join(self.lines).split())


def quote_of(hunk: Hunk, lines: list[str], side: str) -> Quote:
    """`lines` are the hunk's, as the diff has them."""
    absent = (REMARK, ADDED if side == REMOVED else REMOVED)
    # A word diff's lines are of both sides, so only its unchanged first lines can vouch for a version.
    signs = hunk.signs if hunk.sign_width else hunk.signs[: len(hunk.signs) - len(hunk.signs.lstrip(CONTEXT))]
    margin = hunk.graph_width + hunk.sign_width
    quoted = [line[margin:] for line, sign in zip(lines, signs, strict=False) if sign not in absent]
    return Quote(hunk.file, side, hunk.old_start if side == REMOVED else hunk.new_start, quoted)


class Version:
    """One side of a file, whole. `path` is the working file's, if that was read for it."""

    def __init__(self, text: str, path: str = "") -> None:
        self.text = text
        self.path = path

    @cached_property
    def lines(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n")


class Versions:
    """Any thread may ask."""

    def __init__(self, diff_path: str, settings: Settings) -> None:
        self._repository = repository_of(diff_path)
        self._folders = [*filter(None, [self._repository]), os.curdir, os.path.dirname(diff_path)]
        self._settings = Settings(encoding=settings.encoding, words=settings.words, languages=settings.languages)

    def working_path(self, file: File, side: str) -> str | None:
        """git counts paths from the top of the repository, and other programs from where they ran."""
        spelt = file.old_path if side == REMOVED else file.spelt_path
        names = [file.without_prefix(spelt), spelt][:: 1 if file.is_from_git else -1]
        for path in (os.path.join(folder, name) for name in names for folder in self._folders):
            if "\0" not in path and os.path.isfile(path):
                return shown_path(path)
        return None

    def working(self, file: File, side: str) -> Version | None:
        with suppress(OSError, InputError):
            if (path := self.working_path(file, side)) and 0 < os.path.getsize(path) <= LARGEST_BLOB:
                with open(path, "rb") as stream:
                    return Version(text_of(stream.read(), self._settings.encoding), path)
        return None

    def quoted(self, quote: Quote) -> Version | None:
        """The version that the lines are from, if it is to be had."""
        file, side = quote.file, quote.side
        if (file.old_path if side == REMOVED else file.new_path) == NO_FILE:
            return None
        if blob_hash := file.old_hash if side == REMOVED else file.new_hash:
            with closing(Blobs(self._repository)) as blobs, suppress(InputError):
                data = blobs.read(blob_hash)
                if data is not None and quote.is_from(
                    (stored := Version(text_of(data, self._settings.encoding))).lines
                ):
                    return stored
        if (working := self.working(file, side)) and quote.is_from(working.lines):
            return working
        return (
            Version("\n".join(quote.lines) + "\n")
            if quote.number == 1 and NO_FILE in (file.old_path, file.new_path)
            else None
        )

    def functions(self, quote: Quote) -> list[Symbol] | None:
        """Those of the whole version. None if that is not to be had, or is in a language without an outline."""
        path = quote.file.path
        with suppress(HlviewError):
            by_name = language_by_name(path, self._settings.languages)
            version = self.quoted(quote) if by_name is None or by_name.has_outline or by_name.may_be else None
            if version and language_of(by_name, version.text[: head_size(by_name)]).has_outline:
                return facts_of(highlighter_for(path, self._settings).spans([version.text])).functions
        return None


def line_now(quote: Quote, number: int, version: Version | None, working: Version) -> tuple[int, bool]:
    """Where a quoted line is in the working file, and whether it is still the same; if not, the nearest place."""
    if quote.is_from(working.lines):
        return number, True
    if version:
        return moved_line(version.lines, working.lines, number)
    wanted = quote.lines[max(0, min(number - quote.number, len(quote.lines) - 1))].strip() if quote.lines else ""
    same = [place for place, line in enumerate(working.lines, 1) if wanted and line.strip() == wanted]
    return min(same, key=lambda place: abs(place - number), default=number), bool(same)
