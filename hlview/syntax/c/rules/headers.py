"""Decides whether what looks like a call is a function's header."""

from hlview.base.memo import Memo
from hlview.base.patterns import Match, pattern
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
from hlview.syntax.engine.letters import HIDDEN
from hlview.syntax.engine.signs import BREAK, ELLIPSIS, POINTER, RETURNS, SCOPE

# `(const Box&)` or `(Box b`
_CONSTRUCTOR_PARAMETER = pattern(
    rf"\( [{k.CV}]? {QUALIFIED} [{NAMES}{TYPES}] {ARGUMENTS} (?: {POINTER}[,)] | {POINTER}?[{NAMES}] )"
)
# Before a function's name, as a set.
LEAD = DECLARATOR + k.STRING + k.TEMPLATE + k.ATTRIBUTE_LIST + "~"
# After its parameters: `const &`, `override`, `throw()`, attributes and macros.
TAIL = rf"""
    (?> (?: [{k.CV}{k.NOEXCEPT}{k.CONTEXTUAL}{k.ATTRIBUTE}{k.ALL_CAPS}{STARS}{HIDDEN}]++
          | [{k.MACRO_CALL}{k.THROW}{k.ASM}] (?:{PARENTHESES}){{1,2}} )* )
"""
# What can follow only a header.
BODY = rf"[{{{k.TRY}{k.REQUIRES}{RETURNS}]"
# What earlier rules have shown to be declared.
_AS_DECLARED = {
    k.DECLARED_KERNEL: k.DECLARED_KERNEL, k.DECLARED_FUNCTION: k.DECLARED_FUNCTION,
    k.OPERATOR_WORD: k.DECLARED_OPERATOR,
}  # fmt: skip
# The second half of the first line only spares the many plain calls a step in Python.
HEADER = rf"""
    (?P<start> [{START}] ) (?! [{CALLED}] (?!{_CONSTRUCTOR_PARAMETER.pattern}) {PARENTHESES} ; )
    (?P<lead> [{LEAD}]*+ ) (?P<name> [{CALLED}{"".join(_AS_DECLARED)}] ) (?P<arguments> {HIDDEN_PART} )
    (?P<parameters> {PARENTHESES} )
    (?= {TAIL} (?P<macros> (?> (?: (?: [{PLAIN}] | {k.CALL} {PARENTHESES} ) {TAIL} ){{0,3}} ) )
        (?P<after> {BODY} | [;:={BREAK}] | \( (?<={k.NOEXCEPT}.) ) )
"""
_RETURN_TYPE = pattern(rf"[{NAMES}{TYPES}{k.SPECIFIER}{SPACES}~] {ARGUMENTS} (?!{SCOPE})")
# No variable is void, or has one of these qualifiers.
_ONLY_FUNCTIONS = pattern(
    rf"{k.VOID}(?![{STARS}]) | [{k.KERNEL_QUALIFIER}{k.HOST_QUALIFIER}{k.HOST_DEVICE_QUALIFIER}{k.TYPEDEF}]"
)
# What no expression starts with: `(const`, `(int)`, `(Box b`, `(Box* `; and further on, `, Box b`.
DECLARES = rf"""
    \( {HIDDEN_PART} (?: [{SPECIFIERS}] | {QUALIFIED}
        (?: [{TYPES}{k.ENDS_IN_T}] {ARGUMENTS} [^({{{SCOPE}]
          | [{NAMES}] (?: [{NAMES}{TYPES}{SPECIFIERS}{POINTER}] | {ELLIPSIS}[{NAMES}] ) ) )
"""
_DECLARES_PARAMETER = pattern(DECLARES)
_LATER_PARAMETER = pattern(rf", {QUALIFIED} (?: [{QUALIFIERS}] | [{NAMES}{TYPES}] {ARGUMENTS} {POINTER}? [{NAMES}] )")
_INITIALISERS = rf"""
    {TAIL} : (?: {QUALIFIED} [{NAMES}{CALLED}{k.TYPE}] {ARGUMENTS} (?: {PARENTHESES} [,{{] | \{{ ) )
"""
_return_type = Memo(names_to_types)


def as_header(match: Match[str]) -> str:
    """A match of `HEADER` with its roles given, or unchanged if it is a call or a variable."""
    start, lead, name, arguments, parameters, macros, after = match.groups()
    if macros and after in ":=(":
        return match[0]
    if name not in _AS_DECLARED:
        if _RETURN_TYPE.search(lead):
            if after == ";" and not _is_prototype(lead, parameters):
                return match[0]
        elif macros or not _is_constructor(match):
            return match[0]
    declared = _AS_DECLARED.get(name, k.DECLARED_FUNCTION)
    return start + _return_type[lead] + declared + arguments + as_parameters[parameters]


def _is_prototype(lead: str, parameters: str) -> bool:
    """As against a variable with arguments: `dim3 grid(w, h);`."""
    return bool(
        (parameters == "()" and "~" not in lead)
        or lead in ("~", k.SPECIFIER + "~")
        or _DECLARES_PARAMETER.match(parameters)
        or _LATER_PARAMETER.search(parameters)
        or _ONLY_FUNCTIONS.search(lead)
    )


def _is_constructor(match: Match[str]) -> bool:
    """As against a call: it has a body or initialisers, is `= default`, or declares a parameter."""
    _, lead, name, _, parameters, _, after = match.groups()
    if name != k.CALL:  # A macro may take a block, so one in capitals needs its initialisers.
        return (after == "{" and name != k.MACRO_CALL) or bool(pattern(_INITIALISERS).match(match.string, match.end()))
    return (
        after in "{:" + k.TRY + k.REQUIRES
        or (parameters == "()" and match.string.startswith("=" + k.KEYWORD, match.end()))
        or (len(parameters) > 3 and not lead.endswith(SCOPE) and _CONSTRUCTOR_PARAMETER.match(parameters) is not None)
    )
