"""`--compare`: two files, or two functions, as a diff."""

from __future__ import annotations

from typing import NamedTuple

from hlview.base.background import background
from hlview.base.output import complain, write
from hlview.base.settings import Settings
from hlview.cli.destination import Write, deliver
from hlview.cli.print_files import print_inputs
from hlview.cli.print_or_page import fits_the_screen
from hlview.config.files import settings_for
from hlview.errors import InputError, UsageError
from hlview.project.reading import highlighter_for
from hlview.render.choice import look_for
from hlview.render.look import Look
from hlview.source.comparison import Comparison, lines_of, unified_diff
from hlview.source.places import Place
from hlview.source.reader import Input
from hlview.structure.facts import facts_of
from hlview.structure.symbols import Symbol, is_named, no_such_function
from hlview.syntax.languages.registry import language_named

_USAGE = "--compare takes two files, or one or two files and two functions: --compare -k old -k new FILE"


class _Side(NamedTuple):
    name: str
    text: str


def run(subject: str, paths: list[str], settings: Settings) -> int:
    names = settings.kernels
    if len(paths) not in (1, 2) or len(names) > 2 or 2 not in (len(paths), len(names)):
        raise UsageError(_USAGE)
    sides = {path: _read(path, settings) for path in paths}
    old, new = sides[paths[0]], sides[paths[-1]]
    pairs = _functions(old, new, settings) if names else []
    titles = (
        [f"{name} in {side.name}" for name, side in zip((names[0], names[-1]), (old, new), strict=True)]
        if names
        else [old.name, new.name]
    )

    def comparison(context: int | None) -> Comparison:
        diffs = [_of_functions(old, new, *pair) for pair in pairs] or [
            unified_diff(old.text, new.text, old.name, new.name, context=context)
        ]
        return Comparison("".join(diffs), (titles[0], titles[1]), {old.name: old.text})

    if not pairs and old.text == new.text:
        complain(f"{old.name} and {new.name} have the same text")
        return 0
    # The named language is that of the code.
    languages = {"*": settings.language} if settings.language else settings.languages
    settings = settings.but(language=None, languages=languages, kernels=())
    printed = comparison(3)

    def print_to(look: Look, write: Write) -> int:
        return print_inputs([printed], settings, look, write, several=False)

    def page() -> int:
        if not settings.interactive and settings.paging == "auto" and fits_the_screen(printed.text, settings):
            return print_to(look_for(settings, background), write)
        from hlview.tui.launch import run_pager

        return run_pager([Place(printed.name)], [comparison(None)], settings.but(side_by_side=True))

    return deliver(settings, print_to, page)


def _read(path: str, settings: Settings) -> _Side:
    source = Input(path, settings.encoding, language=language_named(settings.language or "text"))
    try:
        text = "".join(source.chunks())
    except InputError as error:
        raise InputError(f"{source.title}: {error}") from None
    if source.had_bad_bytes:
        complain(f"{source.title}: {source.bad_bytes_notice()}")
    return _Side(source.name or settings.file_name or source.title, text)


def _functions(old: _Side, new: _Side, settings: Settings) -> list[tuple[Symbol, Symbol]]:
    """Overloads are paired in order. One name twice in one file means its first two definitions."""
    old_name, new_name = settings.kernels[0], settings.kernels[-1]
    olds, news = _named(old, old_name, settings), _named(new, new_name, settings)
    if old is new and old_name == new_name:
        if len(olds) < 2:
            raise InputError(f"{old.name} defines '{old_name}' only once")
        olds, news = olds[:1], olds[1:]
    if len(olds) != len(news):
        name, found = (old_name, olds) if len(olds) > 1 else (new_name, news)
        lines = ", ".join(str(each.line) for each in found)
        complain(f"'{name}' is defined at lines {lines}; comparing the first")
        return [(olds[0], news[0])]
    return list(zip(olds, news, strict=True))


def _named(side: _Side, name: str, settings: Settings) -> list[Symbol]:
    functions = facts_of(highlighter_for(side.name, settings_for(side.name, settings)).spans([side.text])).functions
    if found := [function for function in functions if is_named(function, name)]:
        return found
    raise InputError(f"{side.name}: {no_such_function(name, (function.name for function in functions))}")


def _of_functions(old: _Side, new: _Side, first: Symbol, second: Symbol) -> str:
    old_text, new_text = (
        "".join(lines_of(side.text)[function.start - 1 : function.end or None]).removesuffix("\n") + "\n"
        for side, function in ((old, first), (new, second))
    )
    return unified_diff(old_text, new_text, old.name, new.name, context=None, first_numbers=(first.start, second.start))
