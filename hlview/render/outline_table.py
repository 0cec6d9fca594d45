"""An outline as a table for people to read."""

from collections.abc import Iterator

from hlview.base.patterns import pattern
from hlview.base.stand_ins import one_line
from hlview.render.markup import Markup
from hlview.structure.demangling import demangled, short_name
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
# Where standard output has no width of its own.
_USUAL_COLUMNS = 120
_DEEPEST_INDENT = 6
_NO_BREAK = "\N{NO-BREAK SPACE}"


def styles_of(kind: str) -> tuple[str, str]:
    """Also for the kinds that an outline does not show."""
    return SYMBOL_STYLES.get(kind, ("gutter", "text"))


def kernel_details(symbol: Symbol) -> list[tuple[str, str]]:
    """Lines about a kernel, its signature first, each with its style."""
    if symbol.kind != "kernel":
        return []
    return [
        ("text", demangled(symbol.mangled) if symbol.mangled else symbol.signature),
        *(("attribute", f"bounds: {bounds}") for bounds in symbol.launch_bounds()),
        *(("gpu.memory.shared", f"shared: {declaration}") for declaration in symbol.shared),
        ("gpu.sync", symbol.counts()),
        ("macro", symbol.stamped_by and f"from {symbol.stamped_by}"),
    ]


def outline_table(symbols: list[Symbol], markup: Markup, columns: int | None) -> Iterator[str]:
    """Members stand indented under their types. Other scopes show only in a file that has several."""
    digits = len(str(max(symbol.end for symbol in symbols)))
    shows_scopes = len({symbol.scope for symbol in symbols if _is_outermost(symbol)}) > 1
    labels = {kind: markup.styled(style, kind.ljust(11)) for kind, (style, _) in SYMBOL_STYLES.items()}
    wrappers = {kind: markup.wrappers(style) for kind, (_, style) in SYMBOL_STYLES.items()}
    dim, undim = markup.wrappers("gutter")
    no_end = " " * (digits + 1)
    for symbol in symbols:
        kind, line, end, depth = symbol.kind, symbol.line, symbol.end, symbol.depth
        lines = str(line).rjust(digits) + (f"-{end}".ljust(digits + 1) if end > line else no_end)
        nesting = "  " * (depth if depth < _DEEPEST_INDENT else _DEEPEST_INDENT)
        name = short_name(symbol.mangled) if symbol.mangled else symbol.name
        name = (name if name.isascii() and name.isidentifier() else one_line(name)).join(wrappers[kind])
        if shows_scopes and symbol.scope and _is_outermost(symbol):
            name = f"{dim}{one_line(symbol.scope)}::{undim}{name}"
        yield f"{dim}{lines}{undim}  {labels[kind]}  {nesting}{name}\n"
        if kind != "kernel":
            continue
        for style, text in kernel_details(symbol):
            indent = " " * (2 * digits + 18) + nesting
            for row in _rows(one_line(text), symbol.name, max(20, (columns or _USUAL_COLUMNS) - len(indent))):
                yield f"{indent}{markup.styled(style, row)}\n"


def _is_outermost(symbol: Symbol) -> bool:
    return not symbol.depth and symbol.kind not in ("macro", "launch")


def _rows(text: str, name: str, width: int) -> list[str]:
    """Keeps each parameter on one row, if it fits. Importing `textwrap` would add a fifth to a small file's outline."""
    if len(text) <= width:
        return [text] if text else []
    if width > 50:
        head, opener, parameters = text.partition(name + "(")
        template_end = head.rfind("> ") + 1 if head.startswith("template") else 0
        text = _in_whole_items(head[:template_end]) + head[template_end:] + opener + _in_whole_items(parameters)
    rows, start, indent = [], 0, ""
    while start < len(text):
        end = start + width - len(indent)
        blanks = (text.rfind(blank, start + 1, end + 1) for blank in (" ", _NO_BREAK) if end < len(text))
        end = next((at for at in blanks if at > 0), end)
        rows.append(indent + text[start:end].replace(_NO_BREAK, " "))
        start, indent = end + text.startswith((" ", _NO_BREAK), end), "  "
    return rows


def _in_whole_items(text: str) -> str:
    return pattern(r"[ ] (?<!,.)").sub(_NO_BREAK, text)
