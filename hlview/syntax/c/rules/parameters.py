"""Gives the words of a list of parameters their roles, once a rule has found that it is one."""

from hlview.base.memo import Memo
from hlview.base.patterns import Match, pattern
from hlview.syntax.c.rules.idioms import DECLARATOR, HIDDEN_PART, NAMES, PARENTHESES, PLAIN, TYPES
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.grammar import recast, replace
from hlview.syntax.engine.signs import POINTER, SCOPE, TIMES

# The sign before it, its type and name, and the rest: a default value, an array's size, a function's parameters.
_PARAMETER = pattern(rf"([(,]) ([{DECLARATOR}]*+) ( (?> (?: [^(),{{}}]++ | {PARENTHESES} | \{{[^{{}}]*+\}} )* ) )")
# The last name is the parameter's own only if another, its type, comes before it.
_NAMED = pattern(rf"[^{NAMES}{TYPES}]*+ [{NAMES}{TYPES}] .*? (?<!{SCOPE}) ([{NAMES}]) {HIDDEN_PART} \Z")
_pointer_to_parameter = replace(rf"(?<=^\([{POINTER}{TIMES}]) [{NAMES}{k.FUNCTION_POINTER}] (?=\))", k.PARAMETER)
names_to_types = recast(PLAIN, k.TYPE)


def _parameter(match: Match[str]) -> str:
    opener, declaration, rest = match.groups()
    if named := _NAMED.match(declaration):
        declaration = declaration[: named.start(1)] + k.PARAMETER + declaration[named.end(1) :]
    return opener + names_to_types(declaration) + _pointer_to_parameter(rest)


as_parameters = Memo(lambda shape: _PARAMETER.sub(_parameter, shape))
