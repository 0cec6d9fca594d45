"""`--symbols`: the project's functions, types and macros whose names are like a query."""

from collections.abc import Iterator

from hlview.base.settings import Settings
from hlview.cli.lookups import Lookup, look_up
from hlview.cli.print_definitions import symbol_json, symbol_row
from hlview.project.symbol_finder import closeness, symbols_like
from hlview.structure.symbols import Symbol


def run(subject: str, paths: list[str], settings: Settings) -> int:

    def answer(lookup: Lookup) -> int:
        def closest_first() -> Iterator[Symbol]:
            found = symbols_like(lookup.codebase, subject)
            yield from sorted(found, key=lambda symbol: closeness(symbol, subject)) if subject else found

        return lookup.show(
            closest_first(),
            lambda symbol: symbol_row(symbol._replace(signature="")),
            symbol_json,
            f"no name like {subject}",
        )

    return look_up(paths, settings, answer)
