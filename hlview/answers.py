"""The options that answer a question and show no file."""

import os
import textwrap

from hlview import terminal
from hlview.errors import InputError, UsageError
from hlview.output import complain, write
from hlview.printer import look_for
from hlview.render.layout import one_line
from hlview.render.listing import Markup
from hlview.render.look import Look
from hlview.render.themes import load_theme, theme_names
from hlview.settings import Settings
from hlview.syntax.languages import CUDA, OWN_LANGUAGES, language_named

_SAMPLE = """\
  __global__ void scale(float4* v, int n) {  // One thread an element.
      __shared__ float gain[32];
      if (threadIdx.x < n) atomicAdd(&gain[0], sqrtf(v->x) * 0.5f);
      __syncthreads();
  }
"""


def list_languages() -> int:
    from hlview.syntax.foreign import foreign_languages

    own = [(language, [f"*.{extension}" for extension in language.extensions]) for language in OWN_LANGUAGES]
    others = sorted(foreign_languages(), key=lambda language: language.name)
    rows = own + [(language, language.extensions) for language in others if language_named(language.name) is language]
    write(
        "".join(
            f"{language.name:<22} {language.title:<30} {' '.join(globs)}".rstrip() + "\n" for language, globs in rows
        )
    )
    return 0


def list_themes(settings: Settings) -> int:
    """With colour, each name has a preview; without, there are only the names, for scripts."""
    has_preview = terminal.wants_colour(settings.color)
    sample = CUDA.scanner({}).scan(_SAMPLE)
    status = 0
    for name in theme_names():
        if not has_preview:
            write(one_line(name) + "\n")
            continue
        try:
            theme = load_theme(name)
            markup = Markup(Look(theme, terminal.colour_depth()))
        except UsageError as error:
            complain(str(error))
            status = 1
            continue
        suits = "any background" if theme.appearance == "any" else f"{theme.appearance} background"
        about = markup.styled("gutter", one_line("; ".join(filter(None, (theme.description, suits)))))
        write(f"{markup.styled('header', one_line(name))}  {about}\n{markup.painter.paint(sample)}\n")
    return status


def print_explanation(name: str, settings: Settings) -> int:
    from hlview.structure.reference import explain, similar_names

    explanations = explain(name, settings.language and language_named(settings.language).name)
    if not explanations:
        near = similar_names(name)
        raise InputError(f"'{name}' does not exist as a built-in" + (f"; near it: {', '.join(near)}" if near else ""))
    if settings.format == "json":
        import json

        write("".join(json.dumps(explanation._asdict()) + "\n" for explanation in explanations))
        return 0
    markup = Markup(look_for(settings, terminal.background))
    width = min(100, terminal.size()[0]) - 2 if os.isatty(terminal.STDOUT) else 1 << 20
    paragraphs = []
    for each in explanations:
        language = language_named(each.language)
        lines = [f"{markup.styled('header', one_line(each.name))}  {markup.styled('gutter', language.title)}"]
        signature = "".join(map(markup.painter.paint, language.stream([each.signature], {}))) if each.signature else ""
        lines += ["  " + line for line in signature.splitlines()]
        for text in (each.summary, each.counterpart and f"Counterpart: {each.counterpart}"):
            lines += ["  " + markup.escape(line) for line in textwrap.wrap(text, max(20, width))]
        paragraphs.append("\n".join(lines) + "\n")
    write("\n".join(paragraphs))
    return 0
