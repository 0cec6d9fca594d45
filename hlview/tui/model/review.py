"""What is known about the lines of a diff or a blame in the pager, and how the gutter and the status line show it."""

from __future__ import annotations

from bisect import bisect_right

from hlview.base import terminal
from hlview.base.patterns import pattern
from hlview.render.gutter import Column, Piece
from hlview.render.margins import FEWEST_DIGITS, blame_in, blame_pieces, digits_of
from hlview.source.input_styles import UNSTYLED
from hlview.syntax.notes import ADDED, REMARK, REMOVED, Blamed, Commit, File, Hunk, Note
from hlview.tui.model.annotated import Annotated
from hlview.tui.model.text import Styled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    from hlview.structure.symbols import Symbol

    N = TypeVar("N", bound=Note)

_NAME_IN_HEADING = r"\b (?! __\w*__ \b | (?:if|for|while|switch|decltype|sizeof) \b ) ( [A-Za-z_]\w*+ ) \s*+ \("
_KERNEL_IN_HEADING = r"\b (?: __global__ | (?:__)?kernel [ ] ) | \.entry"


class Review:
    """A buffer's notes, sorted by what they are."""

    def __init__(self) -> None:
        self.notes: list[Note] = []
        self._taken = 0
        self.commits: list[Commit] = []
        self.files: list[File] = []
        self.hunks: list[Hunk] = []
        self.blames: list[Blamed] = []
        self.digits = FEWEST_DIGITS
        # The functions on each side of the files that have been read whole, by the file's index and the side's sign.
        self.functions: dict[tuple[int, str], list[Symbol] | None] = {}

    def follow(self, notes: list[Note]) -> bool:
        """`notes` may grow. Those of a new scan take over once they reach as far. Returns whether any are new."""
        if notes is not self.notes:
            if not notes or (self.notes and notes[-1].index < self.notes[-1].index):
                return False
            self.forget()
            self.notes = notes
        new = notes[self._taken :]
        self._taken += len(new)
        for note in new:
            if isinstance(note, Hunk):
                self.hunks.append(note)
                if max(note.old_start, note.new_start) + len(note.signs) >= 10**self.digits:
                    self.digits = max(self.digits, digits_of(note))
            elif isinstance(note, File):
                self.files.append(note)
            elif isinstance(note, Commit):
                self.commits.append(note)
            elif isinstance(note, Blamed):
                self.blames.append(note)
                self.digits = max(self.digits, len(blame_in(note.margins[-1][0])[1]))
        return bool(new)

    def forget(self) -> None:
        self.notes, self._taken, self.functions = [], 0, {}
        self.commits, self.files, self.hunks, self.blames = [], [], [], []

    def commit_at(self, index: int) -> Commit | None:
        return _last_from(self.commits, index)

    def file_at(self, index: int) -> File | None:
        file, commit = _last_from(self.files, index), self.commit_at(index)
        if file is None or (commit and commit.index > file.index):
            return None
        hunk = self.hunk_near(index, file)
        return hunk.file if hunk else file  # A header that came slowly was noted before it was whole.

    def hunk_at(self, index: int) -> Hunk | None:
        hunk = _last_from(self.hunks, index)
        return hunk if hunk and index < hunk.end else None

    def hunk_near(self, index: int, file: File) -> Hunk | None:
        """The file's hunk that holds the line, or else its next one, or else its last."""
        place = bisect_right(self.hunks, index, key=lambda hunk: hunk.end)
        near = self.hunks[place : place + 1] + self.hunks[max(0, place - 1) : place]
        return next((hunk for hunk in near if hunk.file.index == file.index), None)

    def number(self, index: int, side: str) -> int:
        """A line's number on the old side, which is REMOVED's, or on the new; or 0."""
        hunk = self.hunk_at(index)
        if hunk is None or hunk.signs[index - hunk.index] in (REMARK, ADDED if side == REMOVED else REMOVED):
            return 0
        old, new = hunk.numbers_at(index)
        return old * hunk.has_old_numbers if side == REMOVED else new * hunk.has_new_numbers

    def function_at(self, hunk: Hunk, index: int, side: str) -> tuple[str, str]:
        """Its kind and name. Until the file has been read whole, and where it cannot be, the hunk's header says."""
        if (functions := self.functions.get((hunk.file.index, side))) is not None:
            from hlview.structure.symbols import function_at

            found = function_at(functions, hunk.numbers_at(index)[side == ADDED])
            return (found.kind, found.name) if found else ("", "")
        name = pattern(_NAME_IN_HEADING).search(hunk.heading)
        return ("kernel" * bool(pattern(_KERNEL_IN_HEADING).search(hunk.heading)), name[1]) if name else ("", "")

    def side_at(self, index: int) -> str:
        hunk = self.hunk_at(index)
        return REMOVED if hunk and hunk.signs[index - hunk.index] == REMOVED and hunk.has_old_numbers else ADDED

    def described(self, index: int, side: str = "") -> Styled:
        commit, file, hunk = self.commit_at(index), self.file_at(index), self.hunk_at(index)
        if not hunk and (hunk := self.hunk_at(index + 1)):  # `]` stops on its header.
            index = hunk.first_change
        pieces: Styled = [("", commit.hash[:7] + "  ")] if commit else []
        side = side or self.side_at(index)
        if file:
            is_old = side == REMOVED and not file.is_from_git and file.old_path
            pieces.append(("status.accent", file.without_prefix(file.old_path) if is_old else file.path))
        kind, name = self.function_at(hunk, index, side) if hunk else ("", "")
        return [*pieces, ("", f"  {kind} ".removesuffix(" " * (not kind))), ("status.accent", name)] if name else pieces

    def numbers_column(self, side: str) -> Column:
        return Column(self.digits, lambda number: ("gutter", str(self.number(number - 1, side) or "")))


def annotate(buffer: Annotated, notes: list[Note]) -> None:
    """Gives a buffer the gutter and the status line that its notes call for."""
    review = buffer.state(Review)
    if not review.follow(notes):
        return
    if review.blames:
        _annotate_blame(buffer, review)
    else:
        # A log without diffs keeps its own line numbers.
        buffer.numbers = [review.numbers_column(side) for side in (REMOVED, ADDED) if review.files]
        buffer.describe = review.described


def _annotate_blame(buffer: Annotated, review: Review) -> None:
    columns = terminal.size()[0]

    def margin_of(index: int) -> tuple[str, str]:
        run = _last_from(review.blames, index)
        return run.margins[index - run.index] if run and index < run.end else ("", UNSTYLED)

    def column(place: int, width: int) -> Column:
        def cell(number: int) -> Piece:
            *pieces, _ = blame_pieces(*margin_of(number - 1), margin_of(number - 2)[0], columns)
            return (pieces[place][0], pieces[place][1][:-1]) if len(pieces) > 1 else ("gutter", "")

        return Column(width, cell, on_the_left=True)

    def describe(index: int) -> Styled:
        blame, function = blame_in(margin_of(index)[0])[0], buffer.document.scan.function_at(index + 1)
        inside = [("", f"  {function.kind} "), ("status.accent", function.name)] if function else []
        return [
            ("status.accent", blame.commit[:7]),
            ("", f"  {blame.author}"),
            ("", f"  {blame.date[:10] if blame.date[4:5] == '-' else blame.date}"),
            *inside,
        ]

    widths = [len(text) - 1 for _, text in blame_in("")[0].pieces(columns)]
    buffer.numbers = [Column(review.digits, lambda number: ("gutter", blame_in(margin_of(number - 1)[0])[1]))]
    buffer.columns |= {f"blame {place}": column(place, width) for place, width in enumerate(widths)}
    buffer.describe = describe


def _last_from(notes: list[N], index: int) -> N | None:
    """The last that starts at this line or before it."""
    place = bisect_right(notes, index, key=lambda note: note.index)
    return notes[place - 1] if place else None
