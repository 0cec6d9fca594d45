"""`--symbols`: the project's functions, types and macros whose names are like a query."""

from functools import partial

from hlview.base.settings import Settings
from hlview.cli.lookups import Lookup, look_up
from hlview.cli.print_definitions import symbol_json, symbol_row
from hlview.project.symbol_finder import closeness, symbols_like


def run(subject: str, paths: list[str], settings: Settings) -> int:

    def answer(lookup: Lookup) -> int:
        return lookup.show(
            symbols_like(lookup.codebase, subject),
            lambda symbol: symbol_row(symbol._replace(signature="")),
            symbol_json,
            f"no name like {subject}",
            partial(closeness, query=subject) if subject else None,
        )

    return look_up(paths, settings, answer)
