"""Marks the characters that a terminal would obey, so that no renderer sends them."""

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
    found = list(pattern(rf"[\f\v]++ | (?:(?![\f\v]){CONTROLS})++").finditer(spans.text()))
    if not found:
        return spans
    pieces = list(spans.cut_at_offsets(offset for run in found for offset in run.span()))
    pieces[1::2] = [Spans.of_kind(k.PAGE_BREAK if run[0][0] in "\f\v" else k.CONTROL, run[0]) for run in found]
    return Spans.join(pieces)
