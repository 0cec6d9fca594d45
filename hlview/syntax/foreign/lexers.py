"""Pygments' table of lexers. Reading it imports none of them."""

from fnmatch import fnmatchcase
from functools import cache
from typing import NamedTuple

from pygments.lexers import LEXERS

# Where several lexers claim a name, the one that a GPU project most likely means.
_PREFERRED = ("python", "cmake", "make", "bash", "fortran", "matlab", "perl", "gas", "xml", "html", "sql", "splus")
_INTERPRETERS = {"sh": "bash", "node": "javascript"}


class Lexer(NamedTuple):
    name: str
    title: str
    aliases: tuple[str, ...]
    globs: tuple[str, ...]


@cache
def all_lexers() -> list[Lexer]:
    lexers = [
        Lexer(aliases[0], title, aliases[1:], globs)
        for _, title, aliases, globs, _ in LEXERS.values()
        if aliases and aliases[0] not in ("text", "raw")
    ]
    return sorted(lexers, key=lambda lexer: (lexer.name not in _PREFERRED, "+" in lexer.name))


def lexer_named(name: str) -> Lexer | None:
    for lexer in all_lexers():
        if name == lexer.name or name in lexer.aliases or name == lexer.title.lower():
            return lexer
    return lexer_for_file("file." + name) if name.isalnum() else None


def lexer_for_file(name: str) -> Lexer | None:
    for spelling in (name, name.lower()):
        claims = [
            (glob.count("*"), -len(glob), rank, lexer)
            for rank, lexer in enumerate(all_lexers())
            for glob in lexer.globs
            if _matches(spelling, glob)
        ]
        if claims:
            return min(claims)[3]
    return None


def _matches(name: str, glob: str) -> bool:
    # Compiling every glob would take longer than the rest of start-up.
    if "[" in glob or "*" in glob[1:]:
        return glob.split("[")[0].strip("*").split("*")[0] in name and fnmatchcase(name, glob)
    return name.endswith(glob[1:]) if glob.startswith("*") else name == glob


def lexer_for_script(head: str) -> Lexer | None:
    words = [word for word in head[2:].partition("\n")[0].replace("/", " ").split() if not word.startswith("-")]
    interpreter = words[-1].rstrip("0123456789.") if words else ""
    return lexer_named(_INTERPRETERS.get(interpreter, interpreter))
