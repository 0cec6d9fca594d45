"""Colours a few lines of code that stand outside any file: a definition, or an expansion."""

from hlview.base.settings import Settings
from hlview.syntax.engine.spans import Spans
from hlview.syntax.pipeline import Highlighter


def snippet_spans(code: str, language: str, settings: Settings) -> Spans:
    """Nothing is dimmed, since the conditions around the code are not there."""
    return Spans.join(Highlighter("", settings.but(language=language), iter).spans([code]))


def snippet_lines(code: str, language: str, settings: Settings) -> list[tuple[str, str]]:
    """Each line, with the kind of each of its characters."""
    return list(zip(code.split("\n"), snippet_spans(code, language, settings).painted().split("\n"), strict=True))
