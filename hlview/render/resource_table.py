"""Kernels' resources as a table for people to read."""

from collections.abc import Iterator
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

_WIDEST_PADDED = 80
_ON_THE_LEFT = ("arch", "limit", "loads", "stores")
_SHORTER = {"registers": "regs", "occupancy": "occ."}
_BLOCK_MARKS = {"bounds": "†", "launch": "‡", "default": "*", "option": " "}
_LEGEND = {"†": "† from the launch bounds", "‡": "‡ from the launch", "*": "* assumed; --block sets it"}


def _cells(kernel: Kernel, block: int | None) -> dict[str, str]:
    occupancy = occupancy_of(kernel, block)
    *figures, (last, percentage) = summaries.figures(kernel, block).items() or [("occupancy", "?")]
    loads, stores = map(summaries.widths, kernel.accesses) if kernel.accesses else "??"
    return {
        "arch": one_line(kernel.arch),
        **dict(figures),
        "block": f"{occupancy.block}{_BLOCK_MARKS[occupancy.block_from]}",
        last: percentage,
        "limit": "-" if occupancy.fraction == 1 else occupancy.limited_by or "?",
        "loads": loads,
        "stores": stores,
    }


def resource_table(kernels: list[Kernel], block: int | None, markup: Markup, columns: int | None) -> Iterator[str]:
    for _, pieces in resource_rows(kernels, block, columns):
        yield "".join(starmap(markup.styled, pieces)) + "\n"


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
        marks |= {cells["block"][-1] for _, _, cells in entries}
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


def _table(entries: list[tuple[str, Kernel, dict[str, str]]], columns: int | None) -> Iterator[Row]:
    headings = {key: _SHORTER.get(key, key) for _, _, cells in entries for key in cells}
    if not any(kernel.accesses for _, kernel, _ in entries):
        del headings["loads"], headings["stores"]
    widths = {
        key: max(len(text), *(len(cells.get(key, "")) for *_, cells in entries)) for key, text in headings.items()
    }
    name_width = min(columns or _WIDEST_PADDED, max(6, *(width_of(name) for name, _, _ in entries)))
    needed = sum(widths.values()) + 2 * len(widths)
    is_beside = not columns or name_width + needed <= columns
    gap = "  " if is_beside or not columns or needed <= columns else " "
    widths[list(widths)[-1]] = 0

    def line(cells: dict[str, str], styles: dict[str, str]) -> list[Piece]:
        return [
            (
                styles.get(key, "text"),
                gap + (str.ljust if key in _ON_THE_LEFT else str.rjust)(cells.get(key, ""), width),
            )
            for key, width in widths.items()
        ]

    yield None, [("gutter", "kernel".ljust(name_width) * is_beside + "".join(text for _, text in line(headings, {})))]
    last = None
    for name, kernel, cells in entries:
        start = [("gpu.kernel", name), ("text", " " * (name_width - width_of(name)))] if is_beside else []
        if name != last and not is_beside:
            yield kernel, [("gpu.kernel", name)]
        styles = {"arch": "gutter", "spills": "removed.sign" if summaries.has_spills(kernel) else "text"}
        yield kernel, start + line(cells, styles)
        last = name
