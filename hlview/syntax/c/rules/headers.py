"""Decides whether what looks like a call is a function's header."""

import re

from hlview.base.memo import Memo
from hlview.base.patterns import pattern
from hlview.syntax.c.rules.idioms import (
    ARGUMENTS,
    CALLED,
    DECLARATOR,
    HIDDEN_PART,
    NAMES,
    PARENTHESES,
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
# The second half of the first line only spares the many plain calls a step in Python.
HEADER = rf"""
    (?P<start> [{START}] ) (?! [{CALLED}] (?!{_CONSTRUCTOR_PARAMETER.pattern}) {PARENTHESES} ; )
    (?P<lead> [{DECLARATOR}{k.STRING}{k.TEMPLATE}{k.ATTRIBUTE_LIST}~]*+ )
    (?P<name> [{CALLED}{k.DECLARED_KERNEL}{k.OPERATOR_WORD}] ) (?P<arguments> {HIDDEN_PART} )
    (?P<parameters> {PARENTHESES} )
    (?= [{k.CV}{k.NOEXCEPT}{k.CONTEXTUAL}{k.ALL_CAPS}{STARS}{HIDDEN}]*+
        (?: {RETURNS} [{DECLARATOR}]*+ )? (?P<after> [;{{:={k.NOEXCEPT}{BREAK}] ) )
"""
_RETURN_TYPE = pattern(rf"[{NAMES}{TYPES}{k.SPECIFIER}{SPACES}~] {ARGUMENTS} (?!{SCOPE})")
# No variable is void, or has one of these qualifiers.
_ONLY_FUNCTIONS = pattern(rf"{k.VOID}(?![{STARS}]) | [{k.KERNEL_QUALIFIER}{k.HOST_QUALIFIER}{k.HOST_DEVICE_QUALIFIER}]")
# What no expression starts with: `(const`, `(int)`, `(Box b`, `(Box* `; and further on, `, Box b`.
_DECLARES_PARAMETER = pattern(rf"""
    \( {HIDDEN_PART} (?: [{SPECIFIERS}] | {QUALIFIED}
        (?: [{TYPES}{k.ENDS_IN_T}] {ARGUMENTS} [^({{{SCOPE}]
          | [{NAMES}] (?: [{NAMES}{TYPES}{SPECIFIERS}{POINTER}] | {ELLIPSIS}[{NAMES}] ) ) )
""")
_LATER_PARAMETER = pattern(rf", {QUALIFIED} (?: [{QUALIFIERS}] | [{NAMES}{TYPES}] {ARGUMENTS} {POINTER}? [{NAMES}] )")
_AS_DECLARED = {k.DECLARED_KERNEL: k.DECLARED_KERNEL, k.OPERATOR_WORD: k.DECLARED_OPERATOR}
_return_type = Memo(names_to_types)


def as_header(match: re.Match[str]) -> str:
    """A match of `HEADER` with its roles given, or unchanged if it is a call or a variable."""
    start, lead, name, arguments, parameters, after = match.groups()
    if name not in _AS_DECLARED:
        if _RETURN_TYPE.search(lead):
            if after == ";" and not _is_prototype(lead, parameters):
                return match[0]
        elif not _is_constructor(match):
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


def _is_constructor(match: re.Match[str]) -> bool:
    """As against a call: it has a body or initialisers, is `= default`, or declares a parameter."""
    _, lead, name, _, parameters, after = match.groups()
    return name == k.CALL and (
        after in "{:"
        or (parameters == "()" and match.string.startswith("=" + k.KEYWORD, match.end()))
        or (len(parameters) > 3 and not lead.endswith(SCOPE) and _CONSTRUCTOR_PARAMETER.match(parameters) is not None)
    )
