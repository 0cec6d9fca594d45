"""Unified diffs, with each hunk's code coloured in its file's language.

The old and the new side of each hunk are scanned apart. To spare a scan for each, the sides of many hunks are
scanned as one text, with a fence between them that ends whatever a hunk leaves open.
"""

import re
from collections.abc import Iterable, Iterator, Mapping

from hlview.base.memo import Memo
from hlview.syntax.diff.changed_words import mark_changes
from hlview.syntax.diff.line_codes import coded, coded_lines, decoded
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.blocks import BlockScanner
from hlview.syntax.engine.spans import Spans
from hlview.syntax.languages.detection import is_final, language_by_name, language_of
from hlview.syntax.languages.registry import DIFF, PLAIN, Language, ScannedLanguage

_BATCH_LINES, _LONGEST_HUNK = 1000, 8000
_FENCE = ["", "/**/;"]
_HUNK = re.compile(r"(@@+) (?:-\d+(?:,(\d{1,9}))? )+\+\d+(?:,(\d{1,9}))? \1")
_PATH = re.compile(r'(?:---|\+\+\+) "?([^\t"]*)')
_FILE_HEADER = ("diff ", "--- ", "+++ ", "Index: ")
_DETAILS = ("index ", "new ", "old ", "deleted ", "similarity ", "dissimilarity ", "rename ", "copy ", "Binary ", "\\ ")
_COMMIT = re.compile(r"(?:commit|From) [\da-f]{7}")
_STARTS_IN_COMMENT = re.compile(r"(?:[^/*\"]++|/(?![*/])|\*(?!/)|\"[^\"\n]*+\"?)*+\*/(?![*/])")
_COMMENT_LINES = re.compile(r"(?:\n*+[ \t]++\*(?: [^\n]*+)?(?:\n|\Z)){2,}+")


class _Hunk:
    """`old` and `new` index the batch's lines."""

    def __init__(self, path: str, sign_width: int, old_left: int, new_left: int) -> None:
        self.path = path
        self.sign_width = sign_width
        self.old_left, self.new_left = old_left, new_left
        self.old: list[int] = []
        self.new: list[int] = []

    def goes_on_with(self, line: str) -> bool:
        """The counts tell a removed `-- x` from a header. Past them, as in a patch edited by hand, signs decide."""
        return self.old_left > 0 or self.new_left > 0 or (bool(line) and not line.startswith(("--", "+++ ")))


def diff_spans(chunks: Iterable[str], extra_words: Mapping[str, str], patterns: Mapping[str, str]) -> Iterator[Spans]:
    reader = _Reader(extra_words, patterns)
    ending = "\n"
    for chunk in chunks:
        if chunk:
            ending = "\n" * chunk.endswith("\n")
            yield from reader.read(chunk.removesuffix("\n").split("\n"))
        else:
            yield from reader.flush(ending)
    yield from reader.flush(ending)


class _Reader:
    def __init__(self, extra_words: Mapping[str, str], patterns: Mapping[str, str]) -> None:
        self._extra_words = extra_words
        self._patterns = patterns
        self._scanners: dict[Language, BlockScanner] = {}
        self._path = ""
        self._language_path = ""
        self._by_name: Language | None = None
        self._language = PLAIN
        self._hunk: _Hunk | None = None
        # The batch: each line's sign and the rest of it, which is code until the hunks are scanned.
        self._signs: list[str] = []
        self._lines: list[str] = []
        self._hunks: list[_Hunk] = []

    def read(self, lines: list[str]) -> Iterator[Spans]:
        for line in lines:
            hunk = self._hunk
            if len(self._lines) > (_LONGEST_HUNK if hunk and not line.startswith("@") else _BATCH_LINES):
                yield from self.flush("\n")
            if hunk and not (sign := line[: hunk.sign_width]).strip("+- ") and hunk.goes_on_with(line):
                if "+" not in sign:
                    hunk.old.append(len(self._lines))
                    hunk.old_left -= 1
                if "-" not in sign:
                    hunk.new.append(len(self._lines))
                    hunk.new_left -= 1
                self._signs.append(sign)
                self._lines.append(line[hunk.sign_width :])
            else:
                self._signs.append("")
                self._lines.append(self._outside_hunk(line))

    def _outside_hunk(self, line: str) -> str:
        if not line.startswith("\\"):
            self._hunk = None
        if header := _HUNK.match(line):
            sign_width = len(header[1]) - 1
            # A merge has several old sides, so its hunks simply run to the next header.
            old_count = int(header[2] or 1) if sign_width == 1 else 1 << 30
            self._hunk = _Hunk(self._path, sign_width, old_count, int(header[3] or 1))
            self._hunks.append(self._hunk)
            return coded(k.HUNK_HEADER, header[0]) + coded(k.COMMENT, line[header.end() :])
        if (path := _PATH.match(line)) and path[1] != "/dev/null":
            self._path = path[1]
        if line.startswith(_FILE_HEADER):
            return coded(k.FILE_HEADER, line)
        return coded(k.COMMENT if line.startswith(_DETAILS) else k.CONSTANT if _COMMIT.match(line) else k.TEXT, line)

    def flush(self, ending: str) -> Iterator[Spans]:
        if not self._lines:
            return
        self._colour_hunks()
        for hunk in self._hunks:
            self._mark_changes(hunk)
        signs = map(_coded_signs.__getitem__, self._signs)
        yield decoded("\n".join(map(str.__add__, signs, self._lines)) + ending)
        self._signs, self._lines, self._hunks = [], [], []
        if self._hunk:
            self._hunk.old, self._hunk.new = [], []
            self._hunks.append(self._hunk)

    def _colour_hunks(self) -> None:
        code = list(self._lines)
        # For each language, the lines to scan, and which line of the batch each is (or None).
        batches: dict[BlockScanner, tuple[list[str], list[int | None]]] = {}
        for hunk in self._hunks:
            has_removals = not set(hunk.old).issubset(hunk.new)
            for side in (hunk.old, hunk.new) if has_removals else (hunk.new,):
                lines = list(map(code.__getitem__, side))
                text = "\n".join(lines) + "\n"
                language = self._language_of(hunk.path, text)
                if not isinstance(language, ScannedLanguage):
                    self._store(side, Spans.join(language.stream([text], self._extra_words)))
                    continue
                if language not in self._scanners:
                    self._scanners[language] = language.scanner(self._extra_words)
                opener = ["/*"] if "*" in text and _starts_in_comment(text) else []
                if 'R"' in text:  # No fence can close a raw string.
                    self._store(
                        [None] * len(opener) + [*side], self._scanners[language].scan("\n".join(opener + lines))
                    )
                    continue
                texts, indexes = batches.setdefault(self._scanners[language], ([], []))
                texts += *opener, *lines, *_FENCE
                indexes += *[None] * len(opener), *side, None, None
        for scanner, (texts, indexes) in batches.items():
            self._store(indexes, scanner.scan("\n".join(texts)))

    def _store(self, indexes: Iterable[int | None], spans: Spans) -> None:
        for index, line in zip(indexes, coded_lines(spans), strict=False):
            if index is not None:
                self._lines[index] = line

    def _language_of(self, path: str, text: str) -> Language:
        if path != self._language_path:
            self._language_path, self._by_name, self._language = path, language_by_name(path, self._patterns), PLAIN
        if not is_final(self._language):
            self._language = language_of(self._by_name, text)
        return PLAIN if self._language is DIFF else self._language

    def _mark_changes(self, hunk: _Hunk) -> None:
        removed = sorted(set(hunk.old).difference(hunk.new))
        added = set(hunk.new).difference(hunk.old)
        start = 0
        for end, index in enumerate(removed, 1):
            if end == len(removed) or removed[end] != index + 1:
                following = index + 1 + (index + 1 < len(self._signs) and not self._signs[index + 1])
                stop = following
                while stop in added:
                    stop += 1
                mark_changes(self._lines, removed[start:end], list(range(following, stop)))
                start = end


def _starts_in_comment(text: str) -> bool:
    return bool(_STARTS_IN_COMMENT.match(text) if "*/" in text else _COMMENT_LINES.fullmatch(text))


def _code_sign(sign: str) -> str:
    return coded(k.REMOVED_SIGN if "-" in sign else k.ADDED_SIGN, sign) if sign.strip() else sign


_coded_signs = Memo(_code_sign)
