"""`--explain`: describes a built-in."""

import os
import textwrap

from hlview.base import terminal
from hlview.base.background import background
from hlview.base.output import write
from hlview.base.settings import Settings
from hlview.base.stand_ins import one_line
from hlview.errors import InputError
from hlview.reference import explain, similar_names
from hlview.render.choice import look_for
from hlview.render.markup import Markup
from hlview.syntax.languages.registry import language_named


def run(name: str, paths: list[str], settings: Settings) -> int:
    explanations = explain(name, settings.language and language_named(settings.language).name) or explain(name)
    if not explanations:
        near = similar_names(name)
        raise InputError(f"'{name}' does not exist as a built-in" + (f"; near it: {', '.join(near)}" if near else ""))
    if settings.format == "json":
        import json

        write("".join(json.dumps(explanation._asdict()) + "\n" for explanation in explanations))
        return 0
    markup = Markup(look_for(settings, background))
    width = min(100, terminal.size()[0]) - 2 if os.isatty(terminal.STDOUT) else 1 << 20
    paragraphs = []
    for each in explanations:
        language = language_named(each.language)
        lines = [f"{markup.styled('header', one_line(each.name))}  {markup.styled('gutter', language.title)}"]
        signature = "".join(map(markup.encoder.encode, language.stream([each.signature], {}))) if each.signature else ""
        lines += ["  " + line for line in signature.splitlines()]
        rows = textwrap.wrap(each.summary, max(20, width)) + ["Counterparts:"] * bool(each.counterpart)
        for counterpart in each.counterparts:
            rows += textwrap.wrap(counterpart, max(20, width), initial_indent="  ", subsequent_indent="    ")
        lines += ["  " + markup.escape(row) for row in rows]
        paragraphs.append("\n".join(lines) + "\n")
    write("\n".join(paragraphs))
    return 0
