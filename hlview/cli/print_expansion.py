"""`--expand`: a line with its macros expanded."""

import json
import os

from hlview.base import terminal
from hlview.base.background import background
from hlview.base.output import complain, write
from hlview.base.settings import Settings
from hlview.cli.place_in_file import view_of_place
from hlview.project.expansion import expansion_of, in_statements
from hlview.render.choice import look_for
from hlview.render.listing import Markup
from hlview.render.snippets import snippet_spans


def run(subject: str, paths: list[str], settings: Settings) -> int:
    view, place = view_of_place("--expand", subject, paths, settings)
    expansion = expansion_of(view, place.line)
    if settings.format == "json":
        write(json.dumps({"file": place.path, **expansion._asdict()}) + "\n")
        return 0
    text = expansion.text
    if os.isatty(terminal.STDOUT) and len(text) > terminal.size()[0]:
        text = "\n".join(in_statements(text))
    markup = Markup(look_for(settings, background))
    write(markup.painter.paint(snippet_spans(text + "\n", view.code_language(place.line), view.settings)))
    if expansion.doubt:
        complain(expansion.doubt)
    return 0
