"""Puts a lexer's tokens into spans, and stops one that is too slow or alters the text."""

import time
from collections.abc import Iterator

from hlview.base.cpu_limit import CpuLimit
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import Spans
from hlview.syntax.foreign.stored_lexer import tokens_of

_STRINGS = k.kinds_of("string", "comment.doc")
_WORDS_OF_A_SCREEN, _BLOCK_WORDS = 400, 3000  # The first block is short, since the first screen waits for it.
# Some lexers take minutes over a few odd lines. One that runs this slowly is stopped, and the rest stays plain.
_SECONDS_TO_START, _SECONDS_A_CHARACTER = 1.0, 30e-6


def lexed(lexer_name: str, text: str) -> Iterator[Spans]:
    """Blocks of whole lines, each as soon as the lexer gets there. None ends inside a string."""
    # Most lexers need a last line end.
    blocks = _blocks(tokens_of(lexer_name, text if text.endswith("\n") else text + "\n"))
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


def _blocks(tokens: Iterator[tuple[str, str]]) -> Iterator[Spans]:
    gaps: list[str] = []
    words: list[str] = []
    gap = kinds = last_kind = ""
    most_words = _WORDS_OF_A_SCREEN
    for kind, value in tokens:
        if not value.strip(" \t\n") and kind not in _STRINGS:
            gap += value
        elif kind == last_kind and not gap and len(words[-1]) < 256:
            words[-1] += value
        elif value:
            if "\n" in gap and len(words) > most_words and kind not in _STRINGS:
                ending, _, gap = gap.rpartition("\n")
                yield Spans([*gaps, ending + "\n"], words, kinds).broken_at_line_ends()
                gaps, words, kinds = [], [], ""
                most_words = min(2 * most_words, _BLOCK_WORDS)
            gaps.append(gap)
            words.append(value)
            kinds += kind
            gap, last_kind = "", kind
    yield Spans([*gaps, gap], words, kinds).broken_at_line_ends()
