"""Tests the bytes of many files, on every core and in little memory. Scanning takes a hundred times as long."""

from __future__ import annotations

import resource
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

from hlview.base.settings import Settings
from hlview.errors import InputError
from hlview.project.contents import content_of, read_ahead
from hlview.project.mentions import distinct_words, holds
from hlview.project.parallel import from_workers
from hlview.project.source_files import is_script, is_source

Result = TypeVar("Result")
_MOST_HELD_BYTES = 1 << 25
# Files go to a worker in batches. The first few are done before workers would have started.
_BATCH, _BATCHES_ALONE, _MOST_AHEAD = 64, 4, 64
# What so many files have given is handed on, so that the first results need not wait for a home folder.
_ROUND = 4096
# Listing a file's words takes as long as searching it so many times.
_WORTH_INDEXING = 8
_BUCKETS = 1 << 18
_MANGLED = -1


class FileGroup:
    """Files in order, which may be asked about many names."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.ranks = {path: rank for rank, path in enumerate(dict.fromkeys(paths))}
        self.unindexed = list(self.ranks)


class Sifter:
    """`texts` stand in for the files of those names."""

    def __init__(
        self,
        settings: Settings,
        texts: dict[str, str] | None = None,
        progress: Callable[[str], None] = lambda _: None,
        warn: Callable[[str], None] = lambda _: None,
    ) -> None:
        self.settings = settings
        self.progress = progress
        self.is_large = False  # Whether a sweep has taken more than one round.
        self._texts = texts or {}
        self._warn = warn
        self._skipped: set[str] = set()
        self._contents: dict[str, bytes] = {}
        self._held_bytes, self._blocks_read = 0, -1
        self._passed: dict[tuple[object, bytes, str], bool] = {}
        self._counted: dict[str, bool] = {}
        self._searches: Counter[str] = Counter()
        # The numbers of the files that have a word, by its hash: the words themselves would take ten times the room.
        self._buckets: dict[int, array[int]] = defaultdict(lambda: array("I"))
        self._indexed: list[str] = []

    @property
    def has_skipped(self) -> bool:
        return bool(self._skipped)

    def skip(self, path: str, reason: str) -> None:
        if path not in self._skipped:
            self._skipped.add(path)
            self._warn(f"{path}: {reason}")

    def read(self, path: str) -> bytes:
        """For a single look: nothing is kept."""
        if path in self._texts:
            return self._texts[path].encode(errors="replace")
        return self._contents.get(path) or content_of(path, self.settings.encoding)

    def content(self, path: str) -> bytes:
        """Empty, if it cannot be read."""
        if (data := self._contents.pop(path, None)) is None:
            try:
                data = self.read(path)
            except InputError as error:
                self.skip(path, str(error))
                data = b""
            self._held_bytes += len(data)
            while self._held_bytes > _MOST_HELD_BYTES and self._contents:
                self._held_bytes -= len(self._contents.pop(next(iter(self._contents))))
        self._contents[path] = data
        return data

    def passes(self, test: Callable[[bytes, bytes], bool], word: bytes, path: str) -> bool:
        """One of the tests in `mentions`."""
        if (key := (test, word, path)) not in self._passed:
            self._passed[key] = test(self.content(path), word)
        return self._passed[key]

    def sweep(self, look: Callable[[str], Result], paths: Iterable[str]) -> Iterator[dict[str, Result]]:
        """For each batch of files, what `look` gives that is true. One that it cannot read is reported."""

        def look_at_all(batch: list[str]) -> tuple[dict[str, Result], dict[str, str]]:
            found, faults = {}, {}
            self._read_ahead(batch)
            for path in batch:
                try:
                    if result := look(path):
                        found[path] = result
                except InputError as error:
                    faults[path] = str(error)
            return found, faults

        waiting = iter(paths)
        batches = iter(lambda: list(islice(waiting, _BATCH)), [])
        alone = map(look_at_all, islice(batches, _BATCHES_ALONE))
        for number, (found, faults) in enumerate(chain(alone, from_workers(look_at_all, batches, _MOST_AHEAD))):
            for path, reason in faults.items():
                self.skip(path, reason)
            yield found
            self.progress(f"searching, past {number * _BATCH:,} files" if number else "searching")

    def _read_ahead(self, batch: list[str]) -> None:
        """While files come from the disk, asking for many at once is three times as quick as waiting for each."""
        before, self._blocks_read = self._blocks_read, resource.getrusage(resource.RUSAGE_SELF).ru_inblock
        if 0 <= before < self._blocks_read:
            for path in batch:
                read_ahead(path)

    def rounds(self, test: Callable[[bytes], object], paths: Iterable[str]) -> Iterator[list[str]]:
        """The files whose bytes pass a test, some at a time."""

        def look(path: str) -> list[bool]:
            return [self._counts(path)] if test(self.read(path)) else []

        passed: list[str] = []
        for number, found in enumerate(self.sweep(look, paths), 1):
            self._counted |= {path: counts for path, (counts,) in found.items()}  # A worker may have worked it out.
            passed += filter(self._counted.__getitem__, found)
            if not number % (_ROUND // _BATCH):
                self.is_large = True
                yield passed
                passed = []
        yield passed

    def _counts(self, path: str) -> bool:
        """A script does only if it has kernels."""
        if path not in self._counted:
            self._counted[path] = not is_script(path) or is_source(path, self.settings)
        return self._counted[path]

    def holding(self, word: bytes, group: FileGroup) -> list[str]:
        """A tree of calls asks the same files about hundreds of names, and then it pays to index their words."""
        if not word.replace(b"_", b"a").isalnum():
            return list(chain.from_iterable(self.rounds(lambda data: word in data, group.ranks)))
        self._index([path for path in group.unindexed if self._searches[path] == _WORTH_INDEXING])
        group.unindexed = [path for path in group.unindexed if self._searches[path] < _WORTH_INDEXING]
        self._searches.update(group.unindexed)
        numbers = {*self._buckets.get(hash(word) % _BUCKETS, ()), *self._buckets.get(_MANGLED, ())}
        likely = (path for path in map(self._indexed.__getitem__, numbers) if path in group.ranks)
        found = [path for path in likely if self.passes(holds, word, path)]
        for passed in self.rounds(lambda data: word in data, group.unindexed) if group.unindexed else ():
            found += passed
        return sorted(found, key=group.ranks.__getitem__)

    def _index(self, paths: list[str]) -> None:
        def buckets_of(path: str) -> array[int]:
            words = distinct_words(data := self.read(path)) if self._counts(path) else ()
            is_mangled = bool(words) and b"_Z" in data and any(word.startswith(b"_Z") for word in words)
            return array("i", [hash(word) % _BUCKETS for word in words] + [_MANGLED] * is_mangled)

        self._searches.update(paths)
        for found in self.sweep(buckets_of, paths) if paths else ():
            for path, buckets in found.items():
                number = len(self._indexed)
                self._indexed.append(path)
                for bucket in map(self._buckets.__getitem__, buckets):
                    bucket.append(number)
