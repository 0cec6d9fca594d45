"""Lines of `git diff --word-diff`, which hold both sides: as `[-old-]{+new+}`, or told apart by colour alone."""

from hlview.base.patterns import pattern
from hlview.syntax.diff.git_colours import GitColours
from hlview.syntax.diff.line_codes import coded, decoded
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine import letters
from hlview.syntax.engine.spans import Spans, runs
from hlview.syntax.notes import ADDED, CHANGED, CONTEXT, REMOVED

# A line's pieces: the sign of the side that each belongs to, its text, and whether brackets stood around it.
Pieces = list[tuple[str, str, bool]]

# `a[-1]` opens no removal if another opens before the next `-]`.
_BRACKETED = r"\[- (?! [^][]*+ (?<!-) \] (?: (?!-\]) . ){0,400}? \[- ) (.{1,4000}?) -\] | \{\+ (.{1,4000}?) \+\}"
_MOST_CHANGES = 2000  # In one line. Each that is never closed costs a search.
_BRACKETS = {REMOVED: ("[-", "-]"), ADDED: ("{+", "+}")}
_TWINS = {CONTEXT: [], REMOVED: k.AS_REMOVED, ADDED: k.AS_ADDED}


def pieces_of(line: str, styles: str, colours: GitColours) -> Pieces:
    if styles:
        sides = ((colours.side_of(letter) or CONTEXT, text) for letter, text in runs(line, styles))
        pieces = [_unbracketed(side, text) for side, text in sides]
        if sign_of(pieces) != CONTEXT:
            return pieces
    if ("-]" not in line and "+}" not in line) or line.count("[-") + line.count("{+") > _MOST_CHANGES:
        return [(CONTEXT, line, False)]
    parts = pattern(_BRACKETED).split(line)
    signs = (CONTEXT, REMOVED, ADDED)
    return [(signs[place % 3], text, place % 3 > 0) for place, text in enumerate(parts) if text]


def _unbracketed(side: str, text: str) -> tuple[str, str, bool]:
    is_bracketed = len(text) > 4 and (text[:2], text[-2:]) == _BRACKETS.get(side)
    return side, text[2:-2] if is_bracketed else text, is_bracketed


def sign_of(pieces: Pieces) -> str:
    """What became of the line as a whole."""
    sides = {side for side, text, _ in pieces if side != CONTEXT or text.strip()}
    return CHANGED if len(sides) > 1 else sides.pop() if sides else CONTEXT


def side_text(pieces: Pieces, side: str) -> str:
    return "".join([text for sign, text, _ in pieces if sign in (side, CONTEXT)])


def merged(pieces: Pieces, old: str, new: str) -> str:
    """One line from its two scanned sides, all in `line_codes` form."""
    if len(pieces) == 1 and pieces[0][0] == CONTEXT:
        return new
    painted = {REMOVED: decoded(old).painted(), ADDED: decoded(new).painted()}
    done = {REMOVED: 0, ADDED: 0}
    codes = []
    for sign, text, is_bracketed in pieces:
        side = REMOVED if sign == REMOVED else ADDED
        kinds = painted[side][done[side] : done[side] + len(text)].translate(_TWINS[sign])
        for each in done if sign == CONTEXT else (side,):
            done[each] += len(text)
        words = [coded(kind, word) for kind, word in runs(text, kinds)]
        if is_bracketed:
            opener, closer = _BRACKETS[sign]
            words = [coded(k.CHANGE_START.translate(_TWINS[sign]), opener), *words]
            words.append(coded(k.CHANGE_END.translate(_TWINS[sign]), closer))
        codes += words
    return "".join(codes)


def with_brackets(spans: Spans) -> Spans:
    """For output without colours, in which the two sides would otherwise run together as code that never was."""
    if k.CHANGE_START.translate(k.AS_ADDED) in spans.kinds or k.CHANGE_START.translate(k.AS_REMOVED) in spans.kinds:
        return spans
    words, sides = list(spans.words), [("", ADDED, REMOVED)[letters.variant_of(kind)] for kind in spans.kinds] + [""]
    for index, side in enumerate(sides[:-1]):
        if side and (spans.gaps[index] or sides[index - 1] != side):
            words[index] = _BRACKETS[side][0] + words[index]
        if side and (spans.gaps[index + 1] or sides[index + 1] != side):
            words[index] += _BRACKETS[side][1]
    return Spans(spans.gaps, words, spans.kinds)
