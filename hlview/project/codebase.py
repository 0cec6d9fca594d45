"""The files that one look-up searches, and what it has learnt of them. Nothing is kept from one look-up to the next."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, groupby, islice
from typing import TYPE_CHECKING, TypeVar

from hlview.base.memo import Memo
from hlview.base.settings import Settings
from hlview.config.files import settings_for
from hlview.errors import HlviewError
from hlview.project.mentions import lines_of_definitions, lines_of_mentions, spelling
from hlview.project.outlines import outline_of_file
from hlview.project.parallel import in_order
from hlview.project.python_imports import files_imported
from hlview.project.reading import has_flags, highlighter_for
from hlview.project.roots import project_root, shown_path
from hlview.project.scanned_file import ScannedFile, by_name
from hlview.project.sifting import FileGroup, Sifter
from hlview.project.source_files import is_script, source_files
from hlview.project.stamping import included_macros
from hlview.source.reader import Input, TextInput
from hlview.structure.facts import facts_of
from hlview.structure.outline import outline_of
from hlview.structure.paring import pared
from hlview.structure.symbols import Symbol
from hlview.syntax.engine.spans import Spans
from hlview.syntax.languages.dialect import Dialect
from hlview.syntax.languages.language import Language
from hlview.syntax.pipeline import Highlighter

if TYPE_CHECKING:
    from hlview.project.includes import Finders

Result = TypeVar("Result")

_MOST_HELD_FILES = 300
# A file is scanned in full once as much time has gone into scanning parts of it.
_BYTES_A_READING = 1 << 14
# Parts of files with less text are scanned before workers would have started.
_WORTH_WORKERS = 1 << 19


class Codebase(Sifter):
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
        super().__init__(settings, {} if text is None else {origin: text}, progress, warn)
        self.origin = origin
        self._paths = paths
        self._sources: list[str] | None = None
        self._languages: dict[str, str] = {}
        self._scanned: dict[str, ScannedFile] = {}
        self._without_headers: set[str] = set()
        self._in_part: dict[tuple[str, str], list[Symbol]] = {}
        self._readings: Counter[str] = Counter()
        self._included: dict[tuple[str, int | None], FileGroup] = {}
        self._finders: Finders = {}
        self._shown = Memo(shown_path, 1 << 24)

    def places_searched(self) -> Sequence[str]:
        return self._paths or [shown_path(project_root(self.origin))]

    def sources(self) -> Iterator[str]:
        """Each file once and as soon as it is listed, under the name by which `origin` is known if it is that."""
        if self._sources is not None:
            yield from self._sources
            return
        origin, here = os.path.abspath(self.origin), os.path.join(os.getcwd(), "")
        found: dict[str, str] = {}
        for path in chain(self._texts, chain.from_iterable(map(self._sources_in, self.places_searched()))):
            absolute = os.path.abspath(path) if path.startswith((".", "/")) else here + path
            if absolute not in found:
                yield found.setdefault(absolute, self.origin if absolute == origin else path)
        self._sources = list(found.values())

    def _sources_in(self, place: str) -> Iterable[str]:
        return source_files(place, self.settings, self.skip, hidden_folders=False) if os.path.isdir(place) else [place]

    @cached_property
    def project(self) -> FileGroup:
        self.progress("listing the files")
        return FileGroup(self.sources())

    def beside(self, path: str) -> FileGroup:
        """The project's sources in the same folder."""
        return self._by_folder.get(os.path.dirname(os.path.abspath(path))) or FileGroup(())

    @cached_property
    def _by_folder(self) -> dict[str, FileGroup]:
        folders = groupby(self.project.ranks, key=os.path.dirname)
        return {os.path.abspath(folder): FileGroup(paths) for folder, paths in folders}

    def with_headers(self, path: str, most: int | None = None) -> FileGroup:
        """The file, and every header that it brings in or so many of them; the nearest first."""
        if (path, most) not in self._included:
            self.progress("includes")
            headers = map(self._shown.__getitem__, islice(self._includes(path), most))
            self._included[path, most] = FileGroup([path, *headers])
        return self._included[path, most]

    def _includes(self, path: str) -> Iterable[str]:
        from hlview.project.includes import files_included

        if path in self._texts and not os.path.isfile(path):
            return ()
        if is_script(path):
            return files_imported(path, self.content)
        return files_included(path, self.settings, self._finders)

    def blocks(
        self, path: str, headers: bool = False, wanted: Sequence[int] | None = None, whole_bodies: bool = True
    ) -> Iterator[Spans]:
        """`headers` says whether to read them for the macros that decide which branches are dead.

        If only some lines are `wanted`, declarations that have none of them may be left blank.
        """

        def shorten(language: Language, chunks: Iterable[str]) -> Iterable[str]:
            if not isinstance(language, Dialect):
                return chunks
            self._languages[path] = language.name
            if wanted is None:
                return chunks
            text = "".join(chunks)
            is_shader = language.rules and "main" in text  # What stands around its `main` is part of that.
            return TextInput(
                text if is_shader else pared(text, wanted, whole_bodies or bool(language.rules)), ""
            ).chunks()

        settings = settings_for(path, self.settings)
        settings = settings.but(language=self._languages[path]) if path in self._languages else settings
        highlighter = highlighter_for(self._name(path), settings, headers=headers)
        highlighter.shorten = shorten
        return highlighter.spans(self._chunks(path))

    def outline(self, path: str, wanted: Sequence[int] | None = None) -> list[Symbol]:
        """Of only some `wanted` lines, it may lack the counts of what a kernel does."""
        if wanted or path in self._texts or has_flags(settings_for(path, self.settings)):
            return outline_of(
                self.blocks(path, wanted=wanted, whole_bodies=False), path, included_macros(path, self.settings)
            )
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
        return self.scanned(symbol.file) if file.has_branch(symbol.start, symbol.end) else file

    def scanned_around(self, path: str, name: str, has_focus: bool) -> ScannedFile:
        """For the uses of one name. Only that is described in full if it `has_focus`."""
        if path in self._scanned:
            return self._scanned[path]
        blocks = self.blocks(path, wanted=lines_of_mentions(self.content(path), spelling(name)))
        return ScannedFile(path, blocks, lambda: self._undimmed(path), None, name * has_focus)

    def _undimmed(self, path: str) -> Iterator[Spans]:
        return Highlighter(self._name(path), settings_for(path, self.settings), iter).spans(self._chunks(path))

    def symbols_named(self, name: str, paths: Sequence[str], may_stop: bool = False) -> Iterator[Sequence[Symbol]]:
        """For each file in turn, its symbols of that name. If the caller `may_stop`, none is read before its turn."""
        if may_stop:
            yield from (found for path in paths for found in self.symbols_named(name, [path]))
            return

        def read(path: str) -> list[Symbol]:
            blocks = self.blocks(path, wanted=lines_of_definitions(self.content(path), spelling(name)))
            return by_name(facts_of(blocks, path, included_macros(path, self.settings), name).symbols).get(name, [])

        unread = dict.fromkeys(path for path in paths if (path, name) not in self._in_part and not self.is_kept(path))
        arriving = self.each(read, list(unread))
        for path in paths:
            if path in unread:
                arrived = next(arriving)
                self._in_part[path, name] = arrived or []
            known = self._in_part.get((path, name))
            yield self.scanned(path, headers=False).named.get(name, ()) if known is None else known

    def is_kept(self, path: str) -> bool:
        """Asked before a file is scanned in part. One that keeps being asked for is scanned in full, and kept."""
        self._readings[path] += 1
        if self._readings[path] > 1 and path not in self._scanned and path not in self._skipped:
            worth = 2 + len(self.content(path)) // _BYTES_A_READING
            if not self._readings[path] % worth:
                self.scanned(path, headers=False)
        return path in self._scanned

    def each(self, work: Callable[[str], Result], paths: Sequence[str]) -> Iterator[Result | None]:
        """Does `work` for each file, on every core. A file for which it fails is reported, and gives None."""

        def attempt(path: str) -> tuple[Result | None, str]:
            try:
                return work(path), ""
            except HlviewError as error:
                return None, str(error)

        is_much = len(paths) > 50 or sum(len(self.content(path)) for path in paths) > _WORTH_WORKERS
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
