"""All that one pass over a file's spans tells: its symbols, regions and includes."""

from collections.abc import Iterable

from hlview.structure.fact_lists import Facts, News
from hlview.structure.fact_reader import FactReader
from hlview.structure.stamps import HeaderMacros
from hlview.structure.symbols import Symbol
from hlview.syntax.engine.spans import Spans

__all__ = ["FactReader", "Facts", "News", "facts_of", "symbols_named"]


def facts_of(blocks: Iterable[Spans], file: str = "", headers: HeaderMacros | None = None, focus: str = "") -> Facts:
    """See `FactReader` for `focus`."""
    facts, reader = Facts(), FactReader(file, headers, focus=focus)
    for block in blocks:
        facts.take(reader.add(block))
    facts.take(reader.finish())
    return facts


def symbols_named(name: str, last_line: int, blocks: Iterable[Spans], reader: FactReader) -> list[Symbol]:
    """Reads no further than it takes to see the end of those that begin by `last_line`."""
    found: dict[int, Symbol] = {}
    number = 1
    for block in blocks:
        found |= reader.add(block).symbols
        number += block.line_count()
        is_open = any(not each.end and each.name in (name, "") and each.kind != "namespace" for each in found.values())
        if number > last_line and not is_open and not reader.is_in_header:
            break
        found = {place: each for place, each in found.items() if each.name in (name, "") or each.mangled == name}
    found |= reader.finish().symbols
    return [each for each in found.values() if name in (each.name, each.mangled) and each.kind != "launch"]
