"""Finds where each hunk ends, and what each of its lines is."""

from __future__ import annotations

from hlview.base.patterns import Match, pattern
from hlview.syntax.diff import word_diffs
from hlview.syntax.diff.git_colours import GitColours
from hlview.syntax.diff.headers import COMMIT, HUNK_HEADER
from hlview.syntax.notes import ADDED, CONTEXT, REMARK, REMOVED, File, Hunk

# Stands for an empty line, which is context where a mailer has trimmed its blank.
_EMPTY = "\n"
_SIGNED = pattern(r"[-+ \\\n]*+")


def first_characters(lines: list[str]) -> str:
    return "".join([line[:1] or _EMPTY for line in lines])


class Part:
    """The lines of a hunk that lie in one batch, from its line `start` on."""

    def __init__(self, hunk: Hunk, start: int) -> None:
        self.hunk = hunk
        self.start = start
        # Only in a word diff: the pieces of each line, and where in the batch the scanned old sides are put.
        self.words: list[word_diffs.Pieces] = []
        self.old_start = 0

    @property
    def end(self) -> int:
        return self.start + len(self.hunk.signs)


class OpenHunk:
    """A hunk whose header has been read, and that may go on in the next batch."""

    def __init__(self, header: Match[str], file: File, is_word_diff: bool) -> None:
        self._file = file
        self._heading = header.string[header.end() :].strip()
        self._sign_width = len(header[1]) - 1
        self._old_left, self._new_left = int(header[3] or 1), int(header[5] or 1)
        self._old, self._new = int(header[2]) + (not self._old_left), int(header[4]) + (not self._new_left)
        self._parts = 0
        self._has_signs = False  # Then it is no word diff.
        self._follows_word_diff = is_word_diff
        self.is_word_diff = False

    def take(self, lines: list[str], firsts: str, styles: list[str], start: int, colours: GitColours) -> Part:
        """Its lines from `start` on. `firsts` has the first character of each line, and `styles` may be empty."""
        hunk = Hunk(0, self._file, self._old, self._new)
        hunk.heading, hunk.is_first_part, hunk.sign_width = self._heading, not self._parts, self._sign_width
        part = Part(hunk, start)
        if self._sign_width > 1:
            hunk.signs, hunk.has_old_numbers = self._merge_signs(lines, start), False
        elif not self.is_word_diff:
            hunk.signs = self._signs(lines, firsts, start)
        if self.is_word_diff or (self._sign_width == 1 and not self._has_signs and not self._adds_up(hunk.signs)):
            self._read_otherwise(part, lines, styles, colours)
        self._old, self._new = hunk.numbers_at(hunk.end)
        self._old_left -= self._old - hunk.old_start
        self._new_left -= self._new - hunk.new_start
        if self.is_word_diff and (part.end < len(lines) or self._new_left <= 0):
            hunk.has_old_numbers, hunk.has_new_numbers = not self._old_left, not self._new_left
        self._parts += 1
        self._has_signs = self._has_signs or bool(hunk.signs.strip(CONTEXT))
        return part

    def _adds_up(self, signs: str) -> bool:
        lines, added, removed = len(signs) - signs.count(REMARK), signs.count(ADDED), signs.count(REMOVED)
        return (lines - added, lines - removed) == (self._old_left, self._new_left) and added + removed > 0

    def _signs(self, lines: list[str], firsts: str, start: int) -> str:
        """The counts tell a removed `-- x` from a header. Past them, as in a patch edited by hand, signs decide."""
        run = _SIGNED.match(firsts, start, start + self._old_left + self._new_left + 100)
        assert run is not None
        if self._adds_up(signs := run[0].rstrip(_EMPTY)):
            return signs.replace(_EMPTY, CONTEXT)
        old_left, new_left, end = self._old_left, self._new_left, start
        while end < len(lines) and (sign := firsts[end]) in "-+ \\\n":
            if old_left <= 0 and new_left <= 0 and (sign == _EMPTY or lines[end].startswith(("--", "+++ "))):
                break
            old_left -= sign not in (ADDED, REMARK)
            new_left -= sign not in (REMOVED, REMARK)
            end += 1
        return firsts[start:end].replace(_EMPTY, CONTEXT)

    def _merge_signs(self, lines: list[str], start: int) -> str:
        """A merge has several old sides, so its hunks simply run to the next header."""
        signs = []
        for index in range(start, len(lines)):
            columns = lines[index][: self._sign_width]
            if not columns or (columns.strip("+- ") and columns[0] != REMARK):
                break
            signs.append(next((sign for sign in (REMARK, REMOVED, ADDED) if sign in columns), CONTEXT))
        return "".join(signs)

    def _read_otherwise(self, part: Part, lines: list[str], styles: list[str], colours: GitColours) -> None:
        """A hunk whose signs do not add up is a word diff if it has the marks of one."""
        hunk, start = part.hunk, part.start
        end = next((index for index in range(start, len(lines)) if _is_header(lines[index])), len(lines))
        if not self.is_word_diff and "~" in lines[start:end]:  # --word-diff=porcelain: `~` is a line end.
            hunk.signs = _SIGNED.findall(first_characters(lines[start:end]).replace("~", REMARK))[0].partition(_EMPTY)[
                0
            ]
            hunk.has_old_numbers = hunk.has_new_numbers = False
            return
        if not self.is_word_diff and part.end == len(lines) and hunk.signs.strip(CONTEXT) and self._is_cut_short(hunk):
            return
        words, signs, new_left, is_marked = [], "", self._new_left, False
        for index in range(start, end):
            pieces = word_diffs.pieces_of(lines[index], styles[index] if styles else "", colours)
            sign = word_diffs.sign_of(pieces)
            if new_left <= 0 and sign == CONTEXT and (not lines[index] or COMMIT.match(lines[index])):
                break
            new_left -= sign != REMOVED
            # In a plain diff, too, a line is red or green from its sign on.
            is_marked |= sign != CONTEXT and not (lines[index].startswith(sign) and pieces[0][0] == sign)
            words.append(pieces)
            signs += sign
        if is_marked or self.is_word_diff or self._follows_word_diff:
            self.is_word_diff, hunk.sign_width, hunk.signs, part.words = True, 0, signs, words

    def _is_cut_short(self, hunk: Hunk) -> bool:
        """Whether it would be a plain hunk, if only the rest had come."""
        old, new = hunk.numbers_at(hunk.end)
        return not self._follows_word_diff and len(hunk.signs) < max(self._old_left, self._new_left) and old != new


def _is_header(line: str) -> bool:
    return (
        line.startswith(("diff --git ", "diff --cc "))
        or (line.startswith("@@") and HUNK_HEADER.match(line) is not None)
        or (line.startswith("commit ") and COMMIT.match(line) is not None)
    )
