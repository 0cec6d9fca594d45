"""Finds where conditionals begin in a text. Without flags, nothing before that can be dead."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, compress

from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import Spans

_UNCONDITIONAL = {"#include", "#define", "#undef", "#pragma"}


def from_first_conditional(
    blocks: Iterable[Spans], dim: Callable[[Iterable[Spans]], Iterator[Spans]]
) -> Iterator[Spans]:
    """Gives `dim` the blocks from the first that may open one. Many first screens then need not load it."""
    blocks = iter(blocks)
    for block in blocks:
        directives = compress(block.words, map(k.DIRECTIVE.__eq__, block.kinds)) if k.DIRECTIVE in block.kinds else ()
        if k.KERNEL_START in block.kinds or not _UNCONDITIONAL.issuperset(directives):
            yield from dim(chain([block], blocks))
            return
        yield block
