"""`--definition`: where a name is defined."""

from hlview.base.settings import Settings
from hlview.cli.lookups import Lookup, Row, look_up, place_row, subject_of
from hlview.project.definitions import definitions
from hlview.render.outline_table import styles_of
from hlview.structure.symbols import Symbol

_LONGEST_SIGNATURE = 300


def run(subject: str, paths: list[str], settings: Settings) -> int:
    what = subject_of(subject)

    def answer(lookup: Lookup) -> int:
        return lookup.show(
            definitions(lookup.codebase, what),
            lambda found: symbol_row(found.symbol),
            lambda found: symbol_json(found.symbol),
            f"no definition of {subject}" if isinstance(what, str) else f"no definition of the name at {subject}",
        )

    return look_up(paths, settings, answer, what)


def symbol_row(symbol: Symbol) -> Row:
    kind_style, name_style = styles_of(symbol.kind)
    is_local = symbol.kind in ("parameter", "template-parameter", "label")
    signature = symbol.signature[:_LONGEST_SIGNATURE] + "…" * (len(symbol.signature) > _LONGEST_SIGNATURE)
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
