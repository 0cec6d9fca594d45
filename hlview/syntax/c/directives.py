"""Takes a preprocessor directive apart."""

from __future__ import annotations

from collections.abc import Callable
from itertools import compress, count

from hlview.base.patterns import pattern
from hlview.syntax.c import lexer
from hlview.syntax.c.literals import comment_spans
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import Spans

# The directives that open a conditional, and those that start another branch of it.
OPENERS = ("if", "ifdef", "ifndef")
ALTERNATIVES = ("elif", "elifdef", "elifndef", "else")

_USUAL_HEAD = pattern(r"( (?:\#|%:) [ \t]*+ ([A-Za-z_]\w*+) ) (?: ([ \t]++) (?![/\\]) | (?![ \t/\\]) )")
_BLANK = rf"(?> (?: [ \t\f\v]++ | {lexer.SPLICE} | {lexer.COMMENT} )* )"
_NAME = rf"{lexer.NAME_CHARACTER}++ (?> (?: (?:{lexer.SPLICE})++ {lexer.NAME_CHARACTER}++ )* )"
_ANY_HEAD = rf"(\#|%:) ({_BLANK}) ( (?=[A-Za-z_]) {_NAME} | ) ({_BLANK})"
_MACRO = pattern(rf"({_NAME}) ( (?:{lexer.SPLICE})* \( (?> (?: [^()/]++ | /\* (?s:.*?) \*/ )* ) \) )?")
_ONLY_NAMES = r"\( (?> (?: [ ,.]++ | [A-Za-z_]\w*+ )* ) \)"
_HEADER = pattern(r"""(<[^>\n]*+> | "[^"\n]*+")""")
_INCLUDE_TEST = rf"__has_include(?:_next)? [ ]*+ \( [ ]*+ {_HEADER.pattern}"
_PRAGMA = (
    r"OPENCL [ \t]++ \w++ | (?:unroll|nounroll|mark|region|endregion)\b | [A-Za-z_]\w*+ (?:[ \t]++[A-Za-z_]\w*+){0,6}+"
)

_MAY_BE_PARAMETERS = k.NAMES + k.TYPE
_NOT_NAMES = k.kinds_of("comment", "string", "number", "invalid", "preprocessor")
_AS_MACROS = {ord(kind): k.MACRO for kind in k.NAMES + k.CALL + k.TYPE + k.MEMBER}
_IN_HEAD = k.DIRECTIVE_NAME + k.COMMENT + k.DOC_COMMENT + k.COMMENT_TAG
_END = Spans.marker(k.DIRECTIVE_END)

ScanCode = Callable[[str], Spans]


def directive_spans(directive: str, scan_code: ScanCode) -> Spans:
    if head := _USUAL_HEAD.match(directive):
        name, start = head[2], Spans(["", head[3] or ""], [head[1]], k.DIRECTIVE)
    else:
        head = pattern(_ANY_HEAD).match(directive)
        assert head is not None
        name, start = lexer.unspliced(head[3]), _odd_head(head.groups(), scan_code)
    return Spans.join((start, _OPERANDS.get(name, _code)(directive[head.end() :], scan_code), _END))


def _odd_head(parts: tuple[str, ...], scan_code: ScanCode) -> Spans:
    sign, before, name, after = parts
    if not (before + name).strip(" \t").isidentifier():
        pieces = Spans.of_kind(k.DIRECTIVE, sign), scan_code(before), Spans.of_kind(k.DIRECTIVE_NAME, name)
        return Spans.join((*pieces, scan_code(after)))
    return Spans.join((Spans.of_kind(k.DIRECTIVE, sign + before + name), scan_code(after)))


def head_of(block: Spans, index: int) -> tuple[str, int]:
    """The name of the directive that opens at this word, and the index of its first operand, past any comments."""
    name = block.words[index].lstrip("#%: \t")
    index += 1
    while index < len(block.kinds) and block.kinds[index] in _IN_HEAD:
        if block.kinds[index] == k.DIRECTIVE_NAME:
            name += block.words[index].rstrip("\\ \t\f\v")
        index += 1
    return name, index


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
    parameters = _parameters(macro[2], scan_code)
    names = {word for word, kind in zip(parameters.words, parameters.kinds, strict=True) if kind == k.PARAMETER}
    kinds = list(body.kinds)
    for index in compress(count(), map(names.__contains__, body.words)):
        if kinds[index] in _MAY_BE_PARAMETERS:
            kinds[index] = k.PARAMETER
    return Spans.join((name, parameters, Spans(body.gaps, body.words, "".join(kinds))))


def _parameters(text: str, scan_code: ScanCode) -> Spans:
    if pattern(_ONLY_NAMES).fullmatch(text):
        gaps, words = lexer.split(text)
        return Spans(gaps, words, k.PARAMETER * len(words))
    spans = scan_code(text)
    return Spans(spans.gaps, spans.words, "".join(kind if kind in _NOT_NAMES else k.PARAMETER for kind in spans.kinds))


def _condition(text: str, scan_code: ScanCode) -> Spans:
    pieces: list[Spans] = []
    done = 0
    for test in pattern(_INCLUDE_TEST).finditer(text) if "/*" not in text and "//" not in text else ():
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
    pieces = [text] if text.startswith('"') and text.endswith('"') else pattern(f"({lexer.COMMENT})").split(text)
    return Spans.join(
        comment_spans(piece) if index % 2 else Spans.of_kind(k.STRING, piece) for index, piece in enumerate(pieces)
    )


def _pragma(text: str, scan_code: ScanCode) -> Spans:
    name = pattern(_PRAGMA).match(text)
    if name is None:
        return scan_code(text)
    operand = _message if name[0] in ("mark", "region", "endregion") else _code
    return Spans.join((Spans.of_kind(k.ATTRIBUTE, name[0]), operand(text[name.end() :], scan_code)))


_OPERANDS: dict[str, Callable[[str, ScanCode], Spans]] = {
    "define": _definition,
    "pragma": _pragma,
    **dict.fromkeys(("if", "elif"), _condition),
    **dict.fromkeys(("ifdef", "ifndef", "elifdef", "elifndef", "undef", "extension"), _macro_name),
    **dict.fromkeys(("include", "include_next", "import", "embed"), _include),
    **dict.fromkeys(("error", "warning"), _message),
}
