"""`--expand`: a line with its macros expanded."""

import json
import os

from hlview.base import terminal
from hlview.base.output import complain
from hlview.base.settings import Settings
from hlview.cli.destination import Write, deliver
from hlview.cli.place_in_file import view_of_place
from hlview.project.expansion import Expansion, expansion_of, in_statements
from hlview.project.macro_view import MacroView
from hlview.render.look import Look
from hlview.render.markup import Markup
from hlview.render.snippets import snippet_spans


def run(subject: str, paths: list[str], settings: Settings) -> int:
    view, place = view_of_place("--expand", subject, paths, settings)
    expansion = expansion_of(view, place.line)
    status = deliver(settings, lambda look, write: _print(expansion, view, look, write))
    if expansion.doubt and settings.format != "json":
        complain(expansion.doubt)
    return status


def _print(expansion: Expansion, view: MacroView, look: Look, write: Write) -> int:
    text = expansion.text
    if view.settings.format == "json":
        write(json.dumps({"file": view.path, **expansion._asdict()}) + "\n")
        return 0
    if os.isatty(terminal.STDOUT) and len(text) > terminal.size()[0]:
        text = "\n".join(in_statements(text))
    write(Markup(look).encoder.encode(snippet_spans(text + "\n", view.code_language(expansion.line), view.settings)))
    return 0
