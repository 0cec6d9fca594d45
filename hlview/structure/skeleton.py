"""A block reduced to what gives code its structure: a kind for each word, and the signs that nest or end things."""

import re
from bisect import bisect_left
from itertools import accumulate, count
from operator import add

from hlview.base.memo import Memo
from hlview.base.patterns import pattern
from hlview.structure.preprocessor.branches import DIRECTIVE
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import Spans, interleave

COMMENTS = k.kinds_of("comment", "inactive")
_DROPPED = re.compile(r"::|[=!<>]=|[^{}();:=\n]")
_structure_of_gap = Memo(lambda gap: _DROPPED.sub("", gap))
# In a directive, only what the outline reports is kept. The rest is blanked, so that its braces do not count.
BLANK = " "
_IN_DIRECTIVE = re.compile(f"[^\n{k.DIRECTIVE}{k.DIRECTIVE_END}{k.DEFINED_MACRO}{k.LAUNCHED_KERNEL}]")
_blanked = Memo(lambda directive: _IN_DIRECTIVE.sub(BLANK, directive))
_NOT_CODE = re.compile(f"(?:[\n{COMMENTS}]++|{k.DIRECTIVE}[^{k.DIRECTIVE_END}]*+{k.DIRECTIVE_END})*+")
_UNSEEN = pattern(f"[{COMMENTS}] | {DIRECTIVE.pattern}")
_LONGEST_HEADER = 4000


class Skeleton:
    """An offset is a place in `text`; an index counts the block's words."""

    def __init__(self, block: Spans, first_number: int) -> None:
        gaps = list(map(_structure_of_gap.__getitem__, block.gaps))
        self.block = block
        self.text = DIRECTIVE.sub(lambda directive: _blanked[directive[0]], interleave(gaps, block.kinds))
        self._word_offsets = list(map(add, accumulate(map(len, gaps)), count()))
        self._offset, self._number = 0, first_number

    def index(self, offset: int) -> int:
        """The word at `offset`, or else the next one."""
        return bisect_left(self._word_offsets, offset)

    def word(self, offset: int) -> str:
        index = self.index(offset)
        return self.block.words[index] if index < len(self.block.words) else ""

    def number(self, offset: int) -> int:
        """The number of the line. Quick when `offset` is near the last one asked for."""
        if offset >= self._offset:
            self._number += self.text.count("\n", self._offset, offset)
        else:
            self._number -= self.text.count("\n", offset, self._offset)
        self._offset = offset
        return self._number

    def starts_line(self, offset: int) -> bool:
        index = self.index(offset)
        return self.block.gaps[index].endswith("\n") or (not index and not self.block.gaps[0])

    def statement_start(self, offset: int, floor: int = 0) -> int:
        """Where the code of the statement that holds `offset` begins, which is not before `floor`."""
        text, floor = self.text, max(floor, offset - _LONGEST_HEADER)
        marks = (";", "{", "}", k.ACCESS + ":", "\n\n", k.KERNEL_START)
        start = max(floor, *(found + len(mark) for mark in marks if (found := text.rfind(mark, floor, offset)) >= 0), 0)
        skipped = _NOT_CODE.match(text, start, offset)
        return skipped.end() if skipped else start

    def code(self, start: int, end: int) -> str:
        """The source from the word at `start` up to the sign at `end`, on one line, less comments and directives."""
        first, last = self.index(start), self.index(end)
        piece = self.block.between(first, last)
        closer = self.text[end : end + 1]
        piece.gaps[-1] = piece.gaps[-1].partition(closer)[0] if closer else piece.gaps[-1]
        piece.gaps[0] = "[[" if piece.gaps[0].endswith("[[") else ""
        for unseen in _UNSEEN.finditer(piece.kinds):
            piece.words[unseen.start() : unseen.end()] = " " * len(unseen[0])
            piece.gaps[unseen.start() + 1 : unseen.end()] = " " * (len(unseen[0]) - 1)
        return " ".join(piece.text().split()).replace("( ", "(").replace(" )", ")")
