"""Rebuilds enough of a file's old and new text around its hunks for them to scan as they do in the whole file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import compress

from hlview.syntax.diff import directives, word_diffs
from hlview.syntax.diff.guesses import opener_for
from hlview.syntax.diff.hunks import Part
from hlview.syntax.diff.resuming import Resumer, resumer_for
from hlview.syntax.fragments import Fragment
from hlview.syntax.languages.language import Language, ScannedLanguage
from hlview.syntax.notes import ADDED, REMOVED

_TEXT_AHEAD = 1 << 12
_IS_OLD = bytes(code in b" -~" for code in range(256))
_IS_NEW = bytes(code in b" +~" for code in range(256))


class _Side:
    """Takes a side's text in order, and keeps of the unwanted only what the wanted depends on."""

    def __init__(self, language: Language, resumer: Resumer) -> None:
        self._language = language
        self._resumer = resumer
        self.keeps_directives = False
        self._settled: list[str] = []
        self._settled_lines = 0
        self._open = ""  # From the last place at which text was left out.
        self._unwanted: list[str] = []
        self._finished: list[Fragment] = []
        self._places: list[tuple[int, Sequence[int]]] = []

    def skip(self, text: str) -> None:
        self._unwanted.append(text)

    def want(self, text: str, indexes: Sequence[int]) -> None:
        self._condense()
        self._places.append((self._settled_lines + self._open.count("\n"), indexes))
        self._open += text

    def _condense(self) -> None:
        resumer, text = self._resumer, "".join((self._open, *self._unwanted))
        if len(text) - len(self._open) > 200:
            first = resumer.next_place(text, len(self._open)) if self._open else 0
            if first < (last := resumer.last_place(text)):
                self._settle(text[:first], directives.directives_in(text[first:last]) if self.keeps_directives else "")
                text = text[last:]
        self._open, self._unwanted = text if self._open else resumer.shortened(text), []

    def _settle(self, text: str, its_directives: str) -> None:
        """Text is left out after this."""
        if self._resumer.separator:
            self._settled.append(text + self._resumer.separator * bool(text) + its_directives)
            self._settled_lines += self._settled[-1].count("\n")
        elif self._places:
            self._finished.append(Fragment(self._language, text, self._places))
            self._places = []

    def fragments(self, following: str) -> Iterator[Fragment]:
        """Ends the batch. All that came so far is then only context for the next."""
        yield from self._finished
        self._finished = []
        if self._places:
            text = "".join((self._open, *self._unwanted, following))
            end = self._resumer.next_place(text, len(self._open))
            fragment = Fragment(self._language, "".join(self._settled) + text[:end], self._places)
            fragment.may_be_dead = self.keeps_directives
            yield fragment
        self._unwanted[:0] = *self._settled, self._open
        self._settled, self._settled_lines, self._open, self._places = [], 0, "", []


class Sides:
    """One file of a diff. `stored` is the whole of its old side or of its new, by `stored_side`, if that is known."""

    def __init__(self, language: Language, stored: str | None, stored_side: str, follows_macros: bool) -> None:
        self.language = language
        self._resumer = resumer_for(language)
        self._stored, self._stored_side = stored, stored_side
        self._done = self._done_lines = 0
        self._has_directives = isinstance(language, ScannedLanguage)
        self._may_be_dead = follows_macros and self._has_directives
        self._old, self._new = _Side(self.language, self._resumer), _Side(self.language, self._resumer)

    def fragments(self, parts: list[Part], codes: list[str]) -> Iterator[Fragment]:
        """`codes` are the batch's lines less their signs."""
        fragments = list(self._condensed(parts, codes))
        if not self._has_directives:
            preamble = self._resumer.preamble(self._stored or "", self._done)
            for fragment in fragments:
                fragment.put_first(preamble)
            return iter(fragments)
        macros = directives.qualifier_macros(self._stored, self._done) if self._stored else []
        for fragment in fragments:
            if not fragment.may_be_dead and any(name in fragment.text for name, _ in macros):
                fragment.put_first("".join(definition for _, definition in macros))
            fragment.has_macros = bool(directives.qualifier_macros(fragment.text, len(fragment.text)))
        return iter(fragments)

    def _condensed(self, parts: list[Part], codes: list[str]) -> Iterator[Fragment]:
        hunks, extents = [], []
        for part in parts:
            old_side, new_side = _lines_of(part, codes, REMOVED), _lines_of(part, codes, ADDED)
            start = self._done
            between = self._text_before(part, (old_side if self._stored_side == REMOVED else new_side)[0])
            hunks.append((part, old_side, new_side, between))
            extents.append((start + len(between or ""), self._done))
        if self._has_directives and not self._may_be_dead:
            literals = directives.under_literal_conditions((self._stored or "")[: self._done])
            self._may_be_dead = any(
                start <= last and first <= end for first, last in literals for start, end in extents
            )
            self._may_be_dead |= any(directives.has_literal_condition(old[0] + new[0]) for _, old, new, _ in hunks)
        for part, (old, old_indexes), (new, new_indexes), between in hunks:
            if between is None and part.hunk.is_first_part:
                yield from (*self._old.fragments(""), *self._new.fragments(""))
                self._old, self._new = _Side(self.language, self._resumer), _Side(self.language, self._resumer)
                self._old.skip(opener_for(self.language, old) if part.hunk.old_start > 1 else "")
                self._new.skip(opener_for(self.language, new) if part.hunk.new_start > 1 else "")
            self._old.keeps_directives = self._new.keeps_directives = self._may_be_dead and between is not None
            self._old.skip(between or "")
            self._new.skip(between or "")
            self._add_old(part, old, old_indexes, codes)
            self._new.want(new, new_indexes)
        following = (self._stored or "")[self._done : self._done + _TEXT_AHEAD].rpartition("\n")[0]
        yield from (*self._old.fragments(following + "\n"), *self._new.fragments(following + "\n"))

    def _add_old(self, part: Part, text: str, indexes: list[int], codes: list[str]) -> None:
        """Lines of context get their colours from the new side."""
        signs = part.hunk.signs
        if part.words:
            self._old.want(text, indexes)
        elif REMOVED not in signs:
            self._old.skip(text)
        else:
            first, end = (
                indexes.index(part.start + signs.index(REMOVED)),
                indexes.index(part.start + signs.rindex(REMOVED)) + 1,
            )
            self._old.skip(_joined(codes, indexes[:first]))
            self._old.want(_joined(codes, indexes[first:end]), indexes[first:end])
            self._old.skip(_joined(codes, indexes[end:]))

    def _text_before(self, part: Part, text: str) -> str | None:
        """The stored text between the last hunk and this one. If they do not fit together, it is given up."""
        stored, hunk = self._stored, part.hunk
        if not stored:
            return stored
        lines_before = (hunk.old_start if self._stored_side == REMOVED else hunk.new_start) - 1 - self._done_lines
        start = stored.find(text, self._done) if text else -1
        end = start + len(text)
        if start < 0 or stored.count("\n", self._done, start) != lines_before or stored[start - 1 : start].strip("\n"):
            # The same lines stand earlier, or the diff passes over white space.
            start = _after_lines(stored, self._done, lines_before)
            old, new = hunk.numbers_at(hunk.end)
            end = _after_lines(
                stored, start, old - hunk.old_start if self._stored_side == REMOVED else new - hunk.new_start
            )
            if lines_before < 0 or "".join(stored[start:end].split()) != "".join(text.split()):
                self._stored = None
                return None
        between, self._done = stored[self._done : start], end
        self._done_lines += lines_before + stored.count("\n", start, end)
        return between


def _after_lines(text: str, start: int, count: int) -> int:
    pieces = text[start:].split("\n", max(0, count))
    return len(text) - (len(pieces[-1]) if len(pieces) > count else 0)


def _lines_of(part: Part, codes: list[str], side: str) -> tuple[str, list[int]]:
    """A side's text, and which of `codes` each line of it is."""
    indexes = list(range(part.start, part.end))
    if not part.words:
        indexes = list(compress(indexes, part.hunk.signs.encode().translate(_IS_OLD if side == REMOVED else _IS_NEW)))
        return _joined(codes, indexes), indexes
    if side == REMOVED:
        indexes = list(range(part.old_start, part.old_start + len(part.words)))
    return "".join([word_diffs.side_text(pieces, side) + "\n" for pieces in part.words]), indexes


def _joined(codes: list[str], indexes: list[int]) -> str:
    return "\n".join(map(codes.__getitem__, indexes)) + "\n" if indexes else ""
