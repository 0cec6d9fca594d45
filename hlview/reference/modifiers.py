"""The tables of an assembly language's modifiers, whose spellings are regular expressions."""

import re
from collections.abc import Iterator

from hlview.reference.catalog import catalog


def meanings(modifier: str, table: str) -> Iterator[str]:
    for spelling, row in catalog().tables[table].items():
        if match := re.fullmatch(spelling, modifier):
            yield match.expand(row["meaning"])


def with_parts(summary: str, parts: list[str]) -> str:
    return f"{summary} Here {'; '.join(dict.fromkeys(parts))}." if parts else summary
