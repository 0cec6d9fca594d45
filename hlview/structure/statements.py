"""Finds where a declaration begins, and gives its text on one line."""

from itertools import pairwise

from hlview.base.patterns import pattern
from hlview.structure.preprocessor.branches import DIRECTIVE
from hlview.structure.skeleton import COMMENTS, REACH, Skeleton
from hlview.syntax.c.directives import ALTERNATIVES, OPENERS, head_of
from hlview.syntax.c.lexer import unspliced
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import Spans

_BOUNDARY = pattern(rf"(?s:.*) (?: [;{{}}{k.KERNEL_START}{k.BODY_START}{k.BODY_END}] | {k.ACCESS}: | \n\n )")
_UNSEEN = pattern(f"[{COMMENTS}] | {DIRECTIVE.pattern}")
_GOES_ON = pattern(r"\s*+ (?: [>),.|(] | && )")
_REST = pattern(r"(?: [^;{}]++ | \{ [^;{}\n]{0,8}+ \} )*+")
_REST_IN_LIST = pattern(r"[^;{}\n]{0,40}+")
_UP_TO_COMMA = pattern(r"(?: [^,(<]++ | \( [^()]*+ \) | < [^<>]*+ > | [(<] )*+")
_REST_OF_LAUNCH = pattern(f"[^;{k.DIRECTIVE_END}{k.LAUNCHED_KERNEL}{k.BODY_START}{k.BODY_END}{k.KERNEL_START}]*+")
_LONGEST_VALUE = 200
_ENDS_WITH_ITS_LINE = frozenset((".version", ".target", ".address_size", ".loc", ".file"))
_LONE_MACRO = pattern(rf"[{k.ALL_CAPS}{k.MACRO}{k.MACRO_CALL}] (?: \( [^\n;]* \) )? [{COMMENTS}]*+ \n")
_BRACKETS_CODE = pattern(r"BEGIN|(?<![A-Z])END|START|PUSH|POP|DECLS|NAMESPACE|PRAGMA|DIAG|WARNING|INSTANTIATE")
_LIKE_A_SPECIFIER = pattern(
    r"BOUND|INLINE|ATTR|API|EXPORT|STATIC|EXTERN|TEMPL|KERNEL|SIZE|THREAD|GROUP|VISIB|HIDDEN|DECL|LINK|REQ|CLUSTER|REG"
    r"|WARP|WAVE|FUNC|DEPRECATED|UNUSED"
)


def statement_start(skeleton: Skeleton, offset: int, floor: int = 0) -> int:
    """Where the code of the statement that holds `offset` begins, which is not before `floor`."""
    text, floor, start = skeleton.text, max(floor, offset - REACH), offset
    while boundary := _BOUNDARY.match(text, floor, start):
        start = boundary.end()
        if text[start - 1] != "}" or (opener := _opener_in_declaration(skeleton, start - 1)) < floor:
            break
        start = opener
    else:
        start = floor
    start = skeleton.code_from(start, offset)
    while (line_end := text.find("\n", start, offset)) >= 0 and _is_stray(skeleton, start):
        start = skeleton.code_from(line_end, offset)
    return start


def _opener_in_declaration(skeleton: Skeleton, offset: int) -> int:
    """The brace that matches this one, if they are part of a declaration, as in `enable_if_t<is_x<T>{}>`."""
    gap, place = skeleton.place_in_gap(offset)
    if _GOES_ON.match(gap, place + 1):
        return skeleton.opener_of(offset)
    if skeleton.at(skeleton.code_before(offset)) == ";" and skeleton.has_requires:
        opener = skeleton.opener_of(offset)
        return opener if opener >= 0 and opens_requirements(skeleton, opener) else -1
    return -1


def opens_requirements(skeleton: Skeleton, offset: int) -> bool:
    """Whether the brace is that of a `requires` expression. After a `requires` clause comes a function's body."""
    before = skeleton.code_before(offset)
    if skeleton.at(before) != ")":
        return skeleton.at(before) == k.REQUIRES
    keyword = skeleton.code_before(skeleton.opener_of(before))
    if skeleton.at(keyword) != k.REQUIRES:
        return False
    gap = skeleton.block.gaps[skeleton.index(keyword)].rstrip()
    joined_by = skeleton.word(skeleton.code_before(keyword)) if not gap else ""
    return gap.endswith(("&&", "||", "=")) or joined_by in ("requires", "and", "or")


def _is_stray(skeleton: Skeleton, offset: int) -> bool:
    """Whether the line from `offset` is complete without a semicolon, and so no part of what follows."""
    text, word = skeleton.text, skeleton.word(offset)
    if word in _ENDS_WITH_ITS_LINE or text[offset] == k.LABEL:
        return True
    if not (macro := _LONE_MACRO.match(text, offset)) or macro[0].count("(") != macro[0].count(")"):
        return False
    is_complete_without = skeleton.at(skeleton.code_from(macro.end())) in k.KERNEL_QUALIFIER + k.TEMPLATE
    return bool(_BRACKETS_CODE.search(word) or (is_complete_without and not _LIKE_A_SPECIFIER.search(word)))


def code(skeleton: Skeleton, start: int, end: int, name: int = -1, resumes: bool = False) -> str:
    """The source from the word at `start` up to the sign at `end`, on one line, less comments and directives.

    Of the branches of an `#if` it takes one: that with the word at offset `name`, or else the longest.
    What `resumes` an earlier block's text begins with the signs before its first word.
    """
    first = skeleton.index(start)
    piece = skeleton.block.between(first, skeleton.index(end))
    if end < len(skeleton.text) and skeleton.text[end] in "{};()":
        gap, place = skeleton.place_in_gap(end)
        piece.gaps[-1] = gap[:place]
    if not resumes:
        piece.gaps[0] = "[[" if piece.gaps[0].endswith("[[") else ""
    if k.DIRECTIVE in piece.kinds:
        for low, high in _other_branches(piece, skeleton.index(name) - first if name >= 0 else -1):
            _blank(piece, low, high)
            piece.gaps[high] = piece.gaps[high] if high < len(piece.words) and piece.kinds[high] != k.DIRECTIVE else " "
    for unseen in _UNSEEN.finditer(piece.kinds):
        _blank(piece, *unseen.span())
    return on_one_line(piece.text())


def declaration_around(skeleton: Skeleton, offset: int, is_in_list: bool = False) -> tuple[int, int, str]:
    """Where the declaration of the name at `offset` starts and ends, and its text less any table of values.

    One that `is_in_list` starts with its name, and ends at a comma.
    """
    text = skeleton.text
    start = offset if is_in_list else statement_start(skeleton, offset)
    stop = (_REST_IN_LIST if is_in_list else _REST).match(text, offset, offset + _LONGEST_VALUE)
    assert stop is not None
    words = code(skeleton, start, stop.end(), offset)
    if is_in_list:
        return start, start, _UP_TO_COMMA.match(words)[0].rstrip()  # type: ignore[index]
    end = stop.end() if skeleton.at(stop.end()) == ";" else max(offset, text.find(";", offset, offset + REACH))
    return start, end, words + " {…}" * (skeleton.at(stop.end()) == "{")


def launch_end(skeleton: Skeleton, offset: int) -> int:
    """The semicolon after the launch whose kernel is named at `offset`; or else the end of its arguments."""
    rest = _REST_OF_LAUNCH.match(skeleton.text, offset + 1)
    end = rest.end() if rest else offset
    if skeleton.text[end : end + 1] in (";", k.DIRECTIVE_END):
        return end
    opener = skeleton.text.find("(", offset, end)
    return max(offset, skeleton.closer_of(opener) if opener >= 0 else offset)


def on_one_line(text: str) -> str:
    return " ".join(unspliced(text).split()).replace("( ", "(").replace(" )", ")").replace(",)", ")")


def _blank(piece: Spans, low: int, high: int) -> None:
    piece.words[low:high] = " " * (high - low)
    piece.gaps[low + 1 : high] = " " * (high - low - 1)


def _other_branches(piece: Spans, name: int) -> list[tuple[int, int]]:
    """The words to leave out. A group may have begun before the piece, or end after it."""
    groups: list[list[int]] = []
    still_open = [[0]]
    for directive in DIRECTIVE.finditer(piece.kinds):
        word, _ = head_of(piece, directive.start())
        if word in OPENERS:
            still_open.append([directive.start()])
        elif word in ALTERNATIVES:
            still_open[-1].append(directive.start())
        elif word == "endif":
            groups.append([*still_open.pop(), directive.start()])
            still_open = still_open or [[0]]
    groups += [[*edges, len(piece.words)] for edges in still_open]

    def worth(branch: tuple[int, int]) -> tuple[bool, int]:
        return branch[0] <= name < branch[1], len(_UNSEEN.sub("", piece.kinds[branch[0] : branch[1]]))

    dropped = []
    for edges in groups:
        branches = [(low, high) for low, high in pairwise(edges) if low < high]
        dropped += sorted(branches, key=worth, reverse=True)[1:]
    return dropped
