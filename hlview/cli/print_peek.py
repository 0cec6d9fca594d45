"""`--peek`: a name's definition and comment, a macro's value, or why a branch is live."""

import json
from itertools import islice

from hlview.base.output import complain
from hlview.base.settings import Settings
from hlview.base.stand_ins import one_line
from hlview.cli import explain
from hlview.cli.destination import Write, deliver
from hlview.cli.place_in_file import view_of_place
from hlview.errors import InputError
from hlview.project.codebase import Codebase
from hlview.project.definitions import definitions
from hlview.project.macro_view import MacroView
from hlview.project.peek import MOST_DEFINITIONS, Peek, condition_peek, definition_peek, macro_peek, name_at
from hlview.render.look import Look
from hlview.render.markup import Markup
from hlview.render.snippets import snippet_spans
from hlview.source.places import Place


def run(subject: str, paths: list[str], settings: Settings) -> int:
    view, place = view_of_place("--peek", subject, paths, settings)
    peek = condition_peek(view, place.line, place.column) or macro_peek(view, place.line, place.column)
    if peek := peek or _definitions(view, place, settings):
        return deliver(settings, lambda look, write: _print(peek, view, place, look, write))
    name = name_at(view, place.line, place.column)
    try:
        return explain.run(name[0] if name else "", [], settings.but(language=view.language))
    except InputError:
        raise InputError(f"no definition of the name at {subject}") from None


def _definitions(view: MacroView, place: Place, settings: Settings) -> Peek | None:
    found = definitions(Codebase(settings, origin=place.path, warn=complain), place)
    symbols = [each.symbol for each in islice(found, MOST_DEFINITIONS + 1)]
    return definition_peek(view, symbols, place.line) if symbols else None


def _print(peek: Peek, view: MacroView, place: Place, look: Look, write: Write) -> int:
    if view.settings.format == "json":
        write(json.dumps({"file": place.path, "line": place.line, **peek.facts}) + "\n")
        return 0
    markup = Markup(look)
    rows = [markup.styled("header", one_line(peek.title))]
    for role, text in peek.parts:
        if role == "code":
            code = markup.encoder.encode(snippet_spans(text, view.code_language(place.line), view.settings))
            rows += ["    " + row for row in code.split("\n")]
        else:
            rows.append("  " + markup.styled("gutter" if role == "place" else "text", one_line(text)))
    write("\n".join(rows) + "\n")
    return 0
