"""Colours the code of hunks in its file's language."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import groupby

from hlview.base.memo import Memo
from hlview.base.settings import Settings
from hlview.errors import InputError
from hlview.source.git import Blobs, repository_of
from hlview.source.reader import text_of
from hlview.syntax.diff.guesses import is_all_comment
from hlview.syntax.diff.hunks import Part
from hlview.syntax.diff.resuming import resumer_for
from hlview.syntax.diff.sides import Sides
from hlview.syntax.engine.spans import Spans
from hlview.syntax.fragments import Fragment, FragmentScanner
from hlview.syntax.languages.detection import head_size, is_final, language_by_name, language_of
from hlview.syntax.languages.registry import PLAIN, Language, ScannedLanguage
from hlview.syntax.notes import ADDED, NO_FILE, REMOVED, File

_STRETCH = 1 << 13
_language_of_stretch = lru_cache(1024)(language_of)


class Colouring:
    def __init__(self, diff_path: str, settings: Settings, dim: Callable[[Iterable[Spans]], Iterator[Spans]]) -> None:
        self._settings = settings
        # Exact flags are those of one file's build, which a diff is not.
        self._scanner = FragmentScanner(settings.words, iter if settings.exact or settings.compile_commands else dim)
        repository = repository_of(diff_path)
        # Old sides are asked for ahead. A new side is needed only where the old is missing, and must not wait in line.
        self._blobs, self._spare_blobs = Blobs(repository), Blobs(repository)
        self.originals: Mapping[str, str] = {}
        self._by_name = Memo(lambda path: language_by_name(path, settings.languages))
        # The file that the last batch ended in.
        self._file_index = -1
        self._sides = Sides(PLAIN, None, REMOVED, False)

    def close(self) -> None:
        self._blobs.close()
        self._spare_blobs.close()

    def colour(self, parts: list[Part], codes: list[str]) -> None:
        """`codes` are the batch's lines less their signs. Those of `parts` are put in `line_codes` form."""
        files = [(file, list(same)) for file, same in groupby(parts, lambda part: part.hunk.file)]
        # Comments look alike in every dialect. The last file may have more hunks to come.
        in_comments = {file.index for file, its_parts in files[:-1] if self._is_all_comment(file, its_parts, codes)}
        from_the_top = {file.index for file, its_parts in files if its_parts[-1].hunk.old_start == 1}
        known = {self._file_index, *(in_comments & from_the_top)}
        wanted = {file.index: file.old_hash for file, _ in files if file.index not in known and self._has_blob(file)}
        self._blobs.expect(wanted.values())
        if wanted and self._file_index < 0 and (likely := self._by_name[files[0][0].path]):
            self._scanner.colour([Fragment(likely, "a\n", [])], [])  # It loads while git starts, and not after that.
        fragments: list[Fragment] = []
        for file, its_parts in files:
            if file.index != self._file_index:
                self._file_index = file.index
                changed = None if file.index in in_comments else _text_of(its_parts, codes)
                self._sides = self._sides_of(file, changed, file.index in wanted)
            fragments += self._sides.fragments(its_parts, codes)
        self._scanner.colour(fragments, codes)

    def _has_blob(self, file: File) -> bool:
        by_name = self._by_name[file.path]
        return bool(file.old_hash and file.new_hash) and not (by_name and (by_name.is_plain or by_name.is_diff))

    def _is_all_comment(self, file: File, parts: list[Part], codes: list[str]) -> bool:
        by_name = self._by_name[file.path]
        texts = (_text_of([part], codes) for part in parts)
        return isinstance(by_name, ScannedLanguage) and all(is_all_comment(by_name, text) for text in texts)

    def _sides_of(self, file: File, changed: str | None, reads_blob: bool) -> Sides:
        """`changed` is the text of its hunks, unless the name says enough about their language."""
        stored, side = self.originals.get(file.old_path), REMOVED
        if NO_FILE in (file.old_path, file.new_path):
            stored = ""  # The diff holds the whole file.
        elif reads_blob:
            stored = self._stored_text(self._blobs, file.old_hash)
            if stored is None:
                stored, side = self._stored_text(self._spare_blobs, file.new_hash), ADDED
        by_name = self._by_name[file.path]
        language = by_name if by_name and changed is None else _language_of(by_name, stored or "", changed or "")
        settings = self._settings
        follows_macros = bool(settings.defines or settings.undefines or settings.arch)
        return Sides(PLAIN if language.is_diff else language, stored, side, follows_macros)

    def _stored_text(self, blobs: Blobs, blob_hash: str) -> str | None:
        data = blobs.read(blob_hash)
        try:
            return None if data is None else text_of(data, self._settings.encoding)
        except InputError:
            return None


def _text_of(parts: list[Part], codes: list[str]) -> str:
    return "\n".join(codes[parts[0].start : parts[-1].end]) + "\n"


def _language_of(by_name: Language | None, stored: str, changed: str) -> Language:
    """The first stretch of a header that shows a dialect decides, since reading on would cost more than its hunks."""
    size = head_size(by_name)
    if not (isinstance(by_name, ScannedLanguage) and by_name.is_default):
        return language_of(by_name, (stored + changed)[:size])
    start, resumer = 0, resumer_for(by_name)
    while start < min(size, len(stored)):
        stretch = stored[start : start + _STRETCH]
        end = len(stretch)
        if end == _STRETCH:  # Cut near a function's end, most stretches are the same in the file's next version.
            end = resumer.last_place(stretch.rpartition("\n}")[0]) or resumer.last_place(stretch)
        stretch = stretch[:end] if end else stored[start:size]
        if is_final(language := _language_of_stretch(by_name, stretch)):
            return language
        start += len(stretch)
    return language_of(by_name, changed[:size])
