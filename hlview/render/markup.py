"""How styles are written into output. Listings are written against this, so terminal and HTML lines look alike."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from hlview.base.patterns import pattern
from hlview.base.stand_ins import visible
from hlview.render.encoder import Encoder
from hlview.render.look import RESET, Look


class Markup:
    """Terminal escape codes."""

    closer = RESET
    codes = r"( \x1b [^m]*+ m (?: \x1b [^m]*+ m )*+ )"  # A run of openers and closers.

    def __init__(self, look: Look) -> None:
        self.look = look
        self.encoder = Encoder(lambda kind: self.wrappers(*look.names_for(kind)), self.escape)

    def escape(self, text: str) -> str:
        return visible(text)

    def wrappers(self, *names: str) -> tuple[str, str]:
        opener = "".join(map(self.look.code, names))
        return opener, RESET if opener else ""

    def styled(self, name: str, text: str) -> str:
        opener, closer = self.wrappers(name)
        return opener + self.escape(text) + closer

    def tinted(self, name: str, encoded: str, padding: int) -> str:
        # Spaces, because less -R drops the code that would fill the line.
        code = self.look.code(name)
        return f"{code}{encoded.replace(RESET, RESET + code)}{' ' * padding}{RESET}" if code else encoded

    def cell(self, tint: str, encoded: str, padding: int) -> str:
        """Like `tinted`, for a part of a line that must have its width with or without a tint."""
        return self.tinted(tint, encoded, padding) if self.look.code(tint) else encoded + " " * padding

    def rows(self, encoded: str, starts: Sequence[int]) -> list[str]:
        """An encoded line cut before each of these offsets in what it shows. Each row closes what it opens."""
        pieces = pattern(self.codes).split(encoded)
        ends = list(accumulate(map(len, pieces[::2])))
        rows, opener, first, done = [], "", 0, 0
        for start in starts:
            texts_before = bisect_right(ends, start)
            last, offset = 2 * texts_before, start - (ends[texts_before - 1] if texts_before else 0)
            if last == first:
                row = pieces[first][done:offset]
            else:
                row = pieces[first][done:] + "".join(pieces[first + 1 : last]) + pieces[last][:offset]
            still_open = pieces[last - 1].rpartition(self.closer)[2] if last else ""
            rows.append(opener + row + self.closer if still_open else opener + row)
            opener, first, done = still_open, last, offset
        rows.append(opener + pieces[first][done:] + "".join(pieces[first + 1 :]))
        return rows
