"""A file's outline, with as little of its text scanned as gives the same result."""

import os
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

from hlview.base.settings import Settings
from hlview.config.files import settings_for
from hlview.project.reading import has_flags, highlighter_for, spans_of
from hlview.project.stamping import included_macros
from hlview.source.reader import Input
from hlview.structure.outline import Outline
from hlview.structure.skeleton import Skeleton
from hlview.structure.stamps import HeaderMacros
from hlview.structure.symbols import Symbol
from hlview.syntax.languages.language import Language

# One small file is scanned sooner than the patterns are loaded, and a huge one must not be held in memory.
_SMALLEST_ALONE, _LARGEST = 1 << 16, 1 << 23


def outline_of_file(
    source: Input, settings: Settings, is_alone: bool = False, report: Callable[[str], None] | None = None
) -> list[Symbol]:
    """The symbols of a diff are those of the files that it changes."""
    headers = included_macros(source.path, settings)
    own = settings_for(source.name, settings)
    size = os.path.getsize(source.path) if source.is_regular_file else -1
    may_hollow = _SMALLEST_ALONE * is_alone <= size <= _LARGEST and not has_flags(own)
    highlighter, hollow = highlighter_for(source.name, own, report=report), _HollowOutline(source.name, headers, own)
    highlighter.shorten = hollow.hollowed if may_hollow else None
    blocks = highlighter.spans(filter(None, source.chunks()))
    blocks = chain(list(islice(blocks, 1)), blocks)  # That settles the language.
    if highlighter.language.is_diff:
        from hlview.project.diff_outlines import outline_of_diff

        return outline_of_diff(blocks, source.path, own)
    if may_hollow:
        if hollow.is_whole(symbols := hollow.of(blocks)):
            return symbols
        blocks = spans_of(source, settings, whole_statements=True)
    return Outline(source.name, headers).of(blocks)


class _HollowOutline(Outline):
    """Is given text with empty bodies, and notices if one of them was needed after all."""

    def __init__(self, file: str, headers: HeaderMacros | None, settings: Settings) -> None:
        super().__init__(file, headers)
        self._words = settings.words
        self._emptied: set[int] = set()
        self._has_missed = False

    def hollowed(self, language: Language, chunks: Iterable[str]) -> Iterator[str]:
        from hlview.structure.hollowing import hollowed

        chunks = list(chunks)
        if result := hollowed("".join(chunks), language, self._words):
            chunks, self._emptied = [result[0]], set(result[1])
        return iter(chunks)

    def _open(self, skeleton: Skeleton, offset: int) -> None:
        super()._open(skeleton, offset)
        if skeleton.at(offset + 1) == ";" and (not self._nesting.scope.function or self._nesting.is_unbalanced):
            self._has_missed |= skeleton.number(offset) in self._emptied

    def is_whole(self, symbols: list[Symbol]) -> bool:
        lines = sorted(self._emptied)
        kernels = (each for each in symbols if each.kind == "kernel" and not each.stamped_by)
        return not self._has_missed and all(
            bisect_left(lines, each.line) == bisect_left(lines, each.end + 1) for each in kernels
        )
