"""What a diff or a blame says about its lines, beyond their text. An `index` counts the input's lines from 0."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import zip_longest

from hlview.base.patterns import pattern
from hlview.syntax.engine.spans import Spans

# A hunk has one of these for each line. A word diff changes lines within; a remark is `\ No newline…`.
CONTEXT, ADDED, REMOVED, CHANGED, REMARK = " ", "+", "-", "~", "\\"
NO_FILE = "/dev/null"


class Note:
    index = 0


class Commit(Note):
    def __init__(self, index: int, commit_hash: str) -> None:
        self.index = index
        self.hash = commit_hash


class File(Note):
    """The paths are as the diff spells them, and the hashes are those of git's blobs, or empty."""

    old_path = new_path = old_hash = new_hash = ""
    is_from_git = False

    def __init__(self, index: int) -> None:
        self.index = index

    @property
    def spelt_path(self) -> str:
        return self.old_path if self.new_path in ("", NO_FILE) else self.new_path

    @property
    def path(self) -> str:
        return self.without_prefix(self.spelt_path)

    def without_prefix(self, path: str) -> str:
        """git puts `a/` and `b/` before paths, or with diff.mnemonicPrefix a letter for where each side is from."""
        return path[2:] if path[1:2] == "/" and path[0] in ("abciow12" if self.is_from_git else "ab") else path


class Hunk(Note):
    """`index` is its first line after the header. One that is long, or slow to come, is noted in several parts."""

    heading = ""  # What the header says that the hunk is in.
    is_first_part = True
    # The columns before the code: the graph of `git log --graph`, and the signs, of which a word diff has none.
    graph_width, sign_width = 0, 1
    # Neither a merge nor a word diff can always say which line of each side a line is.
    has_old_numbers = has_new_numbers = True

    def __init__(self, index: int, file: File, old_start: int, new_start: int) -> None:
        self.index = index
        self.file = file
        # The number that each side's next line has, even where the hunk has no line of that side.
        self.old_start, self.new_start = old_start, new_start
        self.signs = ""
        self.flags: dict[int, set[str]] = {}  # What a reviewer should not miss, by the offset of the change.
        self.moved: dict[int, str] = {}  # The kind of each moved line's sign, by its offset.
        self.partners: dict[int, int] = {}  # A removed line's offset in `signs`, and that of the line that it became.

    @property
    def end(self) -> int:
        return self.index + len(self.signs)

    @property
    def first_change(self) -> int:
        """The index of its first line that is not context."""
        return self.end - len(self.signs.lstrip(CONTEXT))

    def changes(self, apart: int) -> list[tuple[int, int]]:
        """The offsets at which each stretch of changes starts and ends. So many unchanged lines part two."""
        return [found.span() for found in pattern(rf"[^ ] (?: [ ]{{0,{apart - 1}}} [^ ] )*+").finditer(self.signs)]

    def numbers_at(self, index: int) -> tuple[int, int]:
        """The old and the new number of a line. On a side that lacks it, that of the next line there."""
        signs, offset = self.signs, max(0, min(index - self.index, len(self.signs)))
        lines = offset - signs.count(REMARK, 0, offset)
        return (
            self.old_start + lines - signs.count(ADDED, 0, offset),
            self.new_start + lines - signs.count(REMOVED, 0, offset),
        )


def side_by_side(hunk: Hunk) -> list[tuple[int, int]]:
    """For each row, the offsets in the hunk of its old and of its new line, or -1 for none. Partners share a row."""
    rows: list[tuple[int, int]] = []
    done = 0
    for change in pattern(r"(?= [-+\\] ) ( -++ \\? )? ( \++ \\? )? \\?").finditer(hunk.signs):
        rows += zip(range(done, change.start()), range(done, change.start()), strict=True)
        old, new, done = change.start(), max(change.start(), change.end(1)), change.end()
        middle = new
        for removed in range(old, middle):
            if (added := hunk.partners.get(removed, -1)) >= new:
                rows += zip_longest(range(old, removed), range(new, added), fillvalue=-1)
                rows.append((removed, added))
                old, new = removed + 1, added + 1
        rows += zip_longest(range(old, middle), range(new, done), fillvalue=-1)
    rows += zip(range(done, len(hunk.signs)), range(done, len(hunk.signs)), strict=True)
    return rows


class Blamed(Note):
    """A run of a blame's lines: what stood before each, and the letter of the style that it had."""

    def __init__(self, index: int, margins: tuple[tuple[str, str], ...]) -> None:
        self.index = index
        self.margins = margins
        self.end = index + len(margins)


class Noted(Spans):
    """A block with the notes that cover it. `notes` has only those that no earlier block has brought."""

    __slots__ = ("_text", "covering", "notes")

    def __init__(self, spans: Spans, covering: list[Note], notes: list[Note], text: str = "") -> None:
        super().__init__(spans.gaps, spans.words, spans.kinds)
        self._text = text  # If it is at hand, which spares joining the words again.
        self.covering = covering
        self.notes = notes

    def text(self) -> str:
        return self._text or super().text()

    def line_count(self) -> int:
        return self._text.count("\n") if self._text else super().line_count()

    def cut(self, line_indexes: Iterable[int]) -> Iterator[Spans]:
        return (Noted(piece, self.covering, self.notes) for piece in super().cut(line_indexes))
