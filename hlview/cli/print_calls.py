"""`--calls`: the tree of what a function calls; with `--only`, the lines in all of it that use a feature."""

from collections.abc import Iterable, Iterator

from hlview.base.output import complain
from hlview.base.settings import LineRange, Settings
from hlview.cli.lookups import Lookup, Row, look_up, subject_of
from hlview.cli.print_files import format_for
from hlview.errors import InputError
from hlview.project.calls import Call, callees, totals
from hlview.render.outline_table import styles_of
from hlview.structure.excerpts import LinePicker
from hlview.structure.symbols import Symbol, counted


def run(subject: str, paths: list[str], settings: Settings) -> int:
    what = subject_of(subject)

    def answer(lookup: Lookup) -> int:
        calls = callees(lookup.codebase, what)
        if settings.only:
            with lookup.working():
                found = list(calls)
            return _print_lines(found, lookup, settings, subject)
        rows = _with_totals_first(calls) if lookup.is_json else _with_totals_last(calls)
        return lookup.show(rows, _row, _json, f"no function '{subject}'")

    return look_up(paths, settings, answer, what)


def call_row(call: Call, file: str, line: int) -> Row:
    symbol = call.symbol
    owner = symbol.scope.rpartition("::")[2] + "::" if symbol.depth and symbol.scope else ""
    return [
        ("text", "  " * call.depth),
        (styles_of(symbol.kind)[1], owner + symbol.name),
        ("gutter", f"  {file}:{line}"),
        ("gpu.sync", "  " + facts if (facts := _facts(symbol)) else ""),
        ("comment", f"  ({call.note})" if call.note else ""),
    ]


def call_json(call: Call) -> dict[str, object]:
    symbol = call.symbol
    return {
        "depth": call.depth, "name": symbol.name, "file": symbol.file, "line": symbol.line, **_facts_json(symbol),
        "kind": symbol.kind, "scope": symbol.scope, "call_file": call.file, "call_line": call.line,
        "followed": call.is_followed, "note": call.note,
    }  # fmt: skip


def _facts(symbol: Symbol) -> str:
    return ", ".join(filter(None, (symbol.counts(), counted({"shared declaration": len(symbol.shared)}))))


def _facts_json(symbol: Symbol) -> dict[str, object]:
    return {
        "barriers": symbol.barriers, "atomics": symbol.atomics, "shared": symbol.shared,
        "warp_operations": symbol.warp_operations,
    }  # fmt: skip


# A row of a tree; and with its root, or after its last row, the whole tree.
_Entry = tuple[Call | None, list[Call]]


def _with_totals_last(calls: Iterable[Call]) -> Iterator[_Entry]:
    tree: list[Call] = []
    for call in calls:
        if tree and not call.depth:
            yield None, tree
            tree = []
        tree.append(call)
        yield call, []
    yield None, tree


def _with_totals_first(calls: Iterable[Call]) -> Iterator[_Entry]:
    for call, tree in _with_totals_last(calls):
        if call is None:
            yield from ((each, [] if each.depth else tree) for each in tree)


def _row(entry: _Entry) -> Row:
    call, tree = entry
    if call:
        return call_row(call, call.symbol.file, call.symbol.line)
    return [
        ("gutter", f"{tree[0].symbol.name} with all that it calls: "),
        ("gpu.sync", _facts(totals(tree)) or "no barriers, atomics or shared memory"),
        ("comment", f"  ({doubt})" if (doubt := _doubt(tree)) else ""),
    ]


def _json(entry: _Entry) -> dict[str, object]:
    call, tree = entry
    assert call is not None
    return call_json(call) | ({"total": _facts_json(totals(tree))} if tree else {})


def _doubt(calls: list[Call]) -> str:
    unfollowed = counted({"call": sum(not call.is_followed for call in calls)})
    return unfollowed and f"{unfollowed} not followed"


def _print_lines(calls: list[Call], lookup: Lookup, settings: Settings, subject: str) -> int:
    extents: dict[str, list[LineRange]] = {}
    for call in calls:
        if call.is_followed:
            extents.setdefault(call.symbol.file, []).append((call.symbol.start, call.symbol.end))
    output = format_for(settings, lookup.look, several=True)
    pieces = [
        piece
        for path, ranges in extents.items()
        for piece in output.file(
            path,
            LinePicker(settings.but(ranges=tuple(ranges), kernels=())).excerpts(
                lookup.codebase.scanned(path, headers=False).blocks
            ),
            {},
        )
    ]
    if not pieces:
        doubt = _doubt(calls)
        raise InputError(f"no {' or '.join(settings.only)} in {subject} or what it calls" + f" ({doubt})" * bool(doubt))
    lookup.write(output.start(subject) + "".join(pieces) + output.finish())
    if doubt := _doubt(calls):
        complain(f"{doubt}, so there may be more; --calls without --only shows which")
    return int(lookup.codebase.has_skipped)
