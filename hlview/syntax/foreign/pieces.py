"""Feeds a stream to a Pygments lexer."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from hlview.base.patterns import pattern
from hlview.syntax.engine.spans import Spans, after_line
from hlview.syntax.foreign.pygments_tokens import lexed

# Pygments cannot resume, so text is lexed in large pieces that end where a top-level construct starts.
_PIECE_SIZE = 1 << 19
_TOP_LEVEL = pattern(r"\n\n(?=\S)")
_MOST_CONTEXT = 1 << 13


def lexed_pieces(
    lexer_name: str, chunks: Iterable[str], refine: Callable[[str, Iterator[Spans]], Iterator[Spans]]
) -> Iterator[Spans]:
    """`refine` gets the text of each piece and its blocks, and gives better blocks."""
    for context, text in _pieces(chunks):
        yield from after_line(context.count("\n"), refine(context + text, lexed(lexer_name, context + text)))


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
