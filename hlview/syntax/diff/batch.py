"""Some lines of a diff, on their way from text to spans."""

from __future__ import annotations

from itertools import compress, repeat
from operator import add, ne

from hlview.base.memo import Memo
from hlview.base.patterns import pattern
from hlview.base.stand_ins import has_controls
from hlview.source.input_styles import UNSTYLED
from hlview.syntax.annotations import overlaid
from hlview.syntax.diff import word_diffs
from hlview.syntax.diff.changed_words import mark_changes
from hlview.syntax.diff.colouring import Colouring
from hlview.syntax.diff.flags import flags_of
from hlview.syntax.diff.git_colours import GitColours
from hlview.syntax.diff.hunks import Part
from hlview.syntax.diff.line_codes import MARK, RETURN, coded, coded_lines, decoded
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.controls import with_controls_marked
from hlview.syntax.engine.long_lines import LONGEST_COLOURED_LINE, LongLines
from hlview.syntax.notes import ADDED, REMARK, REMOVED, Note, Noted

_CHANGE = pattern(r"(?= [-+] ) (-*+) \\? (\+*+)")
_WORD_CHANGE = pattern(r"[-+~]++")


class Batch:
    """`styles` has the input's styles for each line, or is empty. `graphs` has what stands before each, or is empty."""

    def __init__(
        self, lines: list[str], styles: list[str], graphs: list[str], colours: GitColours, ending: str
    ) -> None:
        self.lines = lines
        self.notes: list[Note] = []
        self._text = "\n".join(map(add, graphs, lines) if graphs else lines)
        self._ending = ending
        self._graphs = graphs
        self._graph_styles = [each[: len(graph)] for each, graph in zip(styles, graphs, strict=False)]
        self.styles = (
            [each[len(graph) :] for each, graph in zip(styles, graphs, strict=True)] if self._graph_styles else styles
        )
        self._colours = colours
        self._parts: list[Part] = []
        # Each line's sign and the rest of it, in `line_codes` form; but a hunk's code is plain until it is scanned.
        self._signs: list[str] = []
        self._codes: list[str] = []
        self._overlays: dict[int, str] = {}

    def add_header(self, code: str) -> None:
        index = len(self._codes)
        if self.styles:
            kinds = "".join(code.split(MARK)[1::3])
            if self.styles[index].strip(self._colours.ordinary_in_header[kinds]):
                self._overlays[index] = self._colours.on_header(kinds, self.styles[index])
        self._signs.append("")
        self._codes.append(code)

    def add_part(self, part: Part) -> None:
        lines, width = self.lines[part.start : part.end], part.hunk.sign_width
        self._parts.append(part)
        self._signs += [_coded_signs[line[:width]] for line in lines]
        self._codes += [line[width:] for line in lines]
        if self.styles:
            self._weigh_styles(part)

    def _weigh_styles(self, part: Part) -> None:
        ordinary, hunk = self._colours.ordinary, part.hunk
        lines = self.styles[part.start : part.end]
        usual = {sign: letters[-1] for sign, letters in ordinary.items()}
        is_unusual = map(ne, map(str.count, lines, map(usual.get, hunk.signs, repeat(UNSTYLED))), map(len, lines))
        for index, sign in compress(enumerate(hunk.signs, part.start), is_unusual):
            if not (styles := self.styles[index]).strip(ordinary.get(sign, UNSTYLED)):
                continue
            if part.words:
                self._overlays[index] = self._colours.on_hunk_line(
                    ADDED, self._colours.on_hunk_line(REMOVED, styles)[1]
                )[1]
                continue
            moved, styles = self._colours.on_hunk_line(sign, styles)
            self._overlays[index] = UNSTYLED * hunk.sign_width + styles[hunk.sign_width :]  # The sign decides the tint.
            if moved:
                self._signs[index] = coded(moved, self.lines[index][: hunk.sign_width])
                hunk.moved[index - part.start] = moved

    def spans(self, colouring: Colouring, shows_styles: bool) -> Noted:
        abridged = self._abridge() if max(map(len, self.lines)) > LONGEST_COLOURED_LINE else {}
        with_returns = self._take_off_returns() if RETURN in self._text else []
        for part in self._parts:  # The old sides of a word diff's lines are scanned as lines of their own.
            part.old_start = len(self._codes)
            self._codes += [word_diffs.side_text(pieces, REMOVED) for pieces in part.words]
        colouring.colour(self._parts, self._codes)
        for index, long_lines in abridged.items():
            self._codes[index] = coded_lines(next(long_lines.put_back([decoded(self._codes[index])])))[0]
        for part in self._parts:
            self._merge_sides(part) if part.words else self._compare_sides(part)
        for index in with_returns:
            self._codes[index] += coded(k.TEXT, RETURN)
        lines = list(map(add, self._signs, self._codes))
        for index, styles in self._overlays.items() if shows_styles else ():
            if styles.strip(UNSTYLED):
                lines[index] = _overlaid_line(lines[index], styles)
        if self._graphs:
            styles_of_graphs = self._graph_styles if self._graph_styles and shows_styles else [""] * len(lines)
            keys = map("{}\n{}".format, self._graphs, styles_of_graphs)
            lines = list(map(add, map(_coded_graphs.__getitem__, keys), lines))
        spans, text = decoded("\n".join(lines) + self._ending), self._text.replace(RETURN, "\r") + self._ending
        if has_controls(text):
            spans = with_controls_marked(spans.respelt(text) if RETURN in self._text else spans)
        return Noted(spans, self.notes, self.notes, text)

    def _indexes_of_code(self) -> list[int]:
        return [index for part in self._parts if not part.words for index in range(part.start, part.end)]

    def _abridge(self) -> dict[int, LongLines]:
        long = {
            index: LongLines() for index in self._indexes_of_code() if len(self._codes[index]) > LONGEST_COLOURED_LINE
        }
        for index, long_lines in long.items():
            self._codes[index] = long_lines.abridged(self._codes[index])
        return long

    def _take_off_returns(self) -> list[int]:
        """The scanner would take one for a part of the last word."""
        indexes = [index for index in self._indexes_of_code() if self._codes[index].endswith(RETURN)]
        for index in indexes:
            self._codes[index] = self._codes[index][:-1]
        return indexes

    def _compare_sides(self, part: Part) -> None:
        """Marks the changed words, and flags the changes."""
        codes, hunk, start = self._codes, part.hunk, part.start
        for change in _CHANGE.finditer(hunk.signs):
            removed, added = (range(start + change.start(side), start + change.end(side)) for side in (1, 2))
            if flags := flags_of(codes[removed.start : removed.stop], codes[added.start : added.stop]):
                hunk.flags[change.start()] = flags
            if removed and added:
                unmoved = ([index for index in side if index - start not in hunk.moved] for side in (removed, added))
                hunk.partners |= {old - start: new - start for old, new in mark_changes(codes, *unmoved)}
        if REMARK in hunk.signs:
            for index in (start + offset for offset, sign in enumerate(hunk.signs) if sign == REMARK):
                self._signs[index], codes[index] = "", coded(k.COMMENT, self.lines[index])

    def _merge_sides(self, part: Part) -> None:
        """The same for a word diff, whose sides have been scanned apart."""
        olds, news = self._codes[part.old_start :][: len(part.words)], self._codes[part.start : part.end]
        for change in _WORD_CHANGE.finditer(part.hunk.signs):
            if flags := flags_of(olds[change.start() : change.end()], news[change.start() : change.end()]):
                part.hunk.flags[change.start()] = flags
        self._codes[part.start : part.end] = map(word_diffs.merged, part.words, olds, news)


def _overlaid_line(code: str, styles: str) -> str:
    return coded_lines(overlaid(decoded(code), styles))[0]


def _code_sign(sign: str) -> str:
    return coded(k.REMOVED_SIGN if "-" in sign else k.ADDED_SIGN, sign) if sign.strip() else sign


def _code_graph(graph_and_styles: str) -> str:
    graph, styles = graph_and_styles.split("\n")
    return _overlaid_line(coded(k.TEXT, graph), styles)


_coded_signs = Memo(_code_sign)
_coded_graphs = Memo(_code_graph)
