"""Kernels in ordinary strings: scans the text that the compiler would make of them, and puts the wrapping back."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from hlview.base.patterns import pattern
from hlview.syntax.c import appending, lexer
from hlview.syntax.c.literals import ESCAPE
from hlview.syntax.c.string_runs import LITERAL, is_literal, runs_around
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import Spans, interleave, runs

# Kernels are often templates for printf. `%d` could as well be a remainder, unless it is plainly part of a name.
_NOT_CODE = pattern(rf"( {ESCAPE} \n? | %s(?![a-z]) | (?: (?<=_) | (?<=%s) ) %[du] (?![a-z]) )")
_NOT_CODE_IN_ARGUMENT = pattern(rf"( \\n | {lexer.SPLICE} )")
_ESCAPED = {"n": "\n", "t": "\t", "r": " ", "f": " ", "v": " ", '"': '"', "'": "'", "\\": "\\", "?": "?"}
_DECLARED = k.DECLARED_KERNEL + k.DECLARED_FUNCTION + k.DECLARED_DEVICE_FUNCTION
_AS_REST = str.maketrans(_DECLARED, k.REST_OF_KERNEL_NAME + 2 * k.REST_OF_FUNCTION_NAME)
_JOINING_SIGNS = {",": k.WRAPPER_SIGN, "+": k.WRAPPER_OPERATOR, "<<": k.WRAPPER_OPERATOR}
# The host's code between two pieces keeps its colours, in kinds that later stages step over.
_AS_WRAPPING = {kind: wrapper for wrapper in k.WRAPPING for kind in k.kinds_of(k.class_of(wrapper))} | {
    kind: kind for kind in k.kinds_of("comment")
}
_UNKNOWN_NAME = "_"  # Stands in for what the host puts between two literals.


class _Piece:
    """A stretch of the source, and the code that it stands for. With no kind, the two are the same."""

    __slots__ = ("code", "kind", "literal", "source")

    def __init__(self, literal: int, source: str, code: str, kind: str = "") -> None:
        self.literal = literal  # The index of the word that it comes from.
        self.source = source
        self.code = code
        self.kind = kind


def with_string_kernels(
    spans: Spans,
    suspects: list[int],
    scan: Callable[[str], Spans | None],
    scan_host: Callable[[str], Spans],
    scanned: dict[int, Spans],
) -> Spans:
    """Puts the spans of each literal that holds part of a kernel in `scanned`, with the signs that join them."""
    gaps, kinds = list(spans.gaps), list(spans.kinds)
    done = -1
    for suspect in suspects:
        if appending.is_joined(spans.words[suspect]):
            scanned[suspect] = _appended(spans.words[suspect], scan, scan_host)
        if suspect <= done or not is_literal(spans, suspect):
            continue
        its_runs, done = runs_around(spans, suspect)
        for run in its_runs:
            pieces = _pieces(spans, run)
            code = "".join(piece.code for piece in pieces)
            kernel = scan(code) if "{" in code else None
            if kernel and _defines_function(kernel):
                scanned |= _wrapped(kernel, pieces, kinds)
                _mark_wrapping(spans, run, gaps, kinds, scanned)
    return Spans(gaps, spans.words, "".join(kinds))


def _appended(text: str, scan: Callable[[str], Spans | None], scan_host: Callable[[str], Spans]) -> Spans:
    """The spans of the statements that `appending` made a word of."""
    gaps, words = lexer.split(text)
    # The strings are blanked, so that the host's scanner looks for no kernel in them.
    roles = list(appending.roles(gaps, words))
    blanked = (
        word if role != appending.TEXT else pattern(".").sub("_", word) for word, role in zip(words, roles, strict=True)
    )
    painted, offset = scan_host(interleave(gaps, list(blanked))).painted(), 0
    pieces: list[_Piece] = []

    def add_host(start: int, source: str) -> None:
        for kind, run in runs(source, painted[start : start + len(source)]):
            pieces.append(_Piece(0, run, "", _AS_WRAPPING.get(kind, k.WRAPPER_NAME)))

    for gap, word, role in zip(gaps, words, roles, strict=False):
        add_host(offset, gap)
        if role == appending.TEXT:
            pieces += _pieces_of_literal(0, word, "")
        elif role == appending.HOST:
            add_host(offset + len(gap), word)
        elif role == appending.LINE_END:
            pieces.append(_Piece(0, word, "\n", k.WRAPPER_NAME))
        else:
            pieces.append(_Piece(0, word, _UNKNOWN_NAME, k.NAME))
        offset += len(gap) + len(word)
    add_host(offset, gaps[-1])
    _drop_unknown_parts_of_names(pieces)
    kernel = scan("".join(piece.code for piece in pieces))
    return _wrapped(kernel, pieces, [])[0] if kernel and _defines_function(kernel) else scan_host(text)


def _defines_function(code: Spans) -> bool:
    """As against a line of a kernel, or a message that quotes one."""
    first = min((index for kind in _DECLARED if (index := code.kinds.find(kind)) >= 0), default=len(code.kinds))
    return "{" in "".join(code.gaps[first + 1 :])


def _pieces(spans: Spans, run: list[int]) -> list[_Piece]:
    pieces: list[_Piece] = []
    for previous, index in pairwise((run[0] - 1, *run)):
        between = "\n" * bool(pieces) if spans.words[index].startswith("(") else _between(spans, previous, index)
        pieces += _pieces_of_literal(index, spans.words[index], between)
    _drop_unknown_parts_of_names(pieces)
    return pieces


def _pieces_of_literal(index: int, word: str, code_before: str) -> Iterator[_Piece]:
    literal = LITERAL.fullmatch(word)
    assert literal is not None
    opener, text, closer = literal.groups()
    wrapper, not_code = (k.WRAPPER_SIGN, _NOT_CODE_IN_ARGUMENT) if opener == "(" else (k.WRAPPER, _NOT_CODE)
    yield _Piece(index, opener, code_before, wrapper)
    for number, part in enumerate(not_code.split(text)):
        yield _special(index, part) if number % 2 else _Piece(index, part, part)
    yield _Piece(index, closer, "", wrapper)


def _between(spans: Spans, previous: int, index: int) -> str:
    """The code that the host's words between two literals stand for."""
    if previous >= 0 and spans.words[previous].startswith("("):
        return "\n"
    if _has_line_end_macro(spans, previous, index):
        return "\n"
    return _UNKNOWN_NAME if spans.kinds[previous + 1 : index].strip(k.UNSEEN) else ""


def _has_line_end_macro(spans: Spans, previous: int, index: int) -> bool:
    """One such as `NL`, alone between two literals at the end or the start of a line."""
    gaps = "".join(spans.gaps[previous + 1 : index + 1])
    return (
        len(spans.kinds[previous + 1 : index].rstrip(k.UNSEEN)) == 1
        and spans.words[previous + 1].isupper()
        and "\n" in gaps
        and not gaps.strip(" \t\n\\,")
    )


def _special(index: int, source: str) -> _Piece:
    if source.startswith("%"):
        return _Piece(index, source, _UNKNOWN_NAME, k.FORMAT)
    code = "" if source.endswith("\n") else _ESCAPED.get(source[1:], " ")
    return _Piece(index, source, code, k.ESCAPE if code in ('"', "'") else k.WRAPPER_ESCAPE)


def _drop_unknown_parts_of_names(pieces: list[_Piece]) -> None:
    """So that `"float" WIDTH " x"` still declares a float."""
    with_code = [piece for piece in pieces if piece.code]
    last = ""
    for piece, following in pairwise((*with_code, _Piece(0, "", " "))):
        after = "" if following.kind else following.code[0]
        if piece.kind and piece.code == _UNKNOWN_NAME and pattern(r"\w").search(last + after):
            piece.code = ""
        last = piece.code[-1:] or last


def _wrapped(kernel: Spans, pieces: list[_Piece], host_kinds: list[str]) -> dict[int, Spans]:
    """The spans of each literal."""
    parts: dict[int, list[Spans]] = {piece.literal: [] for piece in pieces}
    code = kernel.between(1, len(kernel.words) - 1)  # The markers go outside the quotes.
    for piece, scanned in zip(pieces, _cut(code, [len(piece.code) for piece in pieces]), strict=True):
        if not piece.kind:
            parts[piece.literal].append(scanned)
            continue
        kind = piece.kind
        if piece.code == _UNKNOWN_NAME and scanned.kinds and scanned.kinds[0] in _DECLARED:
            if kind in (k.FORMAT, k.NAME):
                kind = scanned.kinds[0]
            elif host_kinds[piece.literal - 1] not in k.UNSEEN:
                host_kinds[piece.literal - 1] = scanned.kinds[0]
        markers = [Spans.marker(each) for word, each in zip(scanned.words, scanned.kinds, strict=True) if not word]
        parts[piece.literal] += Spans.of_kind(kind, piece.source), *markers
    parts[pieces[0].literal].insert(0, Spans.marker(k.KERNEL_START))
    parts[pieces[-1].literal].append(Spans.marker(k.KERNEL_END))
    return {index: Spans.join(each) for index, each in parts.items()}


def _cut(spans: Spans, lengths: list[int]) -> Iterator[Spans]:
    """Pieces of these lengths. Unlike `cut_at_offsets` it keeps empty words, each with the piece before it."""
    index, gap, word = 0, spans.gaps[0], ""
    for length in lengths:
        gaps, words, kinds = [""], [], ""
        while True:
            if word:
                if not length:
                    break
                words.append(word[:length])
                gaps.append("")
                kind = spans.kinds[index - 1]
                kinds += kind if word == spans.words[index - 1] else kind.translate(_AS_REST)
                word, length = word[length:], length - len(words[-1])
                continue
            taken, gap = gap[:length], gap[length:]
            gaps[-1] += taken
            length -= len(taken)
            if gap or index == len(spans.words):
                break
            word, gap, index = spans.words[index], spans.gaps[index + 1], index + 1
            if not word:
                words.append("")
                gaps.append("")
                kinds += spans.kinds[index - 1]
        yield Spans(gaps, words, kinds)


def _mark_wrapping(spans: Spans, run: list[int], gaps: list[str], kinds: list[str], scanned: dict[int, Spans]) -> None:
    """Gives the host's signs and macros between the literals kinds that later stages step over."""
    for index in run:
        kinds[index] = k.COMPOUND_STRING
        if spans.words[index].startswith("("):
            kinds[index - 1] = k.WRAPPER_MACRO
    for previous, index in pairwise(run):
        if _has_line_end_macro(spans, previous, index):
            kinds[previous + 1] = k.WRAPPER_MACRO
        if sign := _joining_sign(gaps[previous + 1]):
            scanned[previous], gaps[previous + 1] = Spans.join((scanned[previous], sign)), ""
        if sign := _joining_sign(gaps[index]):
            scanned[index], gaps[index] = Spans.join((sign, scanned[index])), ""


def _joining_sign(gap: str) -> Spans | None:
    sign = gap.strip()
    return Spans(gap.split(sign), [sign], _JOINING_SIGNS[sign]) if sign in _JOINING_SIGNS else None
