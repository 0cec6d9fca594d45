"""Picks the lines to show: ranges, one function, or the lines that use a GPU feature."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from hlview.base.settings import NO_END, LineRange, Settings
from hlview.errors import UsageError, suggestion
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import Spans

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hlview.structure.outline import Outline
    from hlview.structure.stamps import HeaderMacros
    from hlview.structure.symbols import Symbol

FEATURES = {
    "sync": k.SYNC,
    "shared": k.SHARED_MEMORY,
    "atomic": k.ATOMIC,
    "warp": k.WARP,
    "launch": k.LAUNCH + k.LAUNCHED_KERNEL + k.LAUNCH_API + k.INLINE_LAUNCH,
    "asm": k.ASM + k.kinds_of("asm"),
}
_IN_DEAD_LINES = k.INACTIVE + k.CONTROL + k.PAGE_BREAK


class Excerpt:
    """Consecutive lines, the number of the first, and with `--only` the function that they are in."""

    __slots__ = ("function", "number", "spans")

    def __init__(self, number: int, spans: Spans, function: str | None = None) -> None:
        self.number = number
        self.spans = spans
        self.function = function


def feature_kinds(features: Iterable[str]) -> str:
    for name in features:
        if name not in FEATURES:
            raise UsageError(
                f"unknown feature '{name}'{suggestion(name, FEATURES) or '; there are ' + ', '.join(FEATURES)}"
            )
    return "".join(FEATURES[name] for name in features)


class LinePicker:
    """Applies `--line-range`, `--kernel`, `--only` and `--hide-inactive` to the blocks of one file after another."""

    def __init__(self, settings: Settings) -> None:
        self._ranges = settings.ranges
        self._hides_dead = settings.hide_inactive
        self._kernels = settings.kernels
        self._kinds = feature_kinds(settings.only)
        self.needs_outline = bool(self._kernels or self._kinds)
        self.unfound = list(dict.fromkeys(settings.kernels))
        self.function_names: dict[str, None] = {}

    def excerpts(
        self, blocks: Iterable[Spans], path: str = "", headers: HeaderMacros | None = None
    ) -> Iterator[Excerpt]:
        """Stops reading once the last range is done."""
        pieces = self._by_outline(blocks, path, headers) if self.needs_outline else self._shown(numbered(blocks))
        if not self._ranges:
            yield from pieces
            return
        end = max(last for _, last in self._ranges)
        for piece in pieces:
            yield from _within(piece, self._ranges)
            if piece.number + piece.spans.line_count() > end:
                return

    def _shown(self, blocks: Iterable[Excerpt]) -> Iterable[Excerpt]:
        return (piece for block in blocks for piece in _less_dead_lines(block)) if self._hides_dead else blocks

    def _by_outline(self, blocks: Iterable[Spans], path: str, headers: HeaderMacros | None) -> Iterator[Excerpt]:
        from hlview.structure.outline import Extents
        from hlview.structure.symbols import function_at, is_named

        # A kernel that a header's macro stamps out has a name to be found by, but no lines of its own.
        for block, functions in _with_functions(blocks, Extents(path, headers if self._kernels else None)):
            pieces = self._shown([block])
            if self._kernels:
                if len(self.function_names) < 20_000:
                    self.function_names |= dict.fromkeys(function.name for function in functions)
                wanted = [each for each in functions if any(is_named(each, name) for name in self._kernels)]
                self.unfound = [name for name in self.unfound if not any(is_named(each, name) for each in wanted)]
                ranges = [(function.start, function.end or NO_END) for function in wanted]
                pieces = [each for piece in pieces for each in _within(piece, ranges)]
            for piece in pieces:
                if not self._kinds:
                    yield piece
                    continue
                for line in _within(piece, self._lines_with_features(piece), merge=False):
                    function = function_at(functions, line.number)
                    yield Excerpt(line.number, line.spans, function.name if function else "")

    def _lines_with_features(self, piece: Excerpt) -> list[LineRange]:
        kinds, gaps = piece.spans.kinds, piece.spans.gaps
        lines, number, counted = [], piece.number, 0
        for index in sorted([at for kind in self._kinds if kind in kinds for at in _indexes(kind, kinds)]):
            number, counted = number + "".join(gaps[counted : index + 1]).count("\n"), index + 1
            lines.append((number, number))
        return list(dict.fromkeys(lines))


def _indexes(kind: str, kinds: str) -> Iterator[int]:
    index = -1
    while (index := kinds.find(kind, index + 1)) >= 0:
        yield index


def _with_functions(blocks: Iterable[Spans], outline: Outline) -> Iterator[tuple[Excerpt, list[Symbol]]]:
    """Each block with the functions that reach into it. Those that have ended are forgotten, to keep memory flat."""
    functions: dict[int, Symbol] = {}
    held: list[Excerpt] = []
    for block in numbered(blocks):
        functions |= {place: each for place, each in outline.symbols_in(block.spans).items() if each.is_function}
        held.append(block)
        if not outline.is_in_header or len(held) > 100:
            in_order = list(functions.values())
            yield from ((each, in_order) for each in held)
            functions, held = dict([item for item in functions.items() if not item[1].end][-50:]), []
    yield from ((each, list(functions.values())) for each in held)


def _less_dead_lines(block: Excerpt) -> Iterable[Excerpt]:
    from hlview.syntax.engine.dimmed import Dimmed

    spans = block.spans
    if not isinstance(spans, Dimmed):
        return [block]
    live = {line for line, kind in zip(spans.line_indexes(), spans.kinds, strict=False) if kind not in _IN_DEAD_LINES}
    kept, start = [], block.number
    for index, dead in spans.dead:
        last = index + dead.line_count()
        kept.append((start, block.number + index - (index not in live)))
        start = block.number + last + (last not in live)
    return _within(block, [*kept, (start, NO_END)])


def numbered(blocks: Iterable[Spans], number: int = 1) -> Iterator[Excerpt]:
    for block in blocks:
        yield Excerpt(number, block)
        number += block.line_count()


def _within(piece: Excerpt, ranges: Iterable[LineRange], merge: bool = True) -> Iterator[Excerpt]:
    first, last = piece.number, piece.number + piece.spans.line_count()
    edges: list[int] = []
    for start, end in sorted(ranges):
        start, stop = max(start, first), min(end, last) + 1
        if start >= stop:
            continue
        if merge and edges and start <= edges[-1]:
            edges[-1] = max(edges[-1], stop)
        else:
            edges += start, stop
    if edges:
        inside = list(piece.spans.cut(edge - first for edge in edges))[1::2]
        for number, spans in zip(edges[::2], inside, strict=True):
            if spans.words or spans.gaps[0]:
                yield Excerpt(number, spans, piece.function)
