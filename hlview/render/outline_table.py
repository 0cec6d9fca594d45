"""An outline as a table for people to read."""

import textwrap
from collections.abc import Iterator

from hlview.base.stand_ins import one_line
from hlview.render.listing import Markup
from hlview.structure.symbols import Symbol

# The style of each kind's label, and of its name.
SYMBOL_STYLES = {
    "kernel": ("gpu.qualifier", "gpu.kernel"),
    "device": ("gpu.qualifier", "function.definition"),
    "host-device": ("gpu.qualifier", "function.definition"),
    "host": ("gutter", "function.definition"),
    "launch": ("gpu.launch", "text"),
    "type": ("gutter", "type"),
    "macro": ("gutter", "macro"),
}


def kernel_details(symbol: Symbol) -> list[tuple[str, str]]:
    """Lines about a kernel, its signature first, each with its style."""
    if symbol.kind != "kernel":
        return []
    return [
        ("text", symbol.signature),
        *(("attribute", f"bounds: {bounds}") for bounds in symbol.launch_bounds()),
        *(("gpu.memory.shared", f"shared: {declaration}") for declaration in symbol.shared),
        ("gpu.sync", symbol.counts()),
    ]


def outline_table(symbols: list[Symbol], markup: Markup, columns: int | None) -> Iterator[str]:
    digits = len(str(max(symbol.end for symbol in symbols)))
    indent = " " * (2 * digits + 16)
    for symbol in symbols:
        label_style, name_style = SYMBOL_STYLES[symbol.kind]
        lines = f"{symbol.line:>{digits}}" + (f"-{symbol.end}" if symbol.end > symbol.line else "").ljust(digits + 1)
        label = markup.styled(label_style, symbol.kind.ljust(11))
        yield f"{markup.styled('gutter', lines)}  {label}  {markup.styled(name_style, one_line(symbol.name))}\n"
        for style, text in kernel_details(symbol):
            rows = (
                textwrap.wrap(text, max(20, columns - len(indent) - 2), subsequent_indent="  ") if columns else [text]
            )
            yield from (f"{indent}  {markup.styled(style, row)}\n" for row in rows if row)
