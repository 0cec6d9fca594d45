"""Every other language: Pygments' tokens, put into our classes."""

from collections.abc import Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from functools import cache

from pygments.lexer import Lexer
from pygments.lexers import LEXERS, find_lexer_class_by_name
from pygments.token import _TokenType

from hlview.patterns import pattern
from hlview.syntax import kinds as k
from hlview.syntax.languages import Language
from hlview.syntax.python_kernels import with_embedded_kernels
from hlview.syntax.spans import Spans

# Pygments cannot resume, so text is lexed in large pieces that end where a top-level construct starts.
_PIECE_SIZE = 1 << 19
_TOP_LEVEL = pattern(r"\n\n(?=\S)")
_MOST_CONTEXT = 1 << 13

_KINDS = {
    "Comment": k.COMMENT, "Comment.Preproc": k.PREPROCESSOR, "Comment.PreprocFile": k.HEADER,
    "Comment.Special": k.COMMENT_TAG, "Keyword": k.KEYWORD, "Keyword.Constant": k.CONSTANT,
    "Keyword.Type": k.BUILTIN_TYPE, "Literal": k.STRING, "Literal.Number": k.NUMBER,
    "Literal.Scalar.Plain": k.TEXT, "Literal.String.Doc": k.DOC_COMMENT, "Literal.String.Escape": k.ESCAPE,
    "Literal.String.Interpol": k.FORMAT, "Literal.String.Symbol": k.CONSTANT, "Name.Attribute": k.MEMBER,
    "Name.Builtin": k.BUILTIN, "Name.Builtin.Pseudo": k.KEYWORD, "Name.Class": k.TYPE, "Name.Constant": k.CONSTANT,
    "Name.Decorator": k.ATTRIBUTE, "Name.Entity": k.ESCAPE, "Name.Exception": k.TYPE,
    "Name.Function": k.FOREIGN_DEFINITION, "Name.Label": k.LABEL, "Name.Namespace": k.NAMESPACE,
    "Name.Property": k.MEMBER, "Name.Tag": k.KEYWORD, "Name.Variable": k.PARAMETER, "Operator": k.OPERATOR,
    "Operator.Word": k.KEYWORD, "Punctuation": k.PUNCTUATION, "Generic.Heading": k.FOREIGN_DEFINITION,
    "Generic.Subheading": k.FOREIGN_DEFINITION, "Generic.Strong": k.KEYWORD, "Generic.Emph": k.ATTRIBUTE,
    "Generic.Prompt": k.COMMENT, "Generic.Inserted": k.STRING, "Generic.Deleted": k.CONSTANT,
}  # fmt: skip
# Where several lexers claim a name, the one that a GPU project most likely means.
_PREFERRED = ("python", "cmake", "make", "bash", "fortran", "matlab", "perl", "gas", "xml", "html", "sql", "splus")
_INTERPRETERS = {"sh": "bash", "node": "javascript"}


class _Foreign(Language):
    def stream(self, chunks: Iterable[str], extra_words: Mapping[str, str]) -> Iterator[Spans]:
        lexer = find_lexer_class_by_name(self.name)()
        context = held = ""
        for chunk in chunks:
            held += chunk
            if not chunk and held:
                yield self._spans(lexer, context, held, extra_words)
                context, held = _tail(context + held), ""
            while len(held) > _PIECE_SIZE and (end := self._piece_end(held)):
                yield self._spans(lexer, context, held[:end], extra_words)
                context, held = "", held[end:]
        if held:
            yield self._spans(lexer, context, held, extra_words)

    def _piece_end(self, text: str) -> int:
        for start in _TOP_LEVEL.finditer(text, _PIECE_SIZE // 2):
            if all(text.count(fence, 0, start.end()) % 2 == 0 for fence in ('"""', "'''", "```")):
                return start.end()
            if start.end() > _PIECE_SIZE // 2 + _MOST_CONTEXT * 8:
                break
        return text.rfind("\n") + 1 if len(text) > 2 * _PIECE_SIZE else 0

    def _spans(self, lexer: Lexer, context: str, text: str, extra_words: Mapping[str, str]) -> Spans:
        spans = _lex(lexer, context + text)
        if self.name == "python":
            spans = with_embedded_kernels(spans, extra_words)
        return list(spans.cut([context.count("\n")]))[1] if context else spans


def _tail(text: str) -> str:
    return text if len(text) < _MOST_CONTEXT else text[text.find("\n", -_MOST_CONTEXT) + 1 :]


def _lex(lexer: Lexer, text: str) -> Spans:
    # Most lexers need a last line end. This call, unlike get_tokens, does not tidy the text.
    whole = text if text.endswith("\n") else text + "\n"
    gaps = [""]
    words: list[str] = []
    kinds: list[str] = []
    for _, token_type, value in lexer.get_tokens_unprocessed(whole):
        if value.isspace() and not value.strip(" \t\n"):
            gaps[-1] += value
        elif value:
            kind = _kind(token_type)
            if kinds and kind == kinds[-1] and not gaps[-1] and len(words[-1]) < 256:
                words[-1] += value
            else:
                words.append(value)
                kinds.append(kind)
                gaps.append("")
    spans = Spans(gaps, words, "".join(kinds)).broken_at_line_ends()
    if spans.text() != whole:  # A few lexers drop or rewrite text.
        return Spans.of_kind(k.TEXT, text)
    if whole is not text:
        spans.gaps[-1] = spans.gaps[-1][:-1]
    return spans


@cache
def _kind(token_type: _TokenType) -> str:
    names = (".".join(token_type[:depth]) for depth in range(len(token_type), 0, -1))
    return next((_KINDS[name] for name in names if name in _KINDS), k.TEXT)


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
