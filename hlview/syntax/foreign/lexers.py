"""Pygments' table of lexers, from the start-up cache."""

from functools import cache

from hlview.base.cache import remember
from hlview.base.patterns import Pattern, escaped, pattern

# Where several lexers claim a name, the one that a GPU project most likely means.
_PREFERRED = "python cmake make bash fortran matlab perl gas xml html sql splus".split()
_INTERPRETERS = {"sh": "bash", "node": "javascript"}


class Lexer:
    def __init__(self, name: str, title: str, aliases: tuple[str, ...], globs: tuple[str, ...]) -> None:
        self.name = name
        self.title = title
        self.aliases = aliases
        self.globs = globs


@cache
def all_lexers() -> list[Lexer]:
    return [Lexer(*row) for row in remember("lexers", _rows, [__file__])]


def _rows() -> list[tuple[str, str, tuple[str, ...], tuple[str, ...]]]:
    """Reading the table imports none of the lexers."""
    from pygments.lexers import LEXERS

    rows = [
        (aliases[0], title, aliases[1:], globs)
        for _, title, aliases, globs, _ in LEXERS.values()
        if aliases and aliases[0] not in ("text", "raw")
    ]
    return sorted(rows, key=lambda row: (row[0] not in _PREFERRED, "+" in row[0]))


@cache
def _globs_by_ending() -> dict[str, list[tuple[str, int]]]:
    """Each glob and its lexer's rank, by the last character of the names that it fits, or else under nothing."""

    def compute() -> dict[str, list[tuple[str, int]]]:
        found: dict[str, list[tuple[str, int]]] = {}
        for rank, lexer in enumerate(all_lexers()):
            for glob in lexer.globs:
                found.setdefault(glob[-1].strip("*]"), []).append((glob, rank))
        return found

    return remember("globs of lexers", compute, [__file__])


def lexer_named(name: str) -> Lexer | None:
    for lexer in all_lexers():
        if name == lexer.name or name in lexer.aliases or name == lexer.title.lower():
            return lexer
    return lexer_for_file("file." + name) if name.isalnum() else None


def lexer_for_file(name: str) -> Lexer | None:
    for spelling in (name, name.lower()):
        globs = _globs_by_ending().get(spelling[-1:], []) + _globs_by_ending()[""]
        if claims := [(glob.count("*"), -len(glob), rank) for glob, rank in globs if _matches(spelling, glob)]:
            return all_lexers()[min(claims)[2]]
    return None


def _matches(name: str, glob: str) -> bool:
    if "[" not in glob and "*" not in glob[1:]:
        return name.endswith(glob[1:]) if glob.startswith("*") else name == glob
    # Compiling every glob would take longer than the rest of start-up.
    return glob.split("[")[0].strip("*").split("*")[0] in name and _pattern_of(glob).fullmatch(name) is not None


def _pattern_of(glob: str) -> Pattern[str]:
    pieces = pattern(r"( \* | \[ [^]]++ \] )").split(glob)
    pieces[::2] = map(escaped, pieces[::2])
    pieces[1::2] = ["(?s:.*)" if piece == "*" else piece.replace("[!", "[^") for piece in pieces[1::2]]
    return pattern("".join(pieces))


def lexer_for_script(head: str) -> Lexer | None:
    words = [word for word in head[2:].partition("\n")[0].replace("/", " ").split() if not word.startswith("-")]
    interpreter = words[-1].rstrip("0123456789.") if words else ""
    return lexer_named(_INTERPRETERS.get(interpreter, interpreter))
