"""What is drawn around the source and the instructions: gutters, the status line and the outline's figures."""

import os
from collections.abc import Callable, Mapping

from hlview.render.gutter import Column
from hlview.source.places import Place
from hlview.structure.demangling import short_name
from hlview.structure.symbols import Symbol
from hlview.toolchain import summaries
from hlview.toolchain.choosing import instantiations
from hlview.toolchain.code import shown_frame
from hlview.toolchain.links import Cost
from hlview.tui.model.assembly import Assembly, Origin, Shown
from hlview.tui.model.buffer import Buffer
from hlview.tui.model.text import Position, Styled

KEY = "assembly"
_MOST_DETAILED = 6
# For each figure of a line's cost: its letter in the gutter, its style there, and its name.
_FIGURES = (("i", "gutter", "instruction"), ("r", "gutter", "live register"), ("s", "removed.sign", "spill"))


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _column(style: str, texts: Mapping[int, str]) -> Column:
    return Column(max(map(len, texts.values())), lambda number: (style, texts.get(number, "")))


def mark_source(buffer: Buffer, path: str, origin: Origin, shown: Shown | None) -> None:
    """`path` is the buffer's real one."""
    _mark_outline(buffer, path, origin)
    costs: Mapping[int, Cost] = shown.links.costs.get(path, {}) if shown else {}
    for place, (letter, style, _) in enumerate(_FIGURES):
        if texts := {number: f"{cost[place]}{letter}" for number, cost in costs.items() if cost[place]}:
            buffer.columns[f"{KEY} {letter}"] = _column(style, texts)

    def describe(index: int) -> Styled:
        figures = [
            _counted(count, noun)
            for count, (*_, noun) in zip(costs.get(index + 1, ()), _FIGURES, strict=False)
            if count
        ]
        return [("status.accent", ", ".join(figures))] if figures else []

    if costs:
        buffer.describe = describe


def unmark_sources(state: Assembly) -> None:
    for buffer in state.marked:
        if any(key.startswith(KEY) for key in buffer.columns):
            buffer.describe = None
        for marks in (buffer.columns, buffer.tints, buffer.details, buffer.suffixes):
            for key in [key for key in marks if key.startswith(KEY)]:
                del marks[key]
    if state.buffer:
        state.buffer.tints.pop(KEY, None)
    state.marked, state.followed = {}, None


def _mark_outline(buffer: Buffer, path: str, origin: Origin) -> None:
    kernels, block = [each for each in origin.build.kernels if each.registers is not None], origin.settings.block

    def suffix(symbol: Symbol) -> str:
        found = instantiations(kernels, path, symbol) if symbol.kind == "kernel" else []
        return summaries.brief(found) if found else ""

    def details(symbol: Symbol) -> Styled:
        found = instantiations(kernels, path, symbol) if symbol.kind == "kernel" else []
        rows = []
        for kernel in found[:_MOST_DETAILED]:
            label = short_name(kernel.symbol).removeprefix(symbol.name) if len(found) > 1 else kernel.arch
            rows.append(("attribute", f"{label}: {', '.join(summaries.summary(kernel, block))}"))
        return rows + [("gutter", f"and {len(found) - _MOST_DETAILED} more")] * (len(found) > _MOST_DETAILED)

    buffer.suffixes[KEY], buffer.details[KEY] = suffix, details


def mark_instructions(buffer: Buffer, shown: Shown, preferred: Callable[[], str]) -> None:
    """For a listing that hlview has made. Its gutter has the source's line numbers, in place of its own."""
    links, listing = shown.links, shown.links.listing
    home, spills = listing.home(), set(listing.spills)

    def source_line(number: int) -> tuple[str, str]:
        frame = shown_frame(links.chain_at(number - 1), home)
        return "gutter", str(frame[1]) if frame else ""

    def offset(number: int) -> tuple[str, str]:
        found = listing.offsets[number - 1] if number <= len(listing.offsets) else -1
        return "gutter", f"{found:04x}" if found >= 0 else ""

    def live(number: int) -> tuple[str, str]:
        return "gutter", f"{count}r" if number <= len(links.live) and (count := links.live[number - 1]) else ""

    def describe(index: int) -> Styled:
        frames = " ← ".join(f"{os.path.basename(path)}:{number}" for path, number in links.chain_at(index))
        return [("status.accent", frames or "no source line"), ("", "  a spill" * (index in spills))]

    def place_of(position: Position) -> Place | None:
        frame = links.frame_at(position[0], preferred())
        return Place(*frame) if frame else None

    last_line = max((number for costs in links.costs.values() for number in costs), default=0)
    buffer.numbers = [Column(max(3, len(str(last_line))), source_line)] if last_line else ()
    buffer.columns = {}
    if (last_offset := max(listing.offsets, default=-1)) >= 0:
        buffer.columns["offset"] = Column(len(f"{last_offset:04x}"), offset)
    if links.live:
        buffer.columns["live"] = Column(len(str(max(links.live))) + 1, live)
    if spills:
        buffer.columns["spill"] = Column(1, lambda number: ("removed.sign", "s" * (number - 1 in spills)))
    buffer.describe, buffer.place_of = describe, place_of
