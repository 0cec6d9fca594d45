"""`--definition`: where a name is defined."""

import os

from hlview.base import terminal
from hlview.base.settings import Settings
from hlview.cli.lookups import Lookup, Row, look_up, place_row, subject_of
from hlview.project.definitions import definitions
from hlview.render.outline_table import styles_of
from hlview.structure.symbols import Symbol

_LONGEST_SIGNATURE = 300


def run(subject: str, paths: list[str], settings: Settings) -> int:
    what = subject_of(subject)
    longest = terminal.size()[0] if os.isatty(terminal.STDOUT) else _LONGEST_SIGNATURE

    def answer(lookup: Lookup) -> int:
        return lookup.show(
            definitions(lookup.codebase, what),
            lambda found: symbol_row(found.symbol, longest),
            lambda found: symbol_json(found.symbol),
            f"no definition of {subject}" if isinstance(what, str) else f"no definition of the name at {subject}",
        )

    return look_up(paths, settings, answer, what)


def symbol_row(symbol: Symbol, longest_signature: int = _LONGEST_SIGNATURE) -> Row:
    kind_style, name_style = styles_of(symbol.kind)
    is_local = symbol.kind in ("parameter", "template-parameter", "label")
    signature = symbol.signature[:longest_signature] + "…" * (len(symbol.signature) > longest_signature)
    return [
        *place_row(symbol.file, symbol.line, symbol.column),
        (kind_style, symbol.kind + " "),
        ("gutter", symbol.scope + "::" if symbol.scope and not is_local else ""),
        (name_style, symbol.name),
        ("inactive", " (in a dead branch)" * symbol.is_dead),
        ("comment", "  " + signature if signature else ""),
    ]


def symbol_json(symbol: Symbol) -> dict[str, object]:
    return {
        "file": symbol.file, "line": symbol.line, "column": symbol.column, "kind": symbol.kind, "name": symbol.name,
        "scope": symbol.scope, "signature": symbol.signature, "end": symbol.end, "dead": symbol.is_dead,
    }  # fmt: skip
