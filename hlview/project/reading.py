"""A file's finished spans, under its project's settings."""

from collections.abc import Iterator

from hlview.base.settings import Settings
from hlview.config.files import settings_for
from hlview.source.reader import Input
from hlview.structure.preprocessor.branches import known_macros, with_dead_branches_dimmed
from hlview.syntax.engine.spans import Spans
from hlview.syntax.pipeline import Highlighter


def highlighter_for(name: str, settings: Settings) -> Highlighter:
    """`settings` must hold the project's already."""
    return Highlighter(
        name,
        settings,
        lambda blocks: with_dead_branches_dimmed(
            blocks, known_macros(settings.defines, settings.undefines, settings.arch)
        ),
    )


def spans_of(source: Input, settings: Settings, whole_statements: bool = False) -> Iterator[Spans]:
    """An outline wants `whole_statements`, however slowly they come."""
    chunks = source.chunks()
    return highlighter_for(source.name, settings_for(source.name, settings)).spans(
        filter(None, chunks) if whole_statements else chunks
    )
