"""Colours runs of lines that were cut out of their files, each in its file's language.

To spare a scan for each, many are scanned as one text, with a fence between them that ends whatever one leaves open.
"""

import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from hlview.base.memo import Memo
from hlview.syntax.diff.guesses import opener_for
from hlview.syntax.diff.line_codes import coded_lines
from hlview.syntax.engine.spans import Spans
from hlview.syntax.languages.detection import is_final, language_by_name, language_of
from hlview.syntax.languages.language import Language, ScannedLanguage
from hlview.syntax.languages.registry import DIFF, LOCATIONS, PLAIN

_FENCE = ["", "/**/;"]
_COMMENT_LINE = re.compile(r"[ \t]++\*(?: [^\n;]*+)?")


class Fragment(NamedTuple):
    path: str
    lines: list[str]


class FragmentScanner:
    def __init__(self, extra_words: Mapping[str, str], patterns: Mapping[str, str]) -> None:
        self._extra_words = extra_words
        self._by_name = Memo(lambda path: language_by_name(path, patterns))
        self._scanner_of = cache(lambda language: language.scanner(extra_words))
        self._path, self._language = "", PLAIN

    def coded_lines(self, fragments: list[Fragment]) -> list[str]:
        """Every line of the fragments, in order, as `line_codes` writes them."""
        result: list[str] = []
        # For each language, the lines to scan, and where in the result each belongs, if anywhere.
        batches: dict[Language, tuple[list[str], list[int | None]]] = {}
        for path, lines in fragments:
            text = "\n".join(lines)
            language = self._language_of(path, text)
            opener = _opener_for(language, text)
            if not isinstance(language, ScannedLanguage):
                result += coded_lines(Spans.join(language.stream(["\n".join([*opener, text, ""])], self._extra_words)))[
                    len(opener) : -1
                ]
            elif 'R"' in "".join(opener) + text:  # No fence can close a raw string.
                result += coded_lines(self._scanner_of(language).scan("\n".join(opener + lines)))[len(opener) :]
            else:
                texts, indexes = batches.setdefault(language, ([], []))
                texts += *opener, *lines, *_FENCE
                indexes += *[None] * len(opener), *range(len(result), len(result) + len(lines)), None, None
                result += lines
        for language, (texts, indexes) in batches.items():
            for index, line in zip(
                indexes, coded_lines(self._scanner_of(language).scan("\n".join(texts))), strict=True
            ):
                if index is not None:
                    result[index] = line
        return result

    def _language_of(self, path: str, text: str) -> Language:
        if path != self._path or not is_final(self._language):
            self._path, self._language = path, language_of(self._by_name[path] or PLAIN, text)
        return PLAIN if self._language in (DIFF, LOCATIONS) else self._language


def _opener_for(language: Language, text: str) -> list[str]:
    """A diff has context to judge by. A search's hit may be one line of a comment, alone."""
    is_comment = isinstance(language, ScannedLanguage) and _COMMENT_LINE.fullmatch(text)
    return ["/*"] if is_comment else opener_for(language, text + "\n").splitlines()
