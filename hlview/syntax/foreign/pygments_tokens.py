"""Runs a Pygments lexer, and puts its tokens into our classes."""

from __future__ import annotations

import time
from collections.abc import Iterator
from functools import cache

from pygments.lexer import Lexer

from hlview.base.cpu_limit import CpuLimit
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import Spans

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pygments.token import _TokenType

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
_STRINGS = k.kinds_of("string", "comment.doc")
_BLOCK_WORDS = 3000
# Some lexers take minutes over a few odd lines. One that runs this slowly is stopped, and the rest stays plain.
_SECONDS_TO_START, _SECONDS_A_CHARACTER = 1.0, 30e-6


def lexed(lexer: Lexer, text: str) -> Iterator[Spans]:
    """Blocks of whole lines, each as soon as the lexer gets there. None ends inside a string."""
    # Most lexers need a last line end. This call, unlike get_tokens, does not tidy the text.
    blocks = _blocks(lexer, text if text.endswith("\n") else text + "\n")
    done, seconds_left = 0, _SECONDS_TO_START
    while done < len(text):
        started = time.process_time()
        try:
            with CpuLimit(seconds_left):
                block = next(blocks)
        except Exception:  # Out of time, or a fault in the lexer.
            break
        piece = block.text()
        if done + len(piece) == len(text) + 1 and piece == text[done:] + "\n":
            block.gaps[-1] = block.gaps[-1][:-1]
        elif not text.startswith(piece, done) or not piece.endswith("\n"):  # A few lexers drop or rewrite text.
            break
        done += len(piece)
        seconds_left += len(piece) * _SECONDS_A_CHARACTER - (time.process_time() - started)
        yield block
    if done < len(text):
        yield Spans.of_kind(k.TEXT, text[done:])


def _blocks(lexer: Lexer, text: str) -> Iterator[Spans]:
    gaps, kinds = [""], ""
    words: list[str] = []
    for _, token_type, value in lexer.get_tokens_unprocessed(text):
        kind = _kind(token_type)
        if not value.strip(" \t\n") and kind not in _STRINGS:
            gaps[-1] += value
            continue
        if len(words) > _BLOCK_WORDS and "\n" in gaps[-1] and kind not in _STRINGS:
            ending, _, indent = gaps.pop().rpartition("\n")
            yield Spans([*gaps, ending + "\n"], words, kinds).broken_at_line_ends()
            gaps, words, kinds = [indent], [], ""
        if kinds.endswith(kind) and not gaps[-1] and len(words[-1]) < 256:
            words[-1] += value
        elif value:
            words.append(value)
            kinds += kind
            gaps.append("")
    yield Spans(gaps, words, kinds).broken_at_line_ends()


@cache
def _kind(token_type: _TokenType) -> str:
    names = (".".join(token_type[:depth]) for depth in range(len(token_type), 0, -1))
    return next((_KINDS[name] for name in names if name in _KINDS), k.TEXT)
