"""`--calls`: the tree of what a function calls; with `--only`, the lines in all of it that use a feature."""

from collections.abc import Iterable, Iterator

from hlview.base.output import complain
from hlview.base.settings import LineRange, Settings
from hlview.cli.lookups import Lookup, Row, look_up, subject_of
from hlview.cli.print_files import format_for
from hlview.errors import InputError
from hlview.project import call_totals
from hlview.project.calls import Call, callees
from hlview.project.fit import is_member
from hlview.render.outline_table import styles_of
from hlview.structure.excerpts import LinePicker
from hlview.structure.symbols import Symbol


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
    owner = symbol.scope.rpartition("::")[2] + "::" if symbol.scope and is_member(symbol) else ""
    return [
        ("text", "  " * call.depth),
        (styles_of(symbol.kind)[1], owner + symbol.name),
        ("gutter", f"  {file}:{line}"),
        ("gpu.sync", "  " + facts if (facts := call_totals.facts_in_words(symbol)) else ""),
        ("comment", f"  ({notes})" if (notes := call_totals.notes_on(call)) else ""),
    ]


def call_json(call: Call) -> dict[str, object]:
    symbol = call.symbol
    return {
        "depth": call.depth, "name": symbol.name, "file": symbol.file, "line": symbol.line, **_facts_json(symbol),
        "kind": symbol.kind, "scope": symbol.scope, "call_file": call.file, "call_line": call.line,
        "followed": call.is_followed, "note": call.note, "undecided": call.is_undecided,
        "undecided_barriers": call.undecided_barriers, "unfollowed_below": len(call.unfollowed_below),
    }  # fmt: skip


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
        ("gpu.sync", call_totals.totals_in_words(tree)),
        ("comment", f"  ({doubt})" if (doubt := call_totals.doubts_about(tree)) else ""),
    ]


def _json(entry: _Entry) -> dict[str, object]:
    call, tree = entry
    assert call is not None
    if not tree:
        return call_json(call)
    total = _facts_json(call_totals.totals(tree)) | {"undecided_barriers": call_totals.undecided_barriers(tree)}
    return call_json(call) | {"total": total}


def _print_lines(calls: list[Call], lookup: Lookup, settings: Settings, subject: str) -> int:
    """Functions of one name each have their own lines, under a heading."""
    trees = [tree for call, tree in _with_totals_last(calls) if call is None]
    output = format_for(settings, lookup.look, several=True)
    pieces: list[str] = []
    for tree in trees:
        extents: dict[str, list[LineRange]] = {}
        for symbol in (call.symbol for call in tree if call.is_followed):
            extents.setdefault(symbol.file, []).append((symbol.start, symbol.end))
        root = tree[0].symbol
        whose = f" (for {root.name} at {root.file}:{root.line})" * (len(trees) > 1 and not lookup.is_json)
        for path, ranges in extents.items():
            picker = LinePicker(settings.but(ranges=tuple(ranges), kernels=()))
            blocks = lookup.codebase.scanned(path, headers=False).blocks
            pieces += output.file(path + whose, picker.excerpts(blocks), {})
    doubt = call_totals.unfollowed(calls)
    if not pieces:
        raise InputError(f"no {' or '.join(settings.only)} in {subject} or what it calls" + f" ({doubt})" * bool(doubt))
    lookup.write(output.start(subject) + "".join(pieces) + output.finish())
    if doubt:
        complain(f"{doubt}, so there may be more; --calls without --only shows which")
    return int(lookup.codebase.has_skipped)
