"""Reading kernels: the outline, jumps, GPU features, built-in help and the architecture."""

import textwrap
from collections.abc import Iterator
from itertools import starmap

from hlview.errors import InputError
from hlview.render.outline_table import SYMBOL_STYLES, kernel_details
from hlview.structure.excerpts import FEATURES
from hlview.structure.preprocessor.branches import known_macros
from hlview.structure.symbols import Symbol
from hlview.syntax.engine.kinds import HUNK_HEADER, kinds_of
from hlview.tui import words
from hlview.tui.commands import jumps, searching
from hlview.tui.keys import Command, bind
from hlview.tui.modes import Choice, Picker, Prompt, Reading, Styled, Task
from hlview.tui.pager import Pager
from hlview.tui.query import Query, kinds_query

_OUTLINE_WIDTH = 40
_BUILT_IN = kinds_of("gpu", "asm.instruction", "function.builtin", "function.api")
_SHORT_KINDS = {"host-device": "both"}


def show_outline(pager: Pager, _: int) -> Iterator[None]:
    yield from pager.until(lambda: pager.document.is_scanned)
    symbols = sorted((symbol for symbol in pager.document.scan.symbols if symbol.name), key=lambda symbol: symbol.line)
    if not symbols:
        raise InputError("nothing to outline here")
    origin, view = pager.spot(), pager.view

    def choice(symbol: Symbol) -> Choice[Symbol]:
        kind_style, name_style = SYMBOL_STYLES[symbol.kind]
        styled = [(kind_style, f"{_SHORT_KINDS.get(symbol.kind, symbol.kind):<7}"), (name_style, symbol.name)]
        return Choice(f"{symbol.kind}/{symbol.name}", symbol, styled)

    def accept(symbol: Symbol) -> None:
        pager.remember(origin)
        jumps.show_symbol(pager, symbol)

    def restore() -> None:
        view.top, view.cursor = origin.top, origin.cursor

    picker = Picker("Outline", list(map(choice, symbols)), accept, _OUTLINE_WIDTH)
    picker.index = max(0, sum(symbol.line <= view.cursor[0] + 1 for symbol in symbols) - 1)
    picker.on_move, picker.on_cancel = lambda symbol: jumps.show_symbol(pager, symbol), restore
    picker.details = lambda symbol: [[detail] for detail in kernel_details(symbol)[1:]]
    picker.hint = "type to filter · enter goes there · esc goes back"
    pager.mode = picker


def _step(forward: bool) -> Command:
    def command(pager: Pager, count: int) -> Iterator[None]:
        document, view = pager.document, pager.view
        yield from pager.until(lambda: document.scan.language or document.is_scanned)
        for _ in range(min(count, 1000) or 1):
            if document.scan.language == "diff":
                yield from _to_hunk(pager, forward)
                continue
            number, functions = view.cursor[0] + 1, document.scan.functions
            yield from pager.until(lambda: document.is_scanned or (functions and functions[-1].line > number))  # noqa: B023
            beyond = [each for each in functions if (each.line > number if forward else each.line < number)]
            if not beyond:
                pager.say("no more functions")
                return
            jumps.show_symbol(pager, beyond[0] if forward else beyond[-1])

    return command


def _to_hunk(pager: Pager, forward: bool) -> Iterator[None]:
    search = pager.buffer.search_for(kinds_query("hunk", HUNK_HEADER), None, 0)
    assert search is not None
    view = pager.view
    top, cursor = view.top, view.cursor
    yield from searching.find(pager, search, (cursor[0], 0), forward)
    search.cancel()
    if pager.message:
        view.top, view.cursor = top, cursor
        pager.say("no more hunks")
    else:
        view.go_to(view.cursor, rows_above=0)


def _pick_feature(filters: bool) -> Command:
    def command(pager: Pager, _: int) -> None:
        def accept(query: Query) -> Task:
            if filters:
                return searching.filter_by(pager, query)
            pager.remember()
            pager.searches_forward = True
            return searching.search_for(pager, query, pager.view.cursor, forward=True)

        features = {"all": "".join(FEATURES.values()), **FEATURES}
        choices = [Choice(name, kinds_query(name, kinds), [("", name)]) for name, kinds in features.items()]
        pager.mode = Picker("Show only" if filters else "Step through", choices, accept, side_width=22)

    return command


def explain_word(pager: Pager, _: int) -> Iterator[None]:
    from hlview.reference import explain

    yield from pager.until(lambda: pager.document.is_scanned or pager.view.cursor[0] < len(pager.document.scan.painted))
    document, view = pager.document, pager.view
    found = None
    # The cursor rests on a line's first word, so go on to the line's next built-in.
    for position in (view.cursor, *words.next_of_kinds(document, view.cursor, _BUILT_IN)):
        if found := next(filter(None, starmap(explain, words.names_at(document, position))), None):
            view.cursor = position
            break
    if not found:
        pager.say(f"{words.word_at(pager.document, pager.view.cursor) or 'this'} is not a built-in; w moves the cursor")
        return

    def lines(width: int) -> list[Styled]:
        paragraphs = [
            (style, text)
            for each in found
            for style, text in (
                *(("function.builtin", line) for line in each.signature.splitlines()),
                ("", each.summary),
                ("comment", each.counterpart and f"Counterpart: {each.counterpart}"),
            )
        ]
        return [[(style, row)] for style, text in paragraphs for row in textwrap.wrap(text, max(10, width))]

    pager.mode = Reading(f"{found[0].name} ({', '.join(each.language for each in found)})", lines)


def change_architecture(pager: Pager, _: int) -> None:
    def accept(text: str) -> None:
        arch = text.strip() or None
        known_macros((), (), arch)
        pager.settings = pager.settings.but(arch=arch)
        pager.rescan()

    pager.mode = Prompt("architecture (such as sm_90; empty for any): ", pager.histories["arch"], accept)


BINDINGS = [
    bind("o", "the outline", show_outline),
    bind("]", "the next function, or hunk of a diff", _step(forward=True)),
    bind("[", "the previous function or hunk", _step(forward=False)),
    bind("D ctrl+]", "go to the definition, or the included file", jumps.go_to_definition),
    bind("L", "go to this kernel's launches", jumps.go_to_launches),
    bind("ctrl+o backspace", "go back", jumps.go_back),
    bind("K", "explain the built-in under the cursor", explain_word),
    bind("x", "step through barriers, atomics and so on, with n", _pick_feature(filters=False)),
    bind("X", "show only the lines with those", _pick_feature(filters=True)),
    bind("A", "choose the architecture whose branches are live", change_architecture),
]
