"""Marks the characters that a terminal would obey, so that no renderer sends them."""

from itertools import compress, count

from hlview.memo import Memo
from hlview.patterns import pattern
from hlview.syntax import kinds as k
from hlview.syntax.spans import Spans

# C0 less tab and line feed; DEL and C1; the marks that reorder text; line and paragraph separators; and the
# surrogates that stand for a file name's stray bytes.
CONTROLS = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
_HARMLESS_BYTES = bytes((9, 10, *range(32, 127)))


def has_controls(text: str) -> bool:
    if text.isascii():
        return bool(text.encode().translate(None, _HARMLESS_BYTES))
    return pattern(CONTROLS).search(text) is not None


def with_controls_marked(spans: Spans) -> Spans:
    has_any = pattern(CONTROLS).search
    words = list(compress(count(), map(has_any, spans.words)))
    spans = spans.expand(words, lambda index: _marked[spans.kinds[index] + spans.words[index]])
    gaps, done = list(spans.gaps), 0
    pieces: list[Spans] = []
    for index in compress(count(), map(has_any, spans.gaps)):
        gap, gaps[index] = gaps[index], ""
        pieces += Spans(gaps[done : index + 1], spans.words[done:index], spans.kinds[done:index]), _marked[_GAP + gap]
        done = index
    return Spans.join((*pieces, Spans(gaps[done:], spans.words[done:], spans.kinds[done:])))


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
