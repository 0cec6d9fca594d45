"""Tells angle brackets from comparisons, finds the types between them, and hides each list once it is done."""

from hlview.base.memo import Memo
from hlview.base.patterns import pattern
from hlview.syntax.c.rules.idioms import BUILTINS, NAMES, PLAIN, QUALIFIERS, STARS, TYPES, parentheses
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.grammar import Step, chain, repeated, replace
from hlview.syntax.engine.letters import HIDDEN, hide
from hlview.syntax.engine.signs import BREAK, ELLIPSIS, LOGICAL, OTHER, POINTER, SCOPE

# `Box b`: of two names side by side, the first is a type.
type_before_name = replace(
    rf"""[{PLAIN}] (?<![{k.BUILTIN_TYPE}{k.TYPE}].)
         (?= [{QUALIFIERS}{ELLIPSIS}]{{0,4}}+ [{NAMES}{k.CALL}{k.DEFINED_TYPE}] )""",
    k.TYPE,
)
# `<Box*, n + 1>`: a name that is a whole argument is taken for a type.
_arguments: Memo[str] = Memo(
    chain(
        lambda shape: "<" + all_templates(shape[1:]) if "<" in shape[1:] else shape,  # Those inside parentheses.
        replace(rf"(?<=[<,={SCOPE}{QUALIFIERS}]) [{PLAIN}] (?= [{STARS}{k.CV}{ELLIPSIS}]{{0,4}}+ [,>[] )", k.TYPE),
        hide,
    )
)
# `template <Concept T, int n>`: a parameter's name is shown as a type, as it will be in arguments.
_parameters = Memo(
    chain(
        type_before_name,
        replace(rf"(?<=[{TYPES}{ELLIPSIS}{POINTER}{HIDDEN}]) [{PLAIN}] (?=[,>=])", k.TYPE),
        _arguments.__getitem__,
    )
)
# `i<n && j>m`
_COMPARISONS = pattern(rf"< [^,{SCOPE}{HIDDEN}{LOGICAL}?]*+ [{LOGICAL}?] [^,{SCOPE}{HIDDEN}>]++ >")
_AS_CALL = {k.MEMBER: k.METHOD_CALL, k.ALL_CAPS: k.MACRO_CALL} | dict.fromkeys(PLAIN, k.CALL)
_INNERMOST_LIST = pattern(rf"""
    ( < (?<= [{NAMES}{BUILTINS}{TYPES}{k.TEMPLATE}{k.CAST}{k.MEMBER}{k.DEFINED_TYPE}{k.OPERATOR_WORD}] < )
      (?> (?: [^<>;(){{}}]++ | {parentheses(3)} | \{{ [^<>;{{}}]*+ \}} )* ) > (?!{k.NUMBER}) )
""")


def _template(name: str, arguments: str, after: str) -> str:
    if name == k.TEMPLATE:
        return hide(BREAK + name) + _parameters[arguments]
    if after in NAMES + "(" + OTHER and name != k.ENDS_IN_T and _COMPARISONS.fullmatch(arguments):
        return name + arguments
    if after in "(" + k.WHOLE_LAUNCH:
        name = _AS_CALL.get(name, name)
    elif name in PLAIN + BUILTINS or (name == k.ALL_CAPS and after == SCOPE):
        name = k.TYPE
    return name + _arguments[arguments]


_templates = Memo(lambda shape: _template(shape[0], shape[1:-1], shape[-1]))


def _innermost_templates(shape: str) -> str:
    # Searching for the bracket is far quicker than trying each name, but leaves the name outside the match.
    pieces = _INNERMOST_LIST.split(shape)
    for index in range(1, len(pieces), 2):
        before = pieces[index - 1]
        pieces[index - 1 : index + 1] = before[:-1], _templates[before[-1] + pieces[index] + pieces[index + 1][0]]
    return "".join(pieces)


all_templates: Step = repeated(_innermost_templates, times=12)
