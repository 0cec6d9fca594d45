"""Every other language, through Pygments."""

from collections.abc import Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from functools import cache
from itertools import islice

from pygments.lexers import LEXERS, find_lexer_class_by_name

from hlview.base.patterns import pattern
from hlview.syntax.engine.spans import Spans, after_line
from hlview.syntax.foreign.pygments_tokens import lexed
from hlview.syntax.foreign.python_kernels import with_embedded_kernels
from hlview.syntax.languages.registry import Language

# Pygments cannot resume, so text is lexed in large pieces that end where a top-level construct starts.
_PIECE_SIZE = 1 << 19
_TOP_LEVEL = pattern(r"\n\n(?=\S)")
_MOST_CONTEXT = 1 << 13

# Where several lexers claim a name, the one that a GPU project most likely means.
_PREFERRED = ("python", "cmake", "make", "bash", "fortran", "matlab", "perl", "gas", "xml", "html", "sql", "splus")
_INTERPRETERS = {"sh": "bash", "node": "javascript"}


class _Foreign(Language):
    def stream(self, chunks: Iterable[str], extra_words: Mapping[str, str]) -> Iterator[Spans]:
        lexer = find_lexer_class_by_name(self.name)()
        for context, text in _pieces(chunks):
            blocks = lexed(lexer, context + text)
            if self.name == "python":
                blocks = (with_embedded_kernels(block, extra_words) for block in blocks)
            yield from after_line(context.count("\n"), blocks)


def _pieces(chunks: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Text to lex, each piece after some that has been shown already and is only there for its state."""
    context = held = ""
    for chunk in chunks:
        held += chunk
        if not chunk and held:
            yield context, held
            context, held = _tail(context + held), ""
        while len(held) > _PIECE_SIZE and (end := _piece_end(held)):
            yield context, held[:end]
            context, held = "", held[end:]
    if held:
        yield context, held


def _piece_end(text: str) -> int:
    for start in islice(_TOP_LEVEL.finditer(text, _PIECE_SIZE // 2, _PIECE_SIZE), 50):
        if all(text.count(fence, 0, start.end()) % 2 == 0 for fence in ('"""', "'''", "```")):
            return start.end()
    return text.find("\n", _PIECE_SIZE) + 1


def _tail(text: str) -> str:
    return text if len(text) < _MOST_CONTEXT else text[text.find("\n", -_MOST_CONTEXT) + 1 :]


@cache
def foreign_languages() -> list[Language]:
    """Each language's `extensions` are its file-name patterns. Reading this table imports no lexer."""
    languages: list[Language] = [
        _Foreign(aliases[0], title, " ".join(globs), " ".join(aliases[1:]))
        for _, title, aliases, globs, _ in LEXERS.values()
        if aliases and aliases[0] not in ("text", "raw")
    ]
    return sorted(languages, key=lambda language: (language.name not in _PREFERRED, "+" in language.name))


def foreign_named(name: str) -> Language | None:
    for language in foreign_languages():
        if name == language.name or name in language.aliases or name == language.title.lower():
            return language
    return foreign_for_file("file." + name) if name.isalnum() else None


def foreign_for_file(name: str) -> Language | None:
    for spelling in (name, name.lower()):
        claims = [
            (glob.count("*"), -len(glob), rank, language)
            for rank, language in enumerate(foreign_languages())
            for glob in language.extensions
            if _matches(spelling, glob)
        ]
        if claims:
            return min(claims, key=lambda claim: claim[:3])[3]
    return None


def _matches(name: str, glob: str) -> bool:
    # Compiling every glob would take longer than the rest of start-up.
    if "[" in glob or "*" in glob[1:]:
        return glob.split("[")[0].strip("*").split("*")[0] in name and fnmatchcase(name, glob)
    return name.endswith(glob[1:]) if glob.startswith("*") else name == glob


def foreign_for_script(head: str) -> Language | None:
    words = [word for word in head[2:].partition("\n")[0].replace("/", " ").split() if not word.startswith("-")]
    interpreter = words[-1].rstrip("0123456789.") if words else ""
    return foreign_named(_INTERPRETERS.get(interpreter, interpreter))
