"""Finds a language by its name, or by a file's: among our records first, and then in Pygments' table."""

from __future__ import annotations

from functools import cache

from hlview.errors import UsageError
from hlview.syntax.languages.language import Language, ScannedLanguage
from hlview.syntax.languages.other_scanners import Lexed
from hlview.syntax.languages.records import CUDA, DIFF, LEXED_LANGUAGES, LOCATIONS, OWN_LANGUAGES, PLAIN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hlview.syntax.foreign.lexers import Lexer

# Other stages need no import but this module.
__all__ = ["CUDA", "DIFF", "LOCATIONS", "OWN_LANGUAGES", "PLAIN", "Language", "ScannedLanguage"]

_RECORDS = (*OWN_LANGUAGES, *LEXED_LANGUAGES)
BY_EXTENSION = {extension: language for language in _RECORDS for extension in language.extensions}
_BY_NAME = {extension: language for language in OWN_LANGUAGES for extension in language.extensions}
_BY_NAME |= {name: language for language in _RECORDS for name in (language.name, *language.aliases)}


def language_named(name: str) -> Language:
    if language := _BY_NAME.get(name.lower()):
        return language
    from hlview.syntax.foreign.lexers import lexer_named

    if lexer := lexer_named(name.lower()):
        return _language_of_lexer(lexer)
    raise UsageError(f"unknown language '{name}'; --list-languages shows them all")


def language_if_named(name: str | None) -> Language | None:
    return language_named(name) if name else None


def foreign_for_file(name: str) -> Language | None:
    from hlview.syntax.foreign.lexers import lexer_for_file

    return _language_of_lexer(lexer) if (lexer := lexer_for_file(name)) else None


def foreign_for_script(head: str) -> Language | None:
    from hlview.syntax.foreign.lexers import lexer_for_script

    return _language_of_lexer(lexer) if (lexer := lexer_for_script(head)) else None


def all_languages() -> list[tuple[Language, list[str]]]:
    """Every language with the patterns of its files' names: our own, and then Pygments' by name."""
    from hlview.syntax.foreign.lexers import all_lexers

    lexed = sorted(((_language_of_lexer(lexer), lexer.globs) for lexer in all_lexers()), key=lambda row: row[0].name)
    return [
        (language, list(dict.fromkeys([*("*." + extension for extension in language.extensions), *globs])))
        for language, globs in (*((own, ()) for own in OWN_LANGUAGES), *lexed)
        if _BY_NAME.get(language.name, language) is language
    ]


@cache
def _language_of_lexer(lexer: Lexer) -> Language:
    records = (language for language in LEXED_LANGUAGES if language.lexer == lexer.name)
    return next(records, None) or Lexed(lexer.name, lexer.title, lexer=lexer.name)
