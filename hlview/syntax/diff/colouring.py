"""Colours the code of hunks in its file's language.

To spare a scan for each, the passages of many hunks are scanned as one text, with a fence between them that ends
whatever one leaves open.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby

from hlview.base.memo import Memo
from hlview.base.patterns import pattern
from hlview.base.settings import Settings
from hlview.errors import InputError
from hlview.source.git import Blobs, repository_of
from hlview.source.reader import text_of
from hlview.syntax.diff.guesses import is_all_comment
from hlview.syntax.diff.hunks import Part
from hlview.syntax.diff.line_codes import coded, coded_lines
from hlview.syntax.diff.sides import Passage, Sides
from hlview.syntax.engine.blocks import BlockScanner
from hlview.syntax.engine.kinds import TEXT
from hlview.syntax.engine.spans import Spans
from hlview.syntax.languages.detection import head_size, is_final, language_by_name, language_of
from hlview.syntax.languages.registry import DIFF, PLAIN, Language, ScannedLanguage
from hlview.syntax.notes import ADDED, NO_FILE, REMOVED, File

_SHORT_HEAD = 1 << 13
_FENCE = "\n/**/;\n"


class Colouring:
    def __init__(self, diff_path: str, settings: Settings, dim: Callable[[Iterable[Spans]], Iterator[Spans]]) -> None:
        self._settings = settings
        self._dim = dim
        # Exact flags are those of one file's build, which a diff is not.
        self._dims = not (settings.exact or settings.compile_commands)
        repository = repository_of(diff_path)
        # Old sides are asked for ahead. A new side is needed only where the old is missing, and must not wait in line.
        self._blobs, self._spare_blobs = Blobs(repository), Blobs(repository)
        self.originals: Mapping[str, str] = {}
        self._by_name = Memo(lambda path: language_by_name(path, settings.languages))
        self._by_text: dict[str, Language] = {}
        self._scanners: dict[Language, BlockScanner] = {}
        # The file that the last batch ended in.
        self._file_index = -1
        self._sides = Sides(PLAIN, None, REMOVED, False)

    def close(self) -> None:
        self._blobs.close()
        self._spare_blobs.close()

    def colour(self, parts: list[Part], codes: list[str]) -> list[str]:
        """`codes`, the batch's lines less their signs, with those of `parts` in `line_codes` form."""
        files = [(file, list(same)) for file, same in groupby(parts, lambda part: part.hunk.file)]
        wanted = (file for file, _ in files if file.index != self._file_index and self._needs_blob(file))
        self._blobs.expect(file.old_hash for file in wanted)
        if files and isinstance(likely := self._by_name[files[0][0].path], ScannedLanguage):
            self._scanner(likely)  # Made while git starts, and not after its answer.
        passages: list[tuple[Language, Passage]] = []
        for file, its_parts in files:
            if file.index != self._file_index:
                self._file_index, self._sides = (
                    file.index,
                    self._sides_of(file, its_parts, codes, may_go_on=file is files[-1][0]),
                )
            passages += [(self._sides.language, passage) for passage in self._sides.passages(its_parts, codes)]
        lines = list(codes)
        together: dict[ScannedLanguage, list[Passage]] = {}
        for language, passage in passages:
            # No fence can close a raw string.
            has_state = passage.has_macros or passage.may_be_dead or pattern(r'R"[^\s()\\"]*+\(').search(passage.text)
            if isinstance(language, ScannedLanguage) and not has_state:
                together.setdefault(language, []).append(passage)
            else:
                _store(lines, [passage], self._scanned_alone(language, passage))
        for language, its_passages in together.items():
            text = _FENCE.join(passage.text for passage in its_passages)
            _store(lines, its_passages, coded_lines(self._scanner(language).scan(text)))
        return lines

    def _scanner(self, language: ScannedLanguage) -> BlockScanner:
        if language not in self._scanners:
            self._scanners[language] = language.scanner(self._settings.words)
        return self._scanners[language]

    def _scanned_alone(self, language: Language, passage: Passage) -> list[str]:
        if language is PLAIN:
            return [coded(TEXT, line) for line in passage.text.split("\n")]
        blocks = language.stream([passage.text], self._settings.words)
        return coded_lines(Spans.join(self._dim(blocks) if passage.may_be_dead and self._dims else blocks))

    def _needs_blob(self, file: File) -> bool:
        return bool(file.old_hash and file.new_hash) and self._by_name[file.path] not in (PLAIN, DIFF)

    def _sides_of(self, file: File, parts: list[Part], codes: list[str], may_go_on: bool) -> Sides:
        stored, side = self.originals.get(file.old_path), REMOVED
        if NO_FILE in (file.old_path, file.new_path):
            stored = ""  # The diff holds the whole file.
        elif self._needs_blob(file):
            stored = self._stored_text(self._blobs, file.old_hash)
            if stored is None:
                stored, side = self._stored_text(self._spare_blobs, file.new_hash), ADDED
        by_name = self._by_name[file.path]
        language = self._by_text.get(file.path)
        changed = "" if language else "\n".join(codes[parts[0].start : parts[-1].end]) + "\n"
        if not language and isinstance(by_name, ScannedLanguage) and not may_go_on and is_all_comment(by_name, changed):
            language = by_name  # Comments look alike in every dialect.
        if language is None:
            language = _language_of(by_name, stored or "", changed)
            if (stored or is_final(language)) and len(self._by_text) < 10_000:
                self._by_text[file.path] = language
        settings = self._settings
        follows_macros = bool(settings.defines or settings.undefines or settings.arch)
        return Sides(PLAIN if language is DIFF else language, stored, side, follows_macros)

    def _stored_text(self, blobs: Blobs, blob_hash: str) -> str | None:
        data = blobs.read(blob_hash)
        try:
            return None if data is None else text_of(data, self._settings.encoding)
        except InputError:
            return None


def _language_of(by_name: Language | None, stored: str, changed: str) -> Language:
    """A header's first lines and its hunks mostly show its dialect, and reading all of it costs more than its hunks."""
    size = head_size(by_name)
    language = language_of(by_name, (stored[:_SHORT_HEAD].rpartition("\n")[0] + "\n" * bool(stored) + changed)[:size])
    return language if is_final(language) or len(stored) <= _SHORT_HEAD else language_of(by_name, stored[:size])


def _store(lines: list[str], passages: list[Passage], scanned: list[str]) -> None:
    first = 0
    for passage in passages:
        for line, indexes in passage.places:
            for index, code in zip(indexes, scanned[first + line : first + line + len(indexes)], strict=False):
                lines[index] = code
        first += passage.text.count("\n") + _FENCE.count("\n")
