"""Marks the characters that a terminal would obey, so that no renderer sends them."""

from itertools import compress, count

from hlview.base.memo import Memo
from hlview.base.patterns import pattern
from hlview.base.stand_ins import CONTROLS
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import Spans


def with_controls_marked(spans: Spans) -> Spans:
    has_any = pattern(CONTROLS).search
    in_words = compress(count(), map(has_any, spans.words))
    in_gaps = spans.expand(in_words, lambda index: _marked[spans.kinds[index] + spans.words[index]])
    if not has_any("".join(in_gaps.gaps)):
        return in_gaps
    gaps: list[str] = []
    words: list[str] = []
    kinds: list[str] = []
    for gap, word, kind in zip(in_gaps.gaps, (*in_gaps.words, ""), (*in_gaps.kinds, ""), strict=True):
        marked = _marked[_GAP + gap]
        gaps += marked.gaps
        words += *marked.words, word
        kinds += marked.kinds, kind
    return Spans(gaps, words[:-1], "".join(kinds))


def _mark(kind_and_text: str) -> Spans:
    kind, text = kind_and_text[0], kind_and_text[1:]
    pieces = pattern(rf"( [\f\v]++ | (?: (?![\f\v]) {CONTROLS} )++ )").split(text)
    kinds = "".join([k.PAGE_BREAK if run[0] in "\f\v" else k.CONTROL for run in pieces[1::2]])
    if kind == _GAP:
        return Spans(pieces[::2], pieces[1::2], kinds)
    words = list(filter(None, pieces))
    return Spans([""] * (len(words) + 1), words, "".join(compress(kind + kind.join(kinds) + kind, pieces)))


_GAP = "\n"
_marked = Memo(_mark, 1 << 16)
