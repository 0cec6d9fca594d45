"""Wraps each span in the opener and closer of its kind. ANSI, JSON and HTML differ only in those."""

from collections.abc import Callable

from hlview.base.memo import Memo
from hlview.syntax.engine.spans import GAP_RUN, Spans, kind_of_sign


class Encoder:
    """`wrappers` gives a kind's opener and closer. `escape` makes text safe, and must leave line ends alone."""

    def __init__(self, wrappers: Callable[[str], tuple[str, str]], escape: Callable[[str], str]) -> None:
        self._escape = escape
        self._openers = Memo(lambda kind: "" if kind == "\n" else wrappers(kind)[0])
        self._closers = Memo(lambda kind: "" if kind == "\n" else wrappers(kind)[1])
        self._gaps = Memo(self._encode_gap)
        self._runs = Memo(self._encode_run)

    def encode(self, spans: Spans) -> str:
        """The result has the same lines as the text, and each closes what it opens."""
        words = spans.words
        joined = "\n".join(words)
        if (escaped := self._escape(joined)) is not joined:
            words = escaped.split("\n") if words else []
        pieces = [""] * (4 * len(words) + 1)
        pieces[::4] = map(self._gaps.__getitem__, spans.gaps)
        pieces[1::4] = map(self._openers.__getitem__, spans.kinds)
        pieces[2::4] = words
        pieces[3::4] = map(self._closers.__getitem__, spans.kinds)
        return "".join(pieces)

    def _encode_gap(self, gap: str) -> str:
        return "".join(map(self._runs.__getitem__, GAP_RUN.findall(gap)))

    def _encode_run(self, run: str) -> str:
        return self.encode_runs([(kind_of_sign(run[0]), run)])

    def encode_runs(self, runs: list[tuple[str, str]]) -> str:
        return "".join([self._openers[kind] + self._escape(text) + self._closers[kind] for kind, text in runs])
