"""The outline, and stepping through functions and GPU features."""

from collections.abc import Iterable, Iterator

from hlview.errors import InputError
from hlview.render.outline_table import SYMBOL_STYLES, kernel_details
from hlview.structure.excerpts import FEATURES
from hlview.structure.symbols import Symbol
from hlview.syntax.engine.kinds import HUNK_HEADER
from hlview.tui.commands import searching
from hlview.tui.features import Command, Feature, bind
from hlview.tui.model.modes import Task
from hlview.tui.model.picker import Choice, Picker
from hlview.tui.model.query import kinds_query
from hlview.tui.pager import Pager

_DEEPEST = 3
_ROOM_FOR_DETAILS = 38
_FEATURE_WORDS = {
    "sync": "barriers and fences",
    "shared": "shared memory",
    "atomic": "atomic operations",
    "warp": "shuffles and votes",
    "launch": "kernel launches",
    "asm": "inline assembly",
}
_SHORT_KINDS = {"host-device": "both"}


def show_symbol(pager: Pager, symbol: Symbol) -> None:
    if symbol.line <= len(pager.document.text):
        offset = symbol.column - 1
        pager.pane.aim(
            (symbol.line - 1, offset), min(symbol.line - (symbol.start or symbol.line) + 3, pager.view.height // 2)
        )


def _kernels_first(symbols: list[Symbol]) -> list[Symbol]:
    """What is declared inside a kernel goes with it."""
    kernels: list[Symbol] = []
    others: list[Symbol] = []
    end = 0
    for symbol in symbols:
        end = max(end, symbol.end, symbol.line) if symbol.kind == "kernel" else end
        (kernels if symbol.line <= end else others).append(symbol)
    return kernels + others


def _choices(pager: Pager, symbols: list[Symbol]) -> Iterator[Choice[Symbol]]:
    digits, suffixes = len(str(len(pager.document.text))), pager.buffer.suffixes.values()
    kinds = {kind: (style, f"{_SHORT_KINDS.get(kind, kind):<6} ") for kind, (style, _) in SYMBOL_STYLES.items()}
    for symbol in symbols:
        kind, name = symbol.kind, symbol.name
        number = str(symbol.line).rjust(digits) + " " + "  " * min(symbol.depth, _DEEPEST)
        styled = [("gutter", number), kinds[kind], (SYMBOL_STYLES[kind][1], name)]
        if suffixes:
            styled += [("gutter", "  " + text) for suffix in suffixes if (text := suffix(symbol))]
        yield Choice(f"{kind}/{name}", symbol, styled, 2)


def show_outline(pager: Pager, _: int) -> Iterator[None]:
    yield from pager.until(lambda: pager.document.is_scanned)
    if not (symbols := pager.document.facts.outline()):
        raise InputError(pager.document.scan.error or "nothing to outline here")
    origin, buffer, number = pager.spot(), pager.buffer, pager.view.cursor[0] + 1
    undo = pager.undoer()
    before = [symbol for symbol in symbols if (symbol.start or symbol.line) <= number]
    here = next((symbol for symbol in reversed(before) if number <= symbol.end), before[-1] if before else None)
    if len(symbols) >= pager.height - 1:
        symbols = _kernels_first(symbols)

    def preview(symbol: Symbol) -> None:
        undo()
        show_symbol(pager, symbol)

    def accept(symbol: Symbol) -> None:
        pager.remember(origin)
        preview(symbol)

    def next_kernel(_: Symbol) -> None:
        kernels = [index for index, choice in enumerate(picker.matches) if choice.value.kind == "kernel"]
        indexes = kernels or [index for index, choice in enumerate(picker.matches) if choice.value.is_function]
        if indexes:
            picker.move_to(next((index for index in indexes if index > picker.index), indexes[0]))

    picker = Picker("Outline", _choices(pager, symbols), accept, beside=True)
    picker.index = symbols.index(here) if here and number > 1 else 0
    picker.on_move, picker.on_cancel, picker.live_keys = preview, undo, {"tab": next_kernel}
    picker.details = lambda symbol: [
        *kernel_details(symbol)[1:],
        *(piece for more in buffer.details.values() for piece in more(symbol)),
    ]
    picker.widest = max(picker.widest, _ROOM_FOR_DETAILS)
    picker.hint = "type to filter · tab finds a kernel · enter goes there · esc goes back"
    pager.mode = picker


def _step(forward: bool) -> Command:
    def command(pager: Pager, count: int) -> Iterator[None]:
        document, view = pager.document, pager.view
        yield from pager.until(lambda: document.scan.language or document.is_scanned)
        for _ in range(min(count, 1000) or 1):
            if document.scan.traits.is_diff:
                yield from _to_hunk(pager, forward)
                continue
            number, functions = view.cursor[0] + 1, document.facts.functions
            yield from pager.until(lambda: document.is_scanned or (functions and functions[-1].line > number))  # noqa: B023
            beyond = [each for each in functions if (each.line > number if forward else each.line < number)]
            if not beyond:
                # A build that starts with words of its own is not known for one until its first message.
                pager.say("no more functions" if functions or document.is_loaded else "nothing to step to yet")
                return
            show_symbol(pager, beyond[0] if forward else beyond[-1])
            yield from pager.breathe()

    return command


def _to_hunk(pager: Pager, forward: bool) -> Iterator[None]:
    search = pager.pane.search_for(kinds_query("hunk", HUNK_HEADER), None, 0)
    assert search is not None
    view = pager.view
    top, cursor = view.top, view.cursor
    # Beside a graph, a header does not start its line.
    yield from searching.find(pager, search, (cursor[0] + 1, -1) if forward else (cursor[0], 0), forward)
    search.cancel()
    if pager.message:
        view.top, view.cursor = top, cursor
        pager.say("no more hunks")
    else:
        view.go_to(view.cursor, rows_above=0)


def feature_choices(names: Iterable[str]) -> list[Choice[str]]:
    return [
        Choice(f"{name} {words}", name, [("", name.ljust(8)), ("gutter", words)])
        for name in names
        for words in [_FEATURE_WORDS.get(name, "")]
    ]


def _pick_feature(filters: bool) -> Command:
    def command(pager: Pager, _: int) -> None:
        def accept(name: str) -> Task:
            query = kinds_query(name, FEATURES.get(name, "".join(FEATURES.values())))
            if filters:
                return searching.filter_by(pager, query)
            pager.remember()
            pager.searching.is_forward = True
            return searching.search_for(pager, query, pager.view.cursor, forward=True)

        choices = feature_choices(["all", *FEATURES])
        pager.mode = Picker("Show only" if filters else "Step through", choices, accept, beside=True)

    return command


FEATURE = Feature(
    "Kernels",
    [
        bind("o", "the outline", show_outline),
        bind("]", "the next function, or hunk of a diff", _step(forward=True)),
        bind("[", "the previous function or hunk", _step(forward=False)),
        bind("x", "step through barriers, atomics and so on, with n", _pick_feature(filters=False)),
        bind("X", "show only the lines with those", _pick_feature(filters=True)),
    ],
)
