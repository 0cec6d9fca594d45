"""Lays out a diff or a blame: tints, the source's own numbers, two sides, a compact margin."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from itertools import zip_longest
from operator import add

from hlview.base import terminal
from hlview.base.patterns import pattern
from hlview.base.settings import Settings
from hlview.render import layout
from hlview.render.listing import Listing
from hlview.render.look import TINTS
from hlview.render.margins import blame_pieces, digits_of, numbers_of
from hlview.render.markup import Markup
from hlview.render.rows import RowFitter
from hlview.structure.excerpts import Excerpt
from hlview.syntax.diff.word_diffs import with_brackets
from hlview.syntax.engine import kinds as k
from hlview.syntax.notes import ADDED, NO_FILE, REMOVED, Blamed, Hunk, Note, Noted, side_by_side

_DIVIDER = "\u2502"
_TINTS = {ADDED: TINTS[k.ADDED_SIGN], REMOVED: TINTS[k.REMOVED_SIGN]}


class _Lines:
    """Some lines: encoded, as text, and the tints by index."""

    def __init__(self, encoded: list[str], texts: list[str], tints: dict[int, str]) -> None:
        self.encoded = encoded
        self.texts = texts
        self.tints = tints

    def between(self, start: int, end: int) -> _Lines:
        tints = {index - start: self.tints[index] for index in range(start, end) if index in self.tints}
        return _Lines(self.encoded[start:end], self.texts[start:end], tints)


class NotedListing(Listing):
    def __init__(self, markup: Markup, settings: Settings, columns: int | None, changes: Mapping[int, str]) -> None:
        if settings.side_by_side and not columns:
            stated = os.environ.get("FZF_PREVIEW_COLUMNS") or os.environ.get("COLUMNS", "")
            columns = int(stated) if stated.isdecimal() and len(stated) < 5 else terminal.nearest_width()
        super().__init__(markup, settings, columns, changes)
        self._margin_above = ""

    def render(self, excerpt: Excerpt) -> str:
        spans, first = excerpt.spans, excerpt.number - 1
        if not isinstance(spans, Noted) or self._settings.only:
            return super().render(excerpt)
        notes = spans.covering
        if not self._markup.look.theme and any(isinstance(note, Hunk) and not note.sign_width for note in notes):
            spans = with_brackets(spans)
        output = self._markup.encoder.encode(spans)
        encoded = output.removesuffix("\n").split("\n") if output else []
        needs_texts = (
            self._columns or self._settings.tabs or self._has_numbers or isinstance(notes and notes[0], Blamed)
        )
        texts = spans.text().split("\n")[: len(encoded)] if needs_texts else [""] * len(encoded)
        lines = _Lines(encoded, texts, self._tints(excerpt, len(encoded)))
        return "\n".join(self._rows(lines, notes, first)) + "\n" * output.endswith("\n")

    def _tints(self, excerpt: Excerpt, count: int) -> dict[int, str]:
        notes = excerpt.spans.covering if isinstance(excerpt.spans, Noted) else []
        return _tints_of_hunks(notes, excerpt.number - 1, count) | super()._tints(excerpt, count)

    def _rows(self, lines: _Lines, notes: list[Note], first: int) -> list[str]:
        rows: list[str] = []
        done = 0
        for note, start, end in self._with_margins(notes, first, len(lines.encoded)):
            rows += self._plain(lines.between(done, start))
            inside, skipped, done = lines.between(start, end), first + start - note.index, end
            if isinstance(note, Blamed):
                rows += self._blamed(inside, note, skipped)
            elif self._settings.side_by_side and _has_two_sides(note):
                rows += self._two_sides(inside, note, skipped)
            else:
                rows += self._numbered(inside, note, skipped)
        return rows + self._plain(lines.between(done, len(lines.encoded)) if done else lines)

    def _with_margins(self, notes: list[Note], first: int, count: int) -> Iterator[tuple[Hunk | Blamed, int, int]]:
        """Each note that gives lines a margin, and which of the `count` lines from index `first` on those are."""
        for note in notes:
            if isinstance(note, Blamed) or (
                isinstance(note, Hunk) and (self._has_numbers or self._settings.side_by_side)
            ):
                start, end = max(0, note.index - first), min(count, note.end - first)
                if start < end:
                    yield note, start, end

    def _plain(self, lines: _Lines) -> list[str]:
        self._fitter(0).fit(lines.encoded, lines.texts, lines.tints, "\n")
        return lines.encoded

    def _beside(self, gutters: list[str], width: int, lines: _Lines) -> list[str]:
        self._fitter(width).fit(lines.encoded, lines.texts, lines.tints, "\n" + " " * width)
        return list(map(add, gutters, lines.encoded))

    def _numbered(self, lines: _Lines, hunk: Hunk, skipped: int) -> list[str]:
        digits = digits_of(hunk)
        olds, news = (numbers[skipped:] for numbers in numbers_of(hunk))
        template = self._gutter_template(f"%{digits}s %{digits}s")
        gutters = [template % (old or "", new or "") for old, new in zip(olds, news, strict=True)]
        return self._beside(gutters, 2 * digits + 2, lines)

    def _blamed(self, lines: _Lines, blamed: Blamed, skipped: int) -> list[str]:
        """Without colours or a width we stand in for `cat`, and leave git's margin as it is."""
        offsets = range(skipped, skipped + len(lines.encoded))
        if not (self._columns or self._markup.look.theme):
            return [
                self._markup.escape(blamed.margins[offset][0]) + line
                for offset, line in zip(offsets, lines.encoded, strict=True)
            ]
        shown = blamed.margins[offsets.start : offsets.stop]
        above, self._margin_above = (self._margin_above, *(margin for margin, _ in shown)), shown[-1][0]
        margins = [blame_pieces(*line, before, self._columns or 0) for line, before in zip(shown, above, strict=False)]
        gutters = ["".join([self._markup.styled(*piece) for piece in pieces]) for pieces in margins]
        return self._beside(gutters, sum(layout.width_of(text) for _, text in margins[-1]), lines)

    def _two_sides(self, lines: _Lines, hunk: Hunk, skipped: int) -> list[str]:
        digits = digits_of(hunk) if self._has_numbers or self._settings.style is None else 0
        half = max(digits + 3, ((self._columns or 0) - 1) // 2)
        width = half - digits - bool(digits)
        cells, wrapped = self._cells(lines, width)
        divider, no_number, blank = self._markup.styled("gutter", _DIVIDER), " " * (half - width), " " * width
        numbered = self._gutter_template(f"%{digits}d")
        olds, news = (
            [
                (numbered % number if number and digits else no_number) + cell
                for number, cell in zip(numbers[skipped:], cells, strict=False)
            ]
            for numbers in numbers_of(hunk)
        )
        rows, shown, empty = [], range(skipped, skipped + len(cells)), no_number + blank
        for old, new in side_by_side(hunk):
            if old in shown or new in shown:
                left, right = (
                    olds[old - skipped] if old in shown else empty,
                    news[new - skipped] if new in shown else empty,
                )
                rows.append(f"{left}{divider}{right}")
                if old - skipped in wrapped or new - skipped in wrapped:
                    more = zip_longest(wrapped.get(old - skipped, ()), wrapped.get(new - skipped, ()), fillvalue=blank)
                    rows += [f"{no_number}{left}{divider}{no_number}{right}" for left, right in more]
        return rows

    def _cells(self, lines: _Lines, width: int) -> tuple[list[str], dict[int, list[str]]]:
        """Each line's first row, and the further rows of those that wrap. All are tinted and filled to the width."""
        fitter = RowFitter(self._markup, width, True, self._settings.tabs or layout.TAB_WIDTH)
        awkward, cell, tints = fitter.awkward(lines.texts), self._markup.cell, lines.tints
        cells = [encoded + " " * (width - len(text)) for encoded, text in zip(lines.encoded, lines.texts, strict=True)]
        for index in tints.keys() - awkward:
            cells[index] = cell(tints[index], cells[index], 0)
        wrapped = {}
        for index in awkward:
            rows = zip(*fitter.rows(lines.encoded[index], lines.texts[index]), strict=True)
            cells[index], *wrapped[index] = (cell(tints.get(index, ""), row, width - used) for row, used in rows)
        return cells, wrapped

    def _gutter_template(self, numbers: str) -> str:
        """For `%`, which is twice as quick as a format with a width in it."""
        opener, closer = self._markup.wrappers("gutter")
        return f"{opener.replace('%', '%%')}{numbers}{closer} "


def _tints_of_hunks(notes: list[Note], first: int, count: int) -> dict[int, str]:
    """For the `count` lines from index `first` on."""
    tints: dict[int, str] = {}
    for hunk in notes:
        if isinstance(hunk, Hunk) and hunk.sign_width:
            start = hunk.index - first
            for run in pattern(r"\++ | -++").finditer(hunk.signs, max(0, -start), max(0, count - start)):
                tints |= dict.fromkeys(range(start + run.start(), start + run.end()), _TINTS[run[0][0]])
            moved = ((hunk.index - first + offset, kind) for offset, kind in hunk.moved.items())
            tints |= {index: TINTS[kind] for index, kind in moved if index in tints}
    return tints


def _has_two_sides(hunk: Hunk) -> bool:
    """A word diff has both in each line, a merge has more, and a new or deleted file is better off with the width."""
    return hunk.sign_width == 1 and NO_FILE not in (hunk.file.old_path, hunk.file.new_path)
