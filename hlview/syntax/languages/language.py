"""What a language's record holds, and the ways in which its text is scanned. The records are in `records`."""

from __future__ import annotations

from hlview.syntax.engine.kinds import TEXT
from hlview.syntax.engine.spans import Spans

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Mapping

    from hlview.syntax.engine.blocks import BlockScanner

    # How strongly a text speaks for a language. Zero is not at all.
    Evidence = Callable[[str], int]


class Language:
    """A record. This class itself shows text plain.

    `words`: the lists in `vocabulary/`, a later one overriding an earlier.
    `evidence`: what in a text shows this language.
    `may_be`: the languages that a file named like this one may really be in. The strongest evidence wins.
    `is_default`: the name says little, so text that is still to come may yet show one of `may_be`.
    `has_outline`: a folder's outline takes in every file of this language.
    `lexer`: the name of the Pygments lexer, for a language that goes through one.
    """

    holds_kernels = False  # Whether its strings may hold kernels of the C dialects.
    has_dotted_names = False  # Whether `a.b` is one built-in, as `tl.load` and `LDG.E` are, and not a member.

    def __init__(
        self,
        name: str,
        title: str,
        extensions: str = "",
        aliases: str = "",
        *,
        words: str = "",
        evidence: Evidence | None = None,
        may_be: Iterable[Language] = (),
        is_default: bool = False,
        has_outline: bool = False,
        lexer: str = "",
    ) -> None:
        self.name = name
        self.title = title
        self.extensions = extensions.split()
        self.aliases = aliases.split()
        self.words = words.split()
        self.evidence = evidence
        self.may_be = tuple(may_be)
        self.is_default = is_default
        self.has_outline = has_outline
        self.lexer = lexer

    def stream(self, chunks: Iterable[str], extra_words: Mapping[str, str]) -> Iterator[Spans]:
        """The spans of `chunks`, which hold whole lines. An empty chunk means that the input is waiting."""
        return (Spans.of_kind(TEXT, chunk) for chunk in chunks if chunk)


class ScannedLanguage(Language):
    """One whose statements end in semicolons, so that many pieces of it can be scanned as one text."""

    def scanner(self, extra_words: Mapping[str, str]) -> BlockScanner:
        raise NotImplementedError

    def stream(self, chunks: Iterable[str], extra_words: Mapping[str, str]) -> Iterator[Spans]:
        return self.scanner(extra_words).stream(chunks)


def likeliest(languages: Iterable[Language], text: str) -> Language | None:
    """The one with the strongest evidence in `text`, or the first of several; None if there is none."""
    best, most = None, 0
    for language in languages:
        if language.evidence and (strength := language.evidence(text)) > most:
            best, most = language, strength
    return best
