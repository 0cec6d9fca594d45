"""All that one pass over a file's spans tells: its symbols, regions and includes."""

from collections.abc import Iterable

from hlview.structure.fact_lists import Facts, News
from hlview.structure.fact_reader import FactReader
from hlview.structure.stamps import HeaderMacros
from hlview.syntax.engine.spans import Spans

__all__ = ["FactReader", "Facts", "News", "facts_of"]


def facts_of(blocks: Iterable[Spans], file: str = "", headers: HeaderMacros | None = None, focus: str = "") -> Facts:
    """See `FactReader` for `focus`."""
    facts, reader = Facts(), FactReader(file, headers, focus=focus)
    for block in blocks:
        facts.take(reader.add(block))
    facts.take(reader.finish())
    return facts
