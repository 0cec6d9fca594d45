"""Jumps to definitions, launches and included files."""

import os
from collections.abc import Callable, Generator, Iterator
from pathlib import Path

from hlview.errors import InputError
from hlview.project.sources import symbols_named
from hlview.structure.symbols import Symbol, function_at, is_named, no_such_function
from hlview.syntax.engine import kinds as k
from hlview.tui.commands import files
from hlview.tui.commands.outline import show_symbol
from hlview.tui.features import Feature, bind
from hlview.tui.model import words
from hlview.tui.model.modes import Task
from hlview.tui.model.picker import Choice, Picker
from hlview.tui.pager import Pager

_CALLS = k.LAUNCHED_KERNEL + k.DECLARED_KERNEL + k.CALL + k.METHOD_CALL + k.MACRO_CALL
_DEFINABLE = _CALLS + k.kinds_of("macro") + k.TYPE + k.ENDS_IN_T + k.CAPITALISED


def _jump(pager: Pager, path: str, symbol: Symbol) -> Iterator[None]:
    pager.remember()
    if path != pager.path:
        pager.unvisited.pop(path, None)
        yield from files.open_file(pager, path)
    yield from pager.until_line(symbol.line + pager.view.height)
    show_symbol(pager, symbol)


def _offer(pager: Pager, noun: str, plural: str, name: str, found: list[tuple[str, Symbol]]) -> Task:
    if not found:
        raise InputError(f"no {noun} of {name} in " + ("the open files" if len(pager.tree.paths) > 1 else "this file"))
    if len(found) == 1:
        return _jump(pager, *found[0])
    choices = []
    for path, symbol in found:
        place = f"{os.path.basename(path)}:{symbol.line}"
        preview = pager.document.text[symbol.line - 1].strip()[:200] if path == pager.path else os.path.dirname(path)
        choices.append(
            Choice(
                f"{path}:{symbol.line}",
                (path, symbol),
                [("gutter", f"{symbol.kind:<12}"), ("header", place), ("", f"  {preview}")],
            )
        )
    pager.mode = Picker(f"{plural} of {name}", choices, lambda target: _jump(pager, *target))
    return None


def _find(
    pager: Pager, name: str, wanted: Callable[[Symbol], bool], everywhere: bool = False
) -> Generator[None, None, list[tuple[str, Symbol]]]:
    """The symbols of this file, and those of the other open files if there are none or `everywhere` is set."""
    yield from pager.until(lambda: pager.document.is_scanned and pager.tree.is_listed)
    found = [(pager.path, symbol) for symbol in pager.document.scan.symbols if wanted(symbol)]
    if everywhere or not found:
        others = [path for path in pager.tree.paths if path != pager.path]
        yield from pager.until(
            pager.in_thread(lambda: found.extend(symbols_named(name, wanted, others, pager.settings)))
        )
    return found


def go_to_definition(pager: Pager, _: int) -> Iterator[None]:
    document, (index, _offset) = pager.document, pager.view.cursor
    yield from pager.until(lambda: document.is_scanned)
    if index >= len(document.text):
        return
    text, painted = document.text[index], document.painted(index)
    if k.HEADER in painted:
        yield from _open_included(pager, text[painted.index(k.HEADER) + 1 : painted.rindex(k.HEADER)])
        return
    name = words.word_at(document, pager.view.cursor)
    start, _ = words.word_span(text, pager.view.cursor[1]) or (0, 0)
    # The cursor rests on a line's first word, so go on to the line's next call if that one can have no definition.
    is_known = painted[start : start + 1] in _DEFINABLE or any(symbol.name == name for symbol in document.scan.symbols)
    if not is_known and (calls := words.next_of_kinds(document, pager.view.cursor, _CALLS)):
        name = words.word_at(document, calls[0])
    if not name.isidentifier():
        raise InputError("put the cursor on a name, with w or the mouse")
    if any(
        symbol.kind == "kernel" and (symbol.name, symbol.line) == (name, index + 1) for symbol in document.scan.symbols
    ):
        yield from go_to_launches(pager, 0)
        return
    found = yield from _find(pager, name, lambda symbol: symbol.name == name and symbol.kind != "launch")
    yield from _offer(pager, "definition", "Definitions", name, found) or ()


def go_to_launches(pager: Pager, _: int) -> Iterator[None]:
    document = pager.document
    yield from pager.until(lambda: document.is_scanned)
    name = words.word_at(document, pager.view.cursor)
    if not any(symbol.name == name and symbol.kind in ("kernel", "launch") for symbol in document.scan.symbols):
        around = function_at(document.scan.functions, pager.view.cursor[0] + 1)
        if around is None or around.kind != "kernel":
            raise InputError("the cursor is not in a kernel")
        name = around.name
    found = yield from _find(
        pager, name, lambda symbol: (symbol.name, symbol.kind) == (name, "launch"), everywhere=True
    )
    yield from _offer(pager, "launch", "Launches", name, found) or ()


def _open_included(pager: Pager, header: str) -> Iterator[None]:
    yield from pager.until(lambda: pager.tree.is_listed)
    folders = Path(os.path.abspath(pager.path)).parents
    candidates = [os.path.join(folder, inside, header) for folder in folders for inside in ("", "include")]
    candidates[1:1] = [path for path in pager.tree.paths if ("/" + path).endswith("/" + header)]
    if (path := next((each for each in candidates if os.path.isfile(each)), None)) is None:
        raise InputError(f"cannot find {header}")
    known = {os.path.abspath(each): each for each in pager.tree.paths}
    pager.remember()
    yield from files.open_file(
        pager, known.get(os.path.abspath(path)) or min(os.path.relpath(path), os.path.normpath(path), key=len)
    )


def go_to_function(pager: Pager, name: str) -> Iterator[None]:
    found = yield from _find(pager, name.rpartition("::")[2], lambda symbol: is_named(symbol, name))
    if not found:
        raise InputError(no_such_function(name, (function.name for function in pager.document.scan.functions)))
    yield from _jump(pager, *found[0])
    pager.buffer.marked += ((found[0][1].line, found[0][1].line),)


def _start(pager: Pager) -> Task:
    return go_to_function(pager, pager.settings.kernels[0]) if pager.settings.kernels else None


FEATURE = Feature(
    "Kernels",
    [
        bind("D ctrl+]", "go to the definition, or the included file", go_to_definition),
        bind("L", "go to this kernel's launches", go_to_launches),
    ],
    on_start=_start,
)
