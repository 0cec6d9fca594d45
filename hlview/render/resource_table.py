"""Kernels' resources as a table for people to read."""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import groupby, starmap

from hlview.base.stand_ins import one_line
from hlview.render.gutter import Piece
from hlview.render.layout import width_of
from hlview.render.markup import Markup
from hlview.toolchain import summaries
from hlview.toolchain.code import Kernel
from hlview.toolchain.occupancy import occupancy_of

# A line of the table, and the kernel that it is about.
Row = tuple[Kernel | None, list[Piece]]
Cells = tuple[tuple[str, str], ...]

_WIDEST_PADDED = 80
_ON_THE_LEFT = ("arch", "limit", "loads", "stores")
_SHORTER = {"registers": "regs", "occupancy": "occ."}
_BLOCK_MARKS = {"bounds": "†", "launch": "‡", "default": "*", "option": " "}
_LEGEND = {"†": "† from the launch bounds", "‡": "‡ from the launch", "*": "* assumed; --block sets it"}


def _cells(kernel: Kernel, block: int | None) -> Cells:
    """By their columns' names."""
    loads, stores = map(summaries.widths, kernel.accesses) if kernel.accesses else "??"
    fields: tuple[object, ...] = kernel._replace(symbol="", part=0, place=None, accesses=None)
    figures = _figures(fields, block)
    return (*figures, ("loads", loads), ("stores", stores))


@lru_cache(1 << 14)  # A library's thousands of kernels have few different figures.
def _figures(fields: tuple[object, ...], block: int | None) -> Cells:
    kernel = Kernel._make(fields)
    occupancy = occupancy_of(kernel, block)
    *figures, percentage = summaries.figures(kernel, block).items() or [("occupancy", "?")]
    return (
        ("arch", one_line(kernel.arch)),
        *figures,
        ("block", f"{occupancy.block}{_BLOCK_MARKS[occupancy.block_from]}"),
        percentage,
        ("limit", "-" if occupancy.fraction == 1 else occupancy.limited_by or "?"),
    )


def resource_table(kernels: list[Kernel], block: int | None, markup: Markup, columns: int | None) -> Iterator[str]:
    styled = cache(markup.styled)
    for _, pieces in resource_rows(kernels, block, columns):
        yield "".join(starmap(styled, pieces)) + "\n"


def resource_json(kernels: list[Kernel], block: int | None, path: str) -> Iterator[str]:
    import json

    return (json.dumps(summaries.as_json(kernel, block) | {"file": path}) + "\n" for kernel in kernels)


def resource_rows(kernels: list[Kernel], block: int | None, columns: int | None) -> Iterator[Row]:
    """Each kernel's architectures stand together. Where the names leave no room, each has a line above its rows."""
    names = {symbol: one_line(name) for symbol, name in summaries.distinct_names(kernels).items()}
    order = {name: index for index, name in enumerate(dict.fromkeys(names.values()))}
    kernels = sorted(kernels, key=lambda kernel: (kernel.is_amd, order[names[kernel.symbol]]))
    marks = set()
    for _, same_vendor in groupby(kernels, key=lambda kernel: kernel.is_amd):
        entries = [(names[kernel.symbol], kernel, _cells(kernel, block)) for kernel in same_vendor]
        marks |= {dict(cells)["block"][-1] for cells in {cells for _, _, cells in entries}}
        yield from _table(entries, columns)
    legend = [text for mark, text in _LEGEND.items() if mark in marks]
    if any(map(summaries.has_spills, kernels)):
        legend.append("spills: bytes stored/loaded")
    if any(kernel.dynamic_shared is None for kernel in kernels):
        legend.append("+? dynamic shared memory, counted as none")
    yield from ((None, [("gutter", line)]) for line in _wrapped(" · ".join(legend), columns))


def _wrapped(text: str, columns: int | None) -> list[str]:
    if not columns or len(text) <= columns:
        return [text] if text else []
    import textwrap

    return textwrap.wrap(text, columns)


def _table(entries: list[tuple[str, Kernel, Cells]], columns: int | None) -> Iterator[Row]:
    different = list(map(dict, dict.fromkeys(cells for _, _, cells in entries)))
    headings = {key: _SHORTER.get(key, key) for cells in different for key in cells}
    widths = {key: max(len(text), *(len(cells.get(key, "")) for cells in different)) for key, text in headings.items()}
    has_accesses = any(kernel.accesses for _, kernel, _ in entries)
    accesses_go_below = has_accesses and columns and sum(widths.values()) + len(widths) > columns
    if accesses_go_below or not has_accesses:
        del widths["loads"], widths["stores"]
    name_width = min(columns or _WIDEST_PADDED, max(6, *(width_of(name) for name, _, _ in entries)))
    needed = sum(widths.values()) + 2 * len(widths)
    is_beside = not columns or name_width + needed <= columns
    gap = "  " if is_beside or not columns or needed <= columns else " "
    widths[list(widths)[-1]] = 0

    @cache
    def line(cells: Cells, has_spills: bool) -> list[Piece]:
        texts, styles = dict(cells), {"arch": "gutter", "spills": "removed.sign" if has_spills else "text"}
        return [
            (
                styles.get(key, "text"),
                gap + (str.ljust if key in _ON_THE_LEFT else str.rjust)(texts.get(key, ""), width),
            )
            for key, width in widths.items()
        ]

    titles = "".join(text for _, text in line(tuple(headings.items()), False))
    yield None, [("gutter", "kernel".ljust(name_width) * is_beside + titles)]
    last = None
    for name, kernel, cells in entries:
        start = [("gpu.kernel", name), ("text", " " * (name_width - width_of(name)))] if is_beside else []
        if name != last and not is_beside:
            yield kernel, [("gpu.kernel", name)]
        yield kernel, start + line(cells, summaries.has_spills(kernel))
        if accesses_go_below:
            yield kernel, [("text", f"{gap * 2}loads {cells[-2][1]}, stores {cells[-1][1]}")]
        last = name
