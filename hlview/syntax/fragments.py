"""Colours runs of lines that were cut out of their files, as a diff's hunks and a search's hits are.

To spare a scan for each, many are scanned as one text, with a fence between them that ends whatever one leaves open.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache

from hlview.base.patterns import pattern
from hlview.syntax.c.lexer import RAW_DELIMITER
from hlview.syntax.diff.line_codes import coded_lines
from hlview.syntax.engine.spans import Spans
from hlview.syntax.languages.language import Language, ScannedLanguage

_FENCE = "\n/**/;\n"
_RAW_STRING = rf'" (?<=R") {RAW_DELIMITER} \('  # No fence can close one.


class Fragment:
    """A text to scan. Each of `places` is a line in it, and the indexes of the wanted lines that start there."""

    may_be_dead = False
    has_macros = False  # Then it needs a scanner of its own, which will learn them.

    def __init__(self, language: Language, text: str, places: list[tuple[int, Sequence[int]]]) -> None:
        self.language = language
        self.text = text
        self.places = places

    def put_first(self, lines: str) -> None:
        self.text = lines + self.text
        self.places = [(line + lines.count("\n"), indexes) for line, indexes in self.places]


class FragmentScanner:
    def __init__(
        self, extra_words: Mapping[str, str], dim: Callable[[Iterable[Spans]], Iterator[Spans]] = iter
    ) -> None:
        self._extra_words = extra_words
        self._dim = dim
        self._scanner_of = cache(lambda language: language.scanner(extra_words))

    def colour(self, fragments: Iterable[Fragment], lines: list[str]) -> None:
        """Puts each wanted line in its place in `lines`, in `line_codes` form."""
        together: dict[ScannedLanguage, list[Fragment]] = {}
        for fragment in fragments:
            has_state = fragment.has_macros or fragment.may_be_dead or pattern(_RAW_STRING).search(fragment.text)
            if isinstance(fragment.language, ScannedLanguage) and not has_state:
                together.setdefault(fragment.language, []).append(fragment)
            else:
                blocks = fragment.language.stream([fragment.text], self._extra_words)
                _store([fragment], Spans.join(self._dim(blocks) if fragment.may_be_dead else blocks), lines)
        for language, its_fragments in together.items():
            text = _FENCE.join([fragment.text for fragment in its_fragments])
            _store(its_fragments, self._scanner_of(language).scan(text), lines)


def _store(fragments: list[Fragment], spans: Spans, lines: list[str]) -> None:
    scanned, first = coded_lines(spans), 0
    for fragment in fragments:
        for line, indexes in fragment.places:
            for index, code in zip(indexes, scanned[first + line : first + line + len(indexes)], strict=False):
                lines[index] = code
        first += fragment.text.count("\n") + _FENCE.count("\n")
