"""Reads a tool's colours and overstrike into styles, and leaves its text clean.

Any sequence that is not read here stays in the text, to be shown for what it is.
"""

from operator import mul

from hlview.base.memo import Memo
from hlview.base.patterns import Match, pattern
from hlview.source.input_styles import UNSTYLED, changed_by, letter_of, style_of

_COLOUR = r"\x1b \[ ( [\d;:]{0,200}+ ) m"
# Erasing to the end of the line only carries a background on. A link's text stays without its wrappers.
_DROPPED = r"\x1b (?: \[ 0?K | \] 8 ; [^\x00-\x1f;]*+ ; [^\x00-\x1f]*+ (?: \x07 | \x1b\\ ) )"
# `tput sgr0` also selects ASCII, which is what we show in any case.
_RESET_BY_TPUT = "\x1b(B\x1b[m"
# How git starts each added line, and one code that does the same as those three.
_GREEN_TWICE = "\x1b[m\n\x1b[32m+\x1b[m\x1b[32m", "\n\x1b[0;32m+"
_OVERSTRUCK = r"(?: [^\x00-\x1f] \x08 )++ [^\x00-\x1f]"


class EscapeReader:
    """A style stays on from one text to the next."""

    def __init__(self) -> None:
        self._letter = UNSTYLED
        self.letters = {UNSTYLED}  # Those of the last text.
        self._after = Memo(lambda key: letter_of(changed_by(style_of(key[0]), key[1:])))
        self._struck = Memo(_as_escapes)

    def read(self, text: str) -> tuple[str, str]:
        """The clean text, and the letter of each character's style: none at all, if the text has no style."""
        if "\x1b" not in text and "\b" not in text:
            return text, "" if self._letter == UNSTYLED else self._letter * len(text)
        if "\b" in text:
            text = pattern(_OVERSTRUCK).sub(self._overstrike, text)
        pieces = pattern(_COLOUR).split(text.replace(_RESET_BY_TPUT, "\x1b[m").replace(*_GREEN_TWICE))
        texts = pieces[::2]
        letter, after = self._letter, self._after
        letters = [letter, *[letter := after[letter + parameters] for parameters in pieces[1::2]]]
        self._letter, self.letters = letter, set(letters)
        if "\x1b" in (text := "".join(texts)):
            drop = pattern(_DROPPED).sub
            texts = [drop("", piece) if "\x1b" in piece else piece for piece in texts]
            text = "".join(texts)
        return text, "".join(map(mul, letters, map(len, texts)))

    def _overstrike(self, match: Match[str]) -> str:
        return self._struck[match[0]]


def _as_escapes(struck: str) -> str:
    """A typewriter's bold, underline or bullet. Other characters struck over each other would hide one of them."""
    strokes = struck[::2]
    marks = strokes.replace("_", "") or strokes
    if set(marks) == {"+", "o"}:
        marks = "\u2022" * marks.count("o")
    if len(set(marks)) > 1:
        return struck
    is_bold, is_underlined = len(marks) > 1, "_" in strokes and marks != strokes
    on, off = "\x1b[1m" * is_bold + "\x1b[4m" * is_underlined, "\x1b[22m" * is_bold + "\x1b[24m" * is_underlined
    return on + marks[0] + off
