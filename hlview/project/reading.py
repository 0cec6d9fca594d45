"""A file's finished spans, under its project's settings."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from hlview.base.settings import Settings
from hlview.config.files import settings_for
from hlview.source.reader import Input
from hlview.structure.preprocessor.conditional_start import from_first_conditional
from hlview.syntax.engine.spans import Spans
from hlview.syntax.pipeline import Highlighter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hlview.structure.preprocessor.branches import Conditionals


def highlighter_for(
    name: str,
    settings: Settings,
    headers: bool = True,
    use_database: bool = False,
    report: Callable[[str], None] | None = None,
) -> Highlighter:
    """`settings` must hold the project's already.

    Without `headers`, an `#include` leaves macros in doubt. With `use_database`, a `compile_commands.json` that knows
    the file counts as if it had been named. `report` is told of each header that is missing.
    """

    def conditionals() -> Conditionals:
        from hlview.structure.preprocessor.branches import Conditionals

        if not has_flags(settings) and not (use_database and _has_database(name)):
            return Conditionals()
        from hlview.project.preprocessing import Build

        build = Build(name, settings, headers, use_database, report)
        if not has_flags(settings) and not build.is_exact:
            return Conditionals()
        return build.preprocessor(highlighter.language.name, only_dims=True)

    def dim(blocks: Iterable[Spans]) -> Iterator[Spans]:
        from hlview.structure.preprocessor.branches import with_dead_branches_dimmed

        return with_dead_branches_dimmed(blocks, conditionals)

    follows_macros = use_database or has_flags(settings)
    highlighter = Highlighter(name, settings, dim if follows_macros else partial(from_first_conditional, dim=dim))
    return highlighter


def _has_database(name: str) -> bool:
    from hlview.project.roots import databases_in, project_root

    return os.path.isfile(name) and bool(databases_in(project_root(name)))


def has_flags(settings: Settings) -> bool:
    return bool(settings.defines or settings.undefines or settings.arch or settings.exact or settings.compile_commands)


def spans_of(
    source: Input,
    settings: Settings,
    whole_statements: bool = False,
    headers: bool = True,
    report: Callable[[str], None] | None = None,
) -> Iterator[Spans]:
    """An outline wants `whole_statements`, however slowly they come."""
    chunks = source.chunks()
    highlighter = highlighter_for(source.name, settings_for(source.name, settings), headers, report=report)
    return highlighter.spans(filter(None, chunks) if whole_statements else chunks)
