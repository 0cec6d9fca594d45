"""Text that another program wrote: it may be coloured, be a diff whose line ends matter, or be git's blame."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from hlview.base.patterns import pattern
from hlview.source.diff_line_ends import DROPPED, DiffLineEnds
from hlview.source.input_styles import UNSTYLED, InputStyle, adopt, style_of

_COLOUR = r"\x1b \[ [\d;]*+ m"
_COLOURED_BY_GIT = rf"""(?:\*[ ])? (?:{_COLOUR})++
    (?: diff[ ]- | commit[ ][\da-f]{{7}} | ---[ ] | @@[ ]- | [\da-f]{{7,64}} {_COLOUR} )"""
# A commit, perhaps a file and an author with a date, and a line number.
_BLAME_MARGIN = r"""(?: [\^*?]{0,2} [\da-f]{6,64} | [ ]{7,65} ) (?= [ \t] )
    (?: [^\n(]{1,300}? (?<=[ ]) | [^\n(]{0,300}+ \( [^\n]{1,200}? [ \t] ) (?: (?<=\t) \d++ \) | \d++ \) [ ]? )"""
# What a one-line log or indented code cannot pass for: a date in the margin, or nothing in it but a path and numbers.
_SURELY_BLAME = r"""[^\n(]*+ \( [^\n]*? [ \t]
      (?: \d{4}-\d\d-\d\d | \d\d:\d\d | [A-Z][a-z]{2} [ ] \d\d? [ ] \d{4} | \d++ [ ] \w++ [ ] ago | \d{9,} )
      [^\n()]*? [ \t] \d++ \)
    | [\^*?]{0,2} [\da-f]{6,64} (?: [ ] [^\s(]*? [./] \S++ )? (?: [ ]++ \d++ ){1,2} \) [ ]"""
_MOST_HELD = 1 << 22


class Annotated(str):
    """A chunk's clean text, with what was taken out of it. Joining or slicing chunks would lose that."""

    first_index = 0  # Of its first line in the input.
    styles = ""  # A style's letter for each character, or empty.
    legend: Mapping[str, InputStyle] = {}  # The letters' meanings, for a scan in another process.
    margins: tuple[tuple[str, str], ...] = ()  # In a blame, what stood before each line, and the letter of its style.
    is_diff = False  # Known to be one, since we made it.
    originals: Mapping[str, str] = {}  # In such a diff, each old file's text by its path.

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state)
        adopt(self.legend)

    def part(self, start: int, end: int) -> Annotated:
        """Whole lines of a chunk that has no margins."""
        part = Annotated(self[start:end])
        vars(part).update(vars(self))
        part.first_index, part.styles = self.first_index + self.count("\n", 0, start), self.styles[start:end]
        return part


def is_coloured_by_git(head: str) -> bool:
    return pattern(_COLOURED_BY_GIT).match(head) is not None


def cleaned(chunks: Iterable[str], reads_colours: bool, may_be_blame: bool) -> Iterator[str]:
    """`chunks` hold whole lines with their returns, or are empty for a stall."""
    line_ends, escapes = DiffLineEnds(), None
    index = 0
    for text in _with_hunks_whole(chunks):
        if reads_colours and not escapes and ("\x1b" in text or "\b" in text):
            from hlview.source.escapes import EscapeReader

            escapes = EscapeReader()
        if not text:
            yield text
            continue
        text, styles = escapes.read(text) if escapes else (text, "")
        text, styles = _without_dropped(line_ends.settled(text), styles)
        may_be_blame = may_be_blame and (index > 0 or _is_blame(text))
        margins: tuple[tuple[str, str], ...] = ()
        if may_be_blame:
            text, styles, margins = _without_margins(text, styles)
        if margins or styles.strip(UNSTYLED):
            text = Annotated(text)
            text.first_index, text.styles, text.margins = index, styles, margins
            text.legend = {letter: style_of(letter) for letter in escapes.letters} if escapes else {}
        if text:
            yield text
        index += text.count("\n")


def _with_hunks_whole(chunks: Iterable[str]) -> Iterator[str]:
    """Holds back a last hunk that has returns in it, since its later lines decide whether they show."""
    held = ""
    for chunk in chunks:
        text, held = held + chunk, ""
        if chunk and "\r" in text and len(text) < _MOST_HELD and (last := text.rfind("@@ -")) >= 0:
            start = text.rfind("\n", 0, last) + 1
            text, held = text[:start], text[start:]
        if text:
            yield text
        if not chunk:
            yield chunk
    if held:
        yield held


def _without_dropped(text: str, styles: str) -> tuple[str, str]:
    if DROPPED not in text:
        return text, styles
    pieces, kept, start = text.split(DROPPED), [], 0
    for piece in pieces if styles else ():
        kept.append(styles[start : start + len(piece)])
        start += len(piece) + 1
    return "".join(pieces), "".join(kept)


def _is_blame(head: str) -> bool:
    lines = head[:4000].split("\n")[:4]
    signs = (_BLAME_MARGIN, _SURELY_BLAME)
    return ")" in lines[0] and all(pattern(sign).match(line) for line in lines[:-1] or lines for sign in signs)


def _without_margins(text: str, styles: str) -> tuple[str, str, tuple[tuple[str, str], ...]]:
    codes, kept, margins, start = [], [], [], 0
    margin_of = pattern(_BLAME_MARGIN).match
    for line in text.removesuffix("\n").split("\n"):
        width = margin.end() if (margin := margin_of(line)) else 0
        codes.append(line[width:])
        kept.append(styles[start + width : start + len(line) + 1])
        margins.append((line[:width], styles[start : start + 1] or UNSTYLED))
        start += len(line) + 1
    return "\n".join(codes) + "\n" * text.endswith("\n"), "".join(kept), tuple(margins)
