"""A block reduced to what gives code its structure: a kind for each word, and the signs that nest or end things."""

from itertools import accumulate, count
from operator import add

from hlview.base.memo import Memo
from hlview.base.patterns import pattern
from hlview.structure.lazy import cached_property
from hlview.structure.preprocessor.branches import DIRECTIVE
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import Spans, interleave

# What stands among code and is no part of it.
COMMENTS = k.kinds_of("comment", "inactive") + k.WRAPPING
FUNCTIONS = k.DECLARED_KERNEL + k.DECLARED_FUNCTION + k.DECLARED_DEVICE_FUNCTION + k.DECLARED_OPERATOR
_DROPPED = pattern(r"[^{}();:=\n!<>]++ | :: | [=!<>]= | [!<>]")
_SIGNS = b"{}();:=\n"
_structure_of_gap = Memo(lambda gap: _DROPPED.sub("", gap))
# In a directive, only what the outline reports is kept. The rest is blanked, so that its braces do not count.
BLANK = " "
_IN_DIRECTIVE = pattern(f"[^\n{k.DIRECTIVE}{k.DIRECTIVE_END}{k.DEFINED_MACRO}{k.LAUNCHED_KERNEL}]")
_blanked = Memo(lambda directive: _IN_DIRECTIVE.sub(BLANK, directive))
_NOT_CODE = pattern(rf"(?: [\n{COMMENTS}]++ | {k.DIRECTIVE} [^{k.DIRECTIVE_END}]*+ {k.DIRECTIVE_END} )*+")
_UNSEEN = frozenset("\n" + COMMENTS)
_BRACKETS = {"(": pattern(r"[()]"), "{": pattern(r"[{}]")}
_OPENER_OF = {")": "(", "}": "{"}
# No search for the other end of something goes further than this, which keeps time linear on any input.
REACH = 4000


class Skeleton:
    """An offset is a place in `text`; an index counts the block's words."""

    def __init__(self, block: Spans, first_number: int) -> None:
        self._gaps = list(map(_structure_of_gap.__getitem__, block.gaps))
        self.block = block
        whole = interleave(self._gaps, block.kinds)
        self.text = DIRECTIVE.sub(lambda directive: _blanked[directive[0]], whole)
        # Counting words in bytes from the last place asked for is quicker than listing where each one is.
        self._bytes = whole.encode("latin-1", "replace")
        self._counted_to = self._words_before = 0
        self._offset, self._number = 0, first_number
        self._last_column = (-1, 0)

    @cached_property
    def has_requires(self) -> bool:
        return k.REQUIRES in self.text

    @cached_property
    def has_markers(self) -> bool:
        """Whether the language marks its bodies, and so leaves no doubt about what is a function."""
        return k.BODY_START in self.text

    @cached_property
    def offsets(self) -> list[int]:
        """Of each word."""
        return list(map(add, accumulate(map(len, self._gaps)), count()))

    def index(self, offset: int) -> int:
        """The word at `offset`, or else the next one. Quick when `offset` is near the last one asked for."""
        if offset > self._counted_to:
            self._words_before += len(self._bytes[self._counted_to : offset].translate(None, _SIGNS))
        elif offset < self._counted_to:
            offset = max(0, offset)
            self._words_before -= len(self._bytes[offset : self._counted_to].translate(None, _SIGNS))
        self._counted_to = offset
        return self._words_before

    def word(self, offset: int) -> str:
        index = self.index(offset)
        return self.block.words[index] if index < len(self.block.words) else ""

    def is_word(self, offset: int, word: str) -> bool:
        return 0 <= offset < len(self._bytes) and self._bytes[offset] not in _SIGNS and self.word(offset) == word

    def number(self, offset: int) -> int:
        """The number of the line. Quick when `offset` is near the last one asked for."""
        if offset >= self._offset:
            self._number += self.text.count("\n", self._offset, offset)
        else:
            self._number -= self.text.count("\n", offset, self._offset)
        self._offset = offset
        return self._number

    def column(self, index: int) -> int:
        """The column of a word. Quick when the last one asked for is earlier on its line."""
        gaps, words = self.block.gaps, self.block.words
        known, known_column = self._last_column
        width, at = 0, index
        while at and at != known and "\n" not in gaps[at]:
            width += len(gaps[at]) + len(words[at - 1])
            at -= 1
        column = width + (known_column if at == known else len(gaps[at]) - gaps[at].rfind("\n"))
        self._last_column = index, column
        return column

    def starts_line(self, offset: int) -> bool:
        index = self.index(offset)
        return self.block.gaps[index].endswith("\n") or (not index and not self.block.gaps[0])

    def code_from(self, offset: int, limit: int | None = None) -> int:
        """The first offset from this one on that is no line end, comment or directive."""
        skipped = _NOT_CODE.match(self.text, offset, len(self.text) if limit is None else limit)
        return skipped.end() if skipped else offset

    def code_before(self, offset: int) -> int:
        """The last offset before this one that is no line end, comment or directive; or else -1."""
        text, floor = self.text, max(0, offset - REACH)
        offset -= 1
        while offset >= floor:
            if text[offset] == k.DIRECTIVE_END:
                offset = text.rfind(k.DIRECTIVE, floor, offset)
            elif text[offset] not in _UNSEEN:
                return offset
            offset -= 1
        return -1

    def at(self, offset: int) -> str:
        """The kind or sign at an offset. Beyond either end, a statement has ended."""
        return self.text[offset] if 0 <= offset < len(self.text) else ";"

    def opener_of(self, offset: int) -> int:
        """Where the bracket that closes at `offset` opens; or else -1."""
        text, closer, floor = self.text, self.text[offset], max(0, offset - REACH)
        depth = 1
        while depth and (found := text.rfind(_OPENER_OF[closer], floor, offset)) >= 0:
            depth += text.count(closer, found, offset) - 1
            offset = found
        return -1 if depth else offset

    def closer_of(self, offset: int) -> int:
        """Where the bracket that opens at `offset` closes; or else -1."""
        opener, depth = self.text[offset], 0
        for bracket in _BRACKETS[opener].finditer(self.text, offset, offset + REACH):
            depth += 1 if bracket[0] == opener else -1
            if not depth:
                return bracket.start()
        return -1

    def place_in_gap(self, offset: int) -> tuple[str, int]:
        """The gap that holds the bracket or semicolon at `offset`, and its place there."""
        index = self.index(offset)
        sign, gap = self.text[offset], self.block.gaps[index]
        start = offset
        while start and self._bytes[start - 1] in _SIGNS and offset - start < REACH:
            start -= 1
        earlier = self.text.count(sign, start, offset)
        return gap, len(gap) - len(gap.split(sign, earlier + 1)[-1]) - 1
