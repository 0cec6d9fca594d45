"""`--search`: the lines of a project that match a pattern."""

from hlview.base.settings import Settings
from hlview.cli.lookups import Lookup, look_up, place_row
from hlview.cli.print_references import marked_text
from hlview.project.matches import matches


def run(subject: str, paths: list[str], settings: Settings) -> int:

    def answer(lookup: Lookup) -> int:
        return lookup.show(
            matches(lookup.codebase, subject),
            lambda found: [*place_row(found.file, found.line, found.column), *marked_text(found)],
            lambda found: {"file": found.file, "line": found.line, "column": found.column, "text": found.text},
            f"no line matches {subject}",
        )

    return look_up(paths, settings, answer)
