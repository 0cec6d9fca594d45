"""Rebuilds enough of a file's old and new text around its hunks for them to scan as they do in the whole file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import compress

from hlview.base.patterns import pattern
from hlview.syntax.diff import word_diffs
from hlview.syntax.diff.guesses import opener_for
from hlview.syntax.diff.hunks import Part
from hlview.syntax.diff.resuming import Resumer, resumer_for
from hlview.syntax.languages.language import Language
from hlview.syntax.notes import ADDED, REMOVED

# A directive that may bear on later lines: a macro that stands for a qualifier, or a condition that is a literal.
_FAR_REACHING = r"""\# [ \t]*+ (?: (?:el)?if [ \t(!]++ (?: \d | true | false )
    | define [ \t]++ (?! (?: [^\n{;=\[\\] | \\\n )*+ [{;=\[] ) (?: [^\n\\] | \\\n )*?
      (?: (?<![a-z]_)(?<![a-z]) (?: global | local | constant | kernel | private | shared | device | host | managed )
          (?![a-z])(?!_[a-z])
        | KERNEL | DEVICE | _AS \b | _FUNCTION ) )"""
_TEXT_AHEAD = 1 << 12
_IS_OLD = bytes(code in b" -~" for code in range(256))
_IS_NEW = bytes(code in b" +~" for code in range(256))


class Passage:
    """A text to scan. Each of `places` is a line in it, and the batch's lines that start there."""

    def __init__(self, text: str, places: list[tuple[int, Sequence[int]]], has_state: bool) -> None:
        self.text = text
        self.places = places
        self.has_state = has_state  # It needs a scanner of its own, and may have dead branches.


class _Side:
    """Takes a side's text in order, and keeps of the unwanted only what the wanted depends on."""

    def __init__(self, resumer: Resumer) -> None:
        self._resumer = resumer
        self.keeps_directives = False
        self._settled: list[str] = []
        self._settled_lines = 0
        self._open = ""  # From the last place at which text was left out.
        self._unwanted: list[str] = []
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
                directives = resumer.directives_in(text[first:last]) if self.keeps_directives else ""
                self._settled.append(text[:first] + resumer.separator * bool(first) + directives)
                self._settled_lines += self._settled[-1].count("\n")
                text = text[last:]
        self._open, self._unwanted = text, []

    def passages(self, following: str) -> Iterator[Passage]:
        """Ends the batch. All that came so far is then only context for the next."""
        if self._places:
            text = "".join((self._open, *self._unwanted, following))
            end = self._resumer.next_place(text, len(self._open))
            yield Passage("".join(self._settled) + text[:end], self._places, self.keeps_directives)
        self._unwanted[:0] = *self._settled, self._open
        self._settled, self._settled_lines, self._open, self._places = [], 0, "", []


class Sides:
    """One file of a diff. `stored` is the whole of its old side or of its new, by `stored_side`, if that is known."""

    def __init__(self, language: Language, stored: str | None, stored_side: str, follows_macros: bool) -> None:
        self.language = language
        self._resumer = resumer_for(language)
        self._stored, self._stored_side = stored, stored_side
        self._done = self._done_lines = 0
        self._has_state = follows_macros or _reaches_far(stored or "")
        self._old, self._new = _Side(self._resumer), _Side(self._resumer)

    def passages(self, parts: list[Part], codes: list[str]) -> Iterator[Passage]:
        """`codes` are the batch's lines less their signs. A word diff's old sides are added at its end."""
        sides = [(part, _lines_of(part, codes, REMOVED), _lines_of(part, codes, ADDED)) for part in parts]
        self._has_state = self._has_state or any(_reaches_far(old[0]) or _reaches_far(new[0]) for _, old, new in sides)
        for part, (old, old_indexes), (new, new_indexes) in sides:
            between = self._text_before(part, old if self._stored_side == REMOVED else new)
            if between is None and part.hunk.is_first_part:
                yield from (*self._old.passages(""), *self._new.passages(""))
                self._old, self._new = _Side(self._resumer), _Side(self._resumer)
                self._old.skip(opener_for(self.language, old) if part.hunk.old_start > 1 else "")
                self._new.skip(opener_for(self.language, new) if part.hunk.new_start > 1 else "")
            self._old.keeps_directives = self._new.keeps_directives = self._has_state and self._stored is not None
            self._old.skip(between or "")
            self._new.skip(between or "")
            self._add_old(part, old, old_indexes, codes)
            self._new.want(new, new_indexes)
        following = (self._stored or "")[self._done : self._done + _TEXT_AHEAD].rpartition("\n")[0]
        yield from (*self._old.passages(following + "\n"), *self._new.passages(following + "\n"))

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


def _reaches_far(text: str) -> bool:
    return "#" in text and pattern(_FAR_REACHING).search(text) is not None


def _lines_of(part: Part, codes: list[str], side: str) -> tuple[str, list[int]]:
    """A side's text, and which of `codes` each line of it is."""
    indexes = list(range(part.start, part.end))
    if not part.words:
        indexes = list(compress(indexes, part.hunk.signs.encode().translate(_IS_OLD if side == REMOVED else _IS_NEW)))
        return _joined(codes, indexes), indexes
    lines = [word_diffs.side_text(pieces, side) for pieces in part.words]
    if side == REMOVED:
        part.old_start = len(codes)
        indexes = list(range(len(codes), len(codes) + len(lines)))
        codes += lines
    return "\n".join(lines) + "\n", indexes


def _joined(codes: list[str], indexes: list[int]) -> str:
    return "\n".join(map(codes.__getitem__, indexes)) + "\n" if indexes else ""
