"""What git's colours on a diff mean, and so which of them our own can stand for."""

from collections.abc import Mapping

from hlview.base.memo import Memo
from hlview.source.input_styles import BOLD, DIM, ITALIC, UNSTYLED, InputStyle, rgb_of
from hlview.syntax.engine import kinds as k
from hlview.syntax.notes import ADDED, CONTEXT, REMOVED

# git's defaults for --color-moved. Neighbouring blocks alternate, which a sign's twin stands for.
_MOVED = {
    (REMOVED, (BOLD, "35", "")): k.MOVED_FROM_SIGN,
    (REMOVED, (BOLD, "34", "")): k.MOVED_FROM_SIGN.translate(k.AS_REMOVED),
    (ADDED, (BOLD, "36", "")): k.MOVED_TO_SIGN,
    (ADDED, (BOLD, "33", "")): k.MOVED_TO_SIGN.translate(k.AS_ADDED),
    (REMOVED, (DIM, "", "")): k.MOVED_FROM_SIGN,
    (REMOVED, (DIM + ITALIC, "", "")): k.MOVED_FROM_SIGN.translate(k.AS_REMOVED),
    (ADDED, (DIM, "", "")): k.MOVED_TO_SIGN,
    (ADDED, (DIM + ITALIC, "", "")): k.MOVED_TO_SIGN.translate(k.AS_ADDED),
}
# Its defaults for a file's header, a hunk's and a commit's.
_HEADERS = {(BOLD, "", ""): k.FILE_HEADER + k.COMMENT, ("", "36", ""): k.HUNK_HEADER, ("", "33", ""): k.COMMIT_HEADER}


class GitColours:
    def __init__(self) -> None:
        self._legend: dict[str, InputStyle] = {}
        # For each sign, the letters of the styles that say no more than it does.
        self.ordinary = dict.fromkeys((ADDED, REMOVED, CONTEXT), UNSTYLED)
        # The same for a header, by the kinds in its line.
        self.ordinary_in_header = Memo(self._covered_by)

    def learn(self, legend: Mapping[str, InputStyle]) -> None:
        for letter in legend.keys() - self._legend.keys():
            self._legend[letter] = legend[letter]
            self.ordinary_in_header.clear()
            if side := _side_of(legend[letter]):
                self.ordinary[side] += letter

    def side_of(self, letter: str) -> str:
        """REMOVED for a plain red, ADDED for a plain green, and otherwise nothing."""
        return next((side for side in (ADDED, REMOVED) if letter in self.ordinary[side][1:]), "")

    def on_hunk_line(self, sign: str, styles: str) -> tuple[str, str]:
        """The kind of a moved line's sign, or nothing; and the styles that ours do not cover."""
        style = self._legend.get(styles[0])
        moved = _MOVED.get((sign, style), "") if style else ""
        covered = self.ordinary.get(sign, "") + (styles[0] if style and moved and style[1] else "")
        for letter in covered:
            styles = styles.replace(letter, UNSTYLED)
        return moved, styles

    def on_header(self, kinds: str, styles: str) -> str:
        """The styles that ours do not cover, given the kinds in the line."""
        for letter in self.ordinary_in_header[kinds]:
            styles = styles.replace(letter, UNSTYLED)
        return styles

    def _covered_by(self, kinds: str) -> str:
        covered = (letter for letter, style in self._legend.items() if set(_HEADERS.get(style, "")) & set(kinds))
        return UNSTYLED + "".join(covered)


def _side_of(style: InputStyle) -> str:
    attributes, foreground, background = style
    if not foreground or background or attributes not in ("", BOLD):
        return ""
    red, green, blue = rgb_of(foreground)
    return REMOVED if red > 1.7 * max(green, blue) else ADDED if green > 1.7 * max(red, blue) else ""
