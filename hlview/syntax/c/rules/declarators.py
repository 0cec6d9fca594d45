"""Rewrites the odd forms of a function's header into the usual one: a return type, a name, its parameters."""

from hlview.base.patterns import Match, pattern
from hlview.syntax.c.rules.headers import BODY, DECLARES, LEAD, TAIL
from hlview.syntax.c.rules.idioms import (
    ARGUMENTS,
    CALLED,
    DECLARATOR,
    HIDDEN_PART,
    NAMES,
    PARENTHESES,
    PLAIN,
    QUALIFIED,
    QUALIFIERS,
    SPACES,
    SPECIFIERS,
    STARS,
    START,
    TYPES,
)
from hlview.syntax.c.rules.parameters import as_parameters, names_to_types
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.letters import HIDDEN, hide
from hlview.syntax.engine.signs import BREAK, ELLIPSIS, POINTER, SCOPE

# Parameters, as against a call's arguments: a body follows, or one of them is declared.
_PARAMETERS = rf"(?: {DECLARES} | {PARENTHESES} {TAIL} {BODY} )"
_AFTER_TYPE = rf"[{NAMES}{TYPES}{SPECIFIERS}{STARS}{HIDDEN}]"

# `float (max)(`, `Box (grow)(` and `float SUFFIXED(axpy)(`, all of which have so far been taken for calls.
WRAPPED_NAME = rf"""
    (?P<outer> [{TYPES}{CALLED}{POINTER}{k.CV}{k.ALL_CAPS}{HIDDEN}] ) (?P<arguments> {ARGUMENTS} )
    \( (?P<inner> {QUALIFIED} [{NAMES}] {ARGUMENTS} | (?<=[{CALLED}].) [^();{{}}]*+ ) \)
    (?= {_PARAMETERS} | \(\) (?: (?<=[{TYPES}]\(.\)\(\)) | (?<=[{TYPES}].\(.\)\(\)) ) )
"""
_ENDS_HEADER = ")" + hide(")") + k.CV + k.NOEXCEPT
_STARTS_PARAMETER = SPECIFIERS + k.BUILTIN_TYPE + k.VOID + k.ALL_CAPS
_PLAIN_NAME = rf"( {QUALIFIED} ) [{NAMES}] ( {ARGUMENTS} )"


def unwrapped_name(match: Match[str]) -> str:
    outer, before = match["outer"], match.string[match.start() - 1]
    if outer == k.MACRO_CALL and before in _ENDS_HEADER and match.string[match.end() + 1] not in _STARTS_PARAMETER:
        return match[0]  # `auto f(T a) REQUIRES(Box)(small<T>) {`
    name = pattern(_PLAIN_NAME).fullmatch(match["inner"])
    if outer in CALLED and (before in TYPES + PLAIN + STARS or (before == SCOPE and outer == k.MACRO_CALL)):
        if name is None:  # The macro pastes several things together, so it has to stand for the name itself.
            return outer + hide(match[0][1:])
        outer = hide(outer)
    elif outer == k.CALL:
        outer = k.TYPE
    elif outer == k.MACRO_CALL:
        outer = k.ALL_CAPS
    return outer + match["arguments"] + name[1] + k.CALL + name[2] if name else match[0]


# `float (*choose(int which))(float)` and `float (&row(int i))[4]`, nested or not.
_OPENS_POINTER = rf"\( [{k.ALL_CAPS}{k.SPECIFIER}]? {QUALIFIED} [{STARS}]{{1,3}}+ {k.CV}?"
CLOSES_POINTER = rf"\) [(\[] (?<=[){k.CV}{k.NOEXCEPT}{STARS}{HIDDEN}]..)"
RETURNED_POINTER = rf"""
    (?P<type> [{TYPES}{k.CALL}{k.MACRO_CALL}{POINTER}{k.CV}{HIDDEN}] )
    (?P<opening> (?> (?: {_OPENS_POINTER} ){{1,4}} ) )
    (?P<header> {QUALIFIED} [{CALLED}{k.OPERATOR_WORD}] {ARGUMENTS} (?P<parameters> {PARENTHESES} ) )
    (?P<closing> (?> (?: {TAIL} \) (?: {PARENTHESES} | \[ [^][;]*+ \] )+ ){{1,4}} ) )
    (?= {TAIL} (?: (?P<body> {BODY} ) | ; ) )
"""


def returned_pointer(match: Match[str]) -> str:
    if match["body"] is None and match["type"] not in TYPES and not pattern(DECLARES).match(match["parameters"]):
        return match[0]
    returned = {k.CALL: k.TYPE, k.MACRO_CALL: k.ALL_CAPS}.get(match["type"], match["type"])
    closing = pattern(rf"(?<=\)) {PARENTHESES}").sub(lambda found: as_parameters[found[0]], match["closing"])
    return returned + hide(match["opening"]) + match["header"] + hide(closing)


# `int sum(a, b) int a;`: bare names, and then at once a declaration.
OLD_STYLE = rf"""
    {k.CALL} (?<=[{START}{NAMES}{TYPES}{k.SPECIFIER}{STARS}].) ( \( [{NAMES}] (?> (?: , [{NAMES}] )* ) \) )
    (?= (?: [{k.SPECIFIER}{k.RECORD}{k.ENUM}{k.CV}]*+ [{PLAIN}{TYPES}] | {k.SPECIFIER}
          | {k.ALL_CAPS} (?=[{STARS}{PLAIN}]) )
        [{NAMES}{TYPES}{STARS}{k.CV}]*+ (?: (?<=[{NAMES}]) (?<!\).) [;,\[] )
      | [{k.RECORD}{k.CV}]*+ [{TYPES}{k.CALL}] [{TYPES}{STARS}]*+ \( [{STARS}] [{NAMES}] \) )
"""


def old_style_header(match: Match[str]) -> str:
    return k.DECLARED_FUNCTION + pattern(f"[{NAMES}]").sub(k.PARAMETER, match[1]) + BREAK


# A word of the vocabulary that a header defines all the same, as `half(float f) {` does.
_OTHER_WORDS = k.BUILTIN_TYPE + k.TYPE + k.CONSTANT + k.INDEX + QUALIFIERS.replace(k.CV, "")
REDEFINED_WORD = rf"""
    [{_OTHER_WORDS}] (?=\()
    (?: (?<=[{START}{SPACES}{k.SPECIFIER}{k.ALL_CAPS}].) (?= {DECLARES} ) (?= {PARENTHESES} {TAIL} : )
      | (?: (?<=[{START}{SCOPE}~].) | (?<={_AFTER_TYPE}.) ) (?= {PARENTHESES} {TAIL} \{{ ) )
"""

# A lambda in a default value has semicolons, so the statement ends before the parameters do.
UNFINISHED_PARAMETERS = rf"""
    [{CALLED}] (?<={_AFTER_TYPE}.) (?= {DECLARES} ) (?! {PARENTHESES} ) \( [^(){{}};=]++ (?= = [^;{{]*+ \{{ )
"""

_BEFORE_BODY = rf"""
    ( [{CALLED}{k.DECLARED_KERNEL}{k.OPERATOR_WORD}] ) (?= {HIDDEN_PART} {PARENTHESES} {TAIL} (?: {BODY} | {BREAK} ) )
"""
_IN_LEAD = LEAD.replace(HIDDEN, "") + hide("".join(map(chr, range(256))))
_SURE_RETURN_TYPE = rf"[{PLAIN}{TYPES}{SPACES}] {ARGUMENTS} (?![{SCOPE}{HIDDEN}{ELLIPSIS}])"
# What a header cannot otherwise follow. The branches of an #if may each open a list of parameters.
_BREAKS = {",": ")" + BREAK, "(": "()" + BREAK} | {sign: sign + BREAK for sign in ")>]:" + k.KEYWORD}


def with_stray_headers_started(shape: str) -> str:
    """A return type, a name, parameters and a body can only be a definition, whatever stands before them."""
    pieces = pattern(_BEFORE_BODY).split(shape)
    for index in range(0, len(pieces) - 1, 2):
        before = pieces[index].rstrip(_IN_LEAD)
        lead, sign = pieces[index][len(before) :], before[-1:]
        if sign not in _BREAKS or lead.startswith(tuple(STARS)):
            continue
        if pattern(_SURE_RETURN_TYPE).search(lead) or (
            sign in ")>" and pieces[index + 1] != k.MACRO_CALL and pattern(DECLARES).match(pieces[index + 2])
        ):
            pieces[index] = before[:-1] + _BREAKS[sign] + lead
    return "".join(pieces)


# `typedef Box (maker)(int)`, perhaps with a calling convention before the name.
TYPEDEF_IN_PARENTHESES = rf"""
    ( {k.TYPEDEF} [{DECLARATOR.replace(k.TYPEDEF, "")}]*+ [{k.CALL}{k.MACRO_CALL}]? )
    \( ( [{k.ALL_CAPS}{k.SPECIFIER}]? {QUALIFIED} [{STARS}]* ) [{NAMES}] \) ( {PARENTHESES} )
"""


def typedef_in_parentheses(match: Match[str]) -> str:
    returned = names_to_types(match[1].replace(k.CALL, k.TYPE))
    return f"{returned}({match[2]}{k.FUNCTION_POINTER}){as_parameters[match[3]]}"
