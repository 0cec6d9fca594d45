"""Spans written as one string a line, so that lines can be reordered and edited with string methods.

A word is written `\\r kind \\r word \\r`, and a gap as itself. Text holds no `\\r` once it has been read.
"""

from hlview.syntax.engine.spans import Spans

MARK = "\r"
_OPENERS = {chr(code): f"{MARK}{chr(code)}{MARK}" for code in range(256)}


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
