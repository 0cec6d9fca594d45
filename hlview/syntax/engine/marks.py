"""Puts into spans what a search of their text found: better kinds for some stretches, and empty marker words."""

from collections import deque
from collections.abc import Iterable, Iterator

from hlview.syntax.engine.spans import Spans

# A start, an end and a kind. The offsets are in the whole text, within one line, and equal for a marker.
Mark = tuple[int, int, str]


def marked(blocks: Iterable[Spans], marks: Iterable[Mark]) -> Iterator[Spans]:
    """`blocks` hold whole lines. Marks at one place keep their order, and one that overlaps an earlier is dropped."""
    waiting = deque(sorted(marks, key=lambda mark: mark[:2]))
    start = 0
    for block in blocks:
        text = block.text() if waiting else ""
        end = start + len(text) + (not text.endswith("\n"))
        edges, kinds = [0], []
        while waiting and waiting[0][0] < end:
            first, last, kind = waiting.popleft()
            if first - start >= edges[-1]:
                edges += first - start, min(last - start, len(text))
                kinds.append(kind)
        start += len(text)
        if not kinds:
            yield block
            continue
        pieces = list(block.cut_at_offsets(edges[1:]))
        stretches = (text[first:last] for first, last in zip(edges[1::2], edges[2::2], strict=True))
        pieces[1::2] = [Spans(["", ""], [stretch], kind) for stretch, kind in zip(stretches, kinds, strict=True)]
        yield Spans.join(pieces)
