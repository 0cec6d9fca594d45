"""Takes a preprocessor directive apart."""

from collections.abc import Callable

from hlview.base.patterns import pattern
from hlview.syntax.c import lexer
from hlview.syntax.c.literals import comment_spans
from hlview.syntax.c.rules.idioms import NAMES
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import Spans

_BLANK = r"(?: [ \t]++ | \\\n )*+"
_HEAD = pattern(rf"(?:\#|%:) [ \t]*+ ([A-Za-z_]\w*+)? ({_BLANK})")
_MACRO = pattern(rf"({lexer.NAME_CHARACTER}++) (\( [^()]*+ \))?")
_HEADER = pattern(r"""(<[^>\n]*+> | "[^"\n]*+")""")
_INCLUDE_TEST = pattern(rf"__has_include(?:_next)? [ ]*+ \( [ ]*+ {_HEADER.pattern}")
_PRAGMA = pattern(
    r"OPENCL [ \t]++ \w++ | (?:unroll|nounroll|mark|region|endregion)\b | [A-Za-z_]\w*+ (?:[ \t]++[A-Za-z_]\w*+){0,6}+"
)
_COMMENT = pattern(f"({lexer.COMMENT})")

_MAY_BE_PARAMETERS = NAMES + k.TYPE
_NOT_NAMES = k.kinds_of("comment", "string", "number", "invalid", "preprocessor")
_AS_MACROS = {ord(kind): k.MACRO for kind in NAMES + k.CALL + k.TYPE + k.MEMBER}
_END = Spans.marker(k.DIRECTIVE_END)

ScanCode = Callable[[str], Spans]


def directive_spans(directive: str, scan_code: ScanCode) -> Spans:
    head = _HEAD.match(directive)
    assert head is not None
    rest = _OPERANDS.get(head[1], _code)(directive[head.end() :], scan_code)
    return Spans.join((Spans(["", head[2]], [directive[: head.start(2)]], k.DIRECTIVE), rest, _END))


def _code(text: str, scan_code: ScanCode) -> Spans:
    return scan_code(text)


def _definition(text: str, scan_code: ScanCode) -> Spans:
    macro = _MACRO.match(text)
    if macro is None:
        return scan_code(text)
    name = Spans.of_kind(k.DEFINED_MACRO, macro[1])
    body = scan_code(text[macro.end() :])
    if not macro[2]:
        return Spans.join((name, body))
    parameters = scan_code(macro[2])
    names = {word for word, kind in zip(parameters.words, parameters.kinds, strict=True) if kind not in _NOT_NAMES}
    whole = Spans.join((name, parameters, body))
    kinds = [
        k.PARAMETER if word in names and (kind in _MAY_BE_PARAMETERS or 0 < index <= len(parameters.words)) else kind
        for index, (word, kind) in enumerate(zip(whole.words, whole.kinds, strict=True))
    ]
    return Spans(whole.gaps, whole.words, "".join(kinds))


def _condition(text: str, scan_code: ScanCode) -> Spans:
    pieces: list[Spans] = []
    done = 0
    for test in _INCLUDE_TEST.finditer(text) if "/*" not in text and "//" not in text else ():
        pieces += scan_code(text[done : test.start(1)]), Spans.of_kind(k.HEADER, test[1])
        done = test.end(1)
    spans = Spans.join((*pieces, scan_code(text[done:])))
    kinds = spans.kinds.translate(_AS_MACROS)
    if "defined" in text:
        kinds = "".join(k.KEYWORD if word == "defined" else kind for word, kind in zip(spans.words, kinds, strict=True))
    return Spans(spans.gaps, spans.words, kinds)


def _macro_name(text: str, scan_code: ScanCode) -> Spans:
    name = _MACRO.match(text)
    return Spans.join((Spans.of_kind(k.MACRO, name[1]), scan_code(text[name.end(1) :]))) if name else scan_code(text)


def _include(text: str, scan_code: ScanCode) -> Spans:
    header = _HEADER.match(text)
    return (
        Spans.join((Spans.of_kind(k.HEADER, header[0]), scan_code(text[header.end() :]))) if header else scan_code(text)
    )


def _message(text: str, _: ScanCode) -> Spans:
    pieces = [text] if text.startswith('"') and text.endswith('"') else _COMMENT.split(text)
    return Spans.join(
        comment_spans(piece) if index % 2 else Spans.of_kind(k.STRING, piece) for index, piece in enumerate(pieces)
    )


def _pragma(text: str, scan_code: ScanCode) -> Spans:
    name = _PRAGMA.match(text)
    if name is None:
        return scan_code(text)
    operand = _message if name[0] in ("mark", "region", "endregion") else _code
    return Spans.join((Spans.of_kind(k.ATTRIBUTE, name[0]), operand(text[name.end() :], scan_code)))


_OPERANDS: dict[str, Callable[[str, ScanCode], Spans]] = {
    "define": _definition,
    "pragma": _pragma,
    **dict.fromkeys(("if", "elif"), _condition),
    **dict.fromkeys(("ifdef", "ifndef", "elifdef", "elifndef", "undef"), _macro_name),
    **dict.fromkeys(("include", "include_next", "import", "embed"), _include),
    **dict.fromkeys(("error", "warning"), _message),
}
