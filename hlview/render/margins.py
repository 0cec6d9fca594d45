"""What stands beside the lines of a diff or a blame, for the printer and the pager alike."""

from __future__ import annotations

from hlview.base.memo import Memo
from hlview.base.patterns import pattern
from hlview.base.stand_ins import one_line
from hlview.render import layout
from hlview.render.look import INPUT_STYLE
from hlview.source.input_styles import UNSTYLED
from hlview.syntax.notes import ADDED, REMARK, REMOVED, Hunk

FEWEST_DIGITS = 4
_BLAME = r"""(?P<commit> \S*+ ) \s*+ (?: [^(]*+ \( \s*+ (?P<author> .*? ) \s++
    (?P<date> \d{4}-\d\d-\d\d .* | \d++ [ ] \w++ (?: ,[ ] \d++ [ ] \w++ )? [ ] ago
            | \d{9,} .* | (?: Mon|Tue|Wed|Thu|Fri|Sat|Sun ) (?: ,[ ] \d | [ ] \d\d: ) .*
            | (?: (?: Mon|Tue|Wed|Thu|Fri|Sat|Sun ) [ ] )?
              (?: Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec ) [ ] \d\d? [ ] .* )? | .* )
    \s*+ \Z"""
# From this many columns on there is room for a whole date and more of a name.
_WIDE = 110


def numbers_of(hunk: Hunk) -> tuple[list[int], list[int]]:
    """The old and the new number of each line, or 0 where it has none."""
    old, new = hunk.old_start - 1, hunk.new_start - 1
    olds = [0 if sign in (ADDED, REMARK) else (old := old + 1) for sign in hunk.signs]
    news = [0 if sign in (REMOVED, REMARK) else (new := new + 1) for sign in hunk.signs]
    return olds if hunk.has_old_numbers else [0] * len(olds), news if hunk.has_new_numbers else [0] * len(news)


def digits_of(hunk: Hunk) -> int:
    return max(FEWEST_DIGITS, len(str(max(hunk.numbers_at(hunk.end)))))


class Blame:
    """Who last changed a line, from git's margin less the line's number."""

    def __init__(self, margin: str) -> None:
        parts = pattern(_BLAME).match(margin)
        self.commit, self.author, self.date = (
            parts[name] or "" if parts else "" for name in ("commit", "author", "date")
        )

    def pieces(self, columns: int) -> list[tuple[str, str]]:
        """Each with the name of its style."""
        if columns >= _WIDE:
            author, date = _fitted(self.author, 16), _fitted(self.date, 10)
        else:
            year = pattern(r"\b (?:19|20)\d\d \b").search(self.date)
            author, date = _fitted(self.author.lstrip("<"), 8), _fitted(year[0] if year else self.date, 4)
        return [("constant", _fitted(self.commit, 7)), ("namespace", author), ("gutter", date)]


_blames = Memo(Blame)


def blame_in(margin: str) -> tuple[Blame, str]:
    """And the line's number."""
    rest = margin.rstrip(" ").removesuffix(")")
    before = rest.rstrip("0123456789")
    return _blames[before.rstrip() + " "], rest[len(before) :]


def blame_pieces(margin: str, letter: str, above: str, columns: int) -> list[tuple[str, str]]:
    """A commit is not named again under the margin `above`. A style that git gave the margin, as for age, stays."""
    blame, number = blame_in(margin)
    pieces = blame.pieces(columns)
    if above and blame_in(above)[0].commit == blame.commit:
        pieces = [("gutter", " " * sum(layout.width_of(text) for _, text in pieces))]
    pieces.append(("gutter", f"{number:>{FEWEST_DIGITS}} "))
    return pieces if letter == UNSTYLED else [(INPUT_STYLE + letter, text) for _, text in pieces]


def _fitted(text: str, width: int) -> str:
    """Cut or filled to this width, and then a blank."""
    text = one_line(text)[:width]
    while layout.width_of(text) > width:
        text = text[:-1]
    return text + " " * (width + 1 - layout.width_of(text))
