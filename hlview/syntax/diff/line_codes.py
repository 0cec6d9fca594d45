"""Spans written as one string a line, so that lines can be reordered and edited with string methods.

A word is written `\\r kind \\r word \\r`, and a gap as itself. A return in the text is written as RETURN.
"""

from hlview.base.memo import Memo
from hlview.syntax.engine.spans import Spans

MARK = "\r"
RETURN = "\udffd"  # A lone surrogate, which no decoded text has.
_OPENERS = Memo(lambda kind: f"{MARK}{kind}{MARK}")


def coded(kind: str, word: str) -> str:
    return f"{MARK}{kind}{MARK}{word}{MARK}" if word else ""


def coded_lines(spans: Spans) -> list[str]:
    pieces = [MARK] * (4 * len(spans.words) + 1)
    pieces[::4] = spans.gaps
    pieces[1::4] = map(_OPENERS.__getitem__, spans.kinds)
    pieces[2::4] = spans.words
    return "".join(pieces).split("\n")


def decoded(text: str) -> Spans:
    pieces = text.split(MARK)
    return Spans(pieces[::3], pieces[2::3], "".join(pieces[1::3]))
