"""`--references`: each use of a name in code."""

from hlview.base.settings import Settings
from hlview.cli.lookups import Lookup, Row, look_up, place_row, subject_of
from hlview.project.references import Reference, references


def run(subject: str, paths: list[str], settings: Settings) -> int:
    what = subject_of(subject)

    def answer(lookup: Lookup) -> int:
        return lookup.show(references(lookup.codebase, what), _row, _json, f"no use of {subject}")

    return look_up(paths, settings, answer, what)


def marked_text(found: Reference) -> Row:
    start, end = found.column - 1, found.column - 1 + found.length
    style = "inactive" if found.is_dead else "text"
    text = found.text
    return [(style, text[:start].lstrip()), ("function.definition", text[start:end]), (style, text[end:].rstrip())]


def _row(found: Reference) -> Row:
    is_own_name = found.within is not None and (found.within.line, found.within.column) == (found.line, found.column)
    return [
        *place_row(found.file, found.line, found.column),
        ("gpu.launch" if found.role == "launch" else "keyword", found.role),
        (
            "gutter",
            f" in {found.function}" * bool(found.function and not is_own_name) + " (dead)" * found.is_dead + ": ",
        ),
        *marked_text(found),
    ]


def _json(found: Reference) -> dict[str, object]:
    return {
        "file": found.file, "line": found.line, "column": found.column, "role": found.role,
        "function": found.function, "text": found.text, "dead": found.is_dead,
    }  # fmt: skip
