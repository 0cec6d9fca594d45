"""`--peek`: a name's definition and comment, a macro's value, or why a branch is live."""

import json

from hlview.base.background import background
from hlview.base.output import write
from hlview.base.settings import Settings
from hlview.base.stand_ins import one_line
from hlview.cli.place_in_file import view_of_place
from hlview.errors import InputError
from hlview.project.peek import Peek, condition_peek, macro_peek
from hlview.render.choice import look_for
from hlview.render.listing import Markup
from hlview.render.snippets import snippet_spans


def run(subject: str, paths: list[str], settings: Settings) -> int:
    view, place = view_of_place("--peek", subject, paths, settings)
    peek = condition_peek(view, place.line, place.column) or macro_peek(view, place.line, place.column)
    if peek is None:
        raise InputError(f"{subject}: nothing is known about this place")
    if settings.format == "json":
        write(json.dumps({"file": place.path, "line": place.line, **peek.facts}) + "\n")
    else:
        write(_text(peek, view.code_language(place.line), view.settings))
    return 0


def _text(peek: Peek, language: str, settings: Settings) -> str:
    markup = Markup(look_for(settings, background))
    rows = [markup.styled("header", one_line(peek.title))]
    for role, text in peek.parts:
        if role == "code":
            rows += ["    " + row for row in markup.painter.paint(snippet_spans(text, language, settings)).split("\n")]
        else:
            rows.append("  " + markup.styled("gutter" if role == "place" else "text", one_line(text)))
    return "\n".join(rows) + "\n"
