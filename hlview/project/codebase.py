"""The files that one look-up searches, and what it has learnt of them. Nothing is kept from one look-up to the next."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import filterfalse, islice
from typing import TypeVar

from hlview.base.settings import Settings
from hlview.config.files import settings_for
from hlview.errors import HlviewError, InputError
from hlview.project.contents import content_of
from hlview.project.mentions import distinct_words, last_line_to_read, spelling
from hlview.project.outlines import outline_of_file
from hlview.project.parallel import WORTH_WORKERS, in_order
from hlview.project.python_imports import files_imported
from hlview.project.reading import has_flags, highlighter_for
from hlview.project.roots import project_root, shown_path
from hlview.project.scanned_file import ScannedFile, by_name
from hlview.project.sources import is_source, source_files
from hlview.project.stamping import included_macros
from hlview.source.reader import Input
from hlview.structure.facts import FactReader, facts_of, symbols_named
from hlview.structure.outline import outline_of
from hlview.structure.symbols import Symbol
from hlview.syntax.engine.spans import Spans
from hlview.syntax.languages.detection import language_by_name
from hlview.syntax.pipeline import Highlighter

Result = TypeVar("Result")

_MOST_HELD_BYTES = 1 << 27
_MOST_HELD_FILES = 200
_WORTH_DISTINCT_WORDS = 40


class Codebase:
    """`origin` is the file that is being read, and `text` its text if it cannot be read again.

    With no `paths`, the project of `origin` is searched, or else that of the working folder.
    """

    def __init__(
        self,
        settings: Settings,
        paths: Sequence[str] = (),
        origin: str = "",
        text: str | None = None,
        progress: Callable[[str], None] = lambda _: None,
        warn: Callable[[str], None] = lambda _: None,
    ) -> None:
        self.settings = settings
        self.origin = origin
        self.progress = progress
        self._paths = paths
        self._texts = {} if text is None else {origin: text}
        self._warn = warn
        self._skipped: set[str] = set()
        self._contents: dict[str, bytes] = {}
        self._held_bytes = self._searches = 0
        self._words: dict[str, bytes] = {}
        self._passed: dict[tuple[object, bytes, str], bool] = {}
        self._scanned: dict[str, ScannedFile] = {}
        self._symbols: dict[str, dict[str, list[Symbol]]] = {}
        self._without_headers: set[str] = set()
        self._in_part: dict[tuple[str, str], dict[str, list[Symbol]]] = {}
        self._asked_about: set[str] = set()
        self._included: dict[str, tuple[list[str], Iterator[str]]] = {}

    @property
    def has_skipped(self) -> bool:
        return bool(self._skipped)

    def skip(self, path: str, reason: str) -> None:
        if path not in self._skipped:
            self._skipped.add(path)
            self._warn(f"{path}: {reason}")

    def places_searched(self) -> Sequence[str]:
        return self._paths or [shown_path(project_root(self.origin))]

    @cached_property
    def sources(self) -> list[str]:
        """Each file once, under the name by which `origin` is known if it is that."""
        found = {os.path.abspath(self.origin): self.origin} if self._texts else {}
        here = os.path.join(os.getcwd(), "")
        for place in self.places_searched():
            for path in (
                source_files(place, self.settings, self.skip, hidden_folders=False) if os.path.isdir(place) else [place]
            ):
                found.setdefault(os.path.abspath(path) if path.startswith((".", "/")) else here + path, path)
                if not len(found) % 500:
                    self.progress(f"{len(found)} files")
        if self.origin and os.path.abspath(self.origin) in found:
            found[os.path.abspath(self.origin)] = self.origin
        return list(found.values())

    def included_by(self, path: str, most: int | None = None) -> list[str]:
        """Every header that the file brings in, or so many of them; the nearest first."""
        if path not in self._included:
            self._included[path] = [], self._includes(path)
        known, rest = self._included[path]
        self.progress("includes")
        known += map(shown_path, islice(rest, None if most is None else max(0, most - len(known))))
        return known[:most]

    def _includes(self, path: str) -> Iterator[str]:
        from hlview.project.includes import files_included

        if path not in self._texts or os.path.isfile(path):
            yield from files_imported(path, self.content) if _is_script(path) else files_included(path, self.settings)

    def content(self, path: str) -> bytes:
        """Empty, if it cannot be read."""
        if (data := self._contents.get(path)) is None:
            try:
                text = self._texts.get(path)
                data = content_of(path, self.settings.encoding) if text is None else text.encode(errors="replace")
            except InputError as error:
                self.skip(path, str(error))
                data = b""
            if self._held_bytes < _MOST_HELD_BYTES:
                self._contents[path] = data
                self._held_bytes += len(data)
        return data

    def holding(self, word: bytes, paths: Sequence[str]) -> list[str]:
        """A tree of calls asks about hundreds of names, and then it pays to search only each file's distinct words."""
        self._searches += 1
        if self._searches < _WORTH_DISTINCT_WORDS or not word.replace(b"_", b"a").isalnum():
            return self.passing(lambda data: word in data, paths)
        for path in filterfalse(self._words.__contains__, paths):
            self._words[path] = distinct_words(self.content(path)) if self._is_source(path) else b""
        return [path for path in paths if word in self._words[path]]

    def passes(self, test: Callable[[bytes, bytes], bool], word: bytes, path: str) -> bool:
        """One of the tests in `mentions`."""
        if (key := (test, word, path)) not in self._passed:
            self._passed[key] = test(self.content(path), word)
        return self._passed[key]

    def passing(self, test: Callable[[bytes], bool], paths: Sequence[str]) -> list[str]:
        """Those of the files whose bytes pass a test, less scripts that have no kernels."""
        found = []
        for number, path in enumerate(paths):
            if (data := self.content(path)) and test(data):
                found.append(path)
            if number % 256 == 255:
                self.progress(f"reading {number + 1}/{len(paths)}")
        return list(filter(self._is_source, found))

    def _is_source(self, path: str) -> bool:
        return not _is_script(path) or is_source(path, self.settings)

    def blocks(self, path: str, headers: bool = False, last_line: int = 0) -> Iterator[Spans]:
        """`headers` says whether to read them for the macros that decide which branches are dead."""
        chunks = self._chunks(path)
        if last_line:
            chunks = ["".join(line + "\n" for line in "".join(chunks).split("\n", last_line)[:last_line])]
        return highlighter_for(self._name(path), settings_for(path, self.settings), headers=headers).spans(chunks)

    def outline(self, path: str) -> list[Symbol]:
        if path in self._texts or has_flags(settings_for(path, self.settings)):
            return outline_of(self.blocks(path), path, included_macros(path, self.settings))
        return outline_of_file(Input(path, self.settings.encoding), self.settings)

    def scanned(self, path: str, headers: bool = True) -> ScannedFile:
        """Without `headers`, they may be left unread, and branches that they would decide stay live."""
        if path not in self._scanned or (headers and path in self._without_headers):
            if len(self._scanned) >= _MOST_HELD_FILES:
                del self._scanned[next(iter(self._scanned))]
            blocks, macros = self.blocks(path, headers), included_macros(path, self.settings)
            self._scanned[path] = ScannedFile(path, blocks, lambda: self._undimmed(path), macros)
            self._without_headers.discard(path)
            if not headers and has_flags(settings_for(path, self.settings)):
                self._without_headers.add(path)
        return self._scanned[path]

    def scanned_for(self, symbol: Symbol) -> ScannedFile:
        """Its file, with the headers read only if they may decide a branch in it."""
        file = self.scanned(symbol.file, headers=False)
        is_split = any(symbol.start <= each.start <= symbol.end for each in file.branches)
        return self.scanned(symbol.file) if is_split else file

    def scanned_in_part(self, path: str, last_line: int, focus: str) -> ScannedFile:
        """For one use in a sweep. With no `last_line`, it is the whole file."""
        if path in self._scanned:
            return self._scanned[path]
        return ScannedFile(path, self.blocks(path, last_line=last_line), lambda: self._undimmed(path), None, focus)

    def _undimmed(self, path: str) -> Iterator[Spans]:
        return Highlighter(self._name(path), settings_for(path, self.settings), iter).spans(self._chunks(path))

    def symbols_named(self, name: str, paths: Sequence[str]) -> Iterator[list[Symbol]]:
        """For each file in turn, its symbols of that name. A file that is asked about again is read in full, once."""

        def read(path: str) -> dict[str, list[Symbol]]:
            macros = included_macros(path, self.settings)
            if path in again:
                return by_name(facts_of(self.blocks(path), path, macros).symbols)
            last_line = last_line_to_read(self.content(path), spelling(name))
            return {name: symbols_named(name, last_line, self.blocks(path), FactReader(path, macros, focus=name))}

        def known(path: str) -> dict[str, list[Symbol]] | None:
            return self._scanned[path].named if path in self._scanned else self._symbols.get(path)

        at_hand = {path: known(path) or self._in_part.get((path, name)) for path in paths}
        unread = [path for path, named in at_hand.items() if named is None]
        again = self._asked_about.intersection(unread)
        arriving = self.each(read, unread)
        for path, named in at_hand.items():
            if named is None:
                arrived = next(arriving)
                named = arrived or {name: []}
                self._asked_about.add(path)
                if path in again:
                    self._symbols[path] = named
                else:
                    self._in_part[path, name] = named
            yield named.get(name, [])

    def each(self, work: Callable[[str], Result], paths: Sequence[str]) -> Iterator[Result | None]:
        """Does `work` for each file, on every core. A file for which it fails is reported, and gives None."""

        def attempt(path: str) -> tuple[Result | None, str]:
            try:
                return work(path), ""
            except HlviewError as error:
                return None, str(error)

        is_much = len(paths) > 50 or sum(len(self.content(path)) for path in paths) > WORTH_WORKERS
        outcomes = in_order(attempt, paths, is_much)
        try:
            for number, path in enumerate(paths, 1):
                self.progress(f"{number}/{len(paths)} {os.path.basename(path)}")
                result, fault = next(outcomes)
                if fault:
                    self.skip(path, fault)
                if number == len(paths):
                    outcomes.close()
                yield result
        finally:
            outcomes.close()

    def _name(self, path: str) -> str:
        return (self.settings.file_name or path) if path == self.origin else path

    def _chunks(self, path: str) -> Iterable[str]:
        return (
            [self._texts[path]] if path in self._texts else filter(None, Input(path, self.settings.encoding).chunks())
        )


@lru_cache(1 << 14)
def _is_script(path: str) -> bool:
    language = language_by_name(path, {})
    return language is not None and language.holds_kernels
