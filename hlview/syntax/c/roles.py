"""The rules that give names in C and C++ their roles, in the order they run. See `grammar` for how to read one.

Where a shape could be a declaration or an expression, the name is left as it is.
"""

import re

from hlview.base.memo import Memo
from hlview.base.patterns import pattern
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.grammar import (
    Step,
    chain,
    given,
    last,
    recast,
    repeated,
    rule,
    swap,
    within,
)
from hlview.syntax.engine.letters import HIDDEN, hide
from hlview.syntax.engine.signs import (
    ARROW,
    BREAK,
    ELLIPSIS,
    LESS,
    LOGICAL,
    OTHER,
    POINTER,
    RETURNS,
    ROOT,
    SCOPE,
    TIMES,
)

# Sets of kinds, to go inside square brackets.
PLAIN = k.NAME + k.CAPITALISED + k.ENDS_IN_T
NAMES = PLAIN + k.ALL_CAPS
BUILTINS = k.BUILTIN + k.API + k.LAUNCH_API + k.INDEX_CALL + k.SYNC + k.WARP + k.ATOMIC + k.INLINE_LAUNCH
CALLED = k.CALL + k.MACRO_CALL + BUILTINS
SPACES = k.KERNEL_QUALIFIER + k.DEVICE_QUALIFIER + k.HOST_QUALIFIER + k.HOST_DEVICE_QUALIFIER
QUALIFIERS = k.CV + k.QUALIFIER + k.kinds_of("gpu.memory")
SPECIFIERS = k.SPECIFIER + k.TYPEDEF + k.TYPENAME + k.RECORD + k.ENUM + k.ATTRIBUTE + SPACES + QUALIFIERS
TYPES = k.BUILTIN_TYPE + k.VOID + k.TYPE + k.DECLTYPE
SCOPES = k.NAMESPACE + k.GPU_NAMESPACE + SCOPE
STRINGS = k.STRING + k.COMPOUND_STRING
STARS = POINTER + TIMES + LOGICAL
START = ";{}" + BREAK
DECLARATOR = NAMES + TYPES + SPECIFIERS + SCOPES + STARS + ELLIPSIS + HIDDEN + k.MACRO + r"\#"


def _parentheses(depth: int) -> str:
    return rf"\( [^();]*+ (?> (?: {_parentheses(depth - 1)} [^();]*+ )* ) \)" if depth else r"\( [^();]*+ \)"


PARENTHESES = _parentheses(4)
HIDDEN_PART = f"[{HIDDEN}]*+"
ARGUMENTS = f"(?: {hide('<')} {HIDDEN_PART} )?+"
QUALIFIED = f"(?> (?: [{k.NAMESPACE}{k.GPU_NAMESPACE}{k.TYPE}] {ARGUMENTS} {SCOPE} ){{0,8}} )"

# Templates

_TYPE_BEFORE_NAME = rule(
    rf"""[{PLAIN}] (?<![{k.BUILTIN_TYPE}{k.TYPE}].)
         (?= [{QUALIFIERS}{ELLIPSIS}]{{0,4}}+ [{NAMES}{k.CALL}{k.DEFINED_TYPE}] )""",
    k.TYPE,
)
_template_arguments: Memo[str] = Memo(
    chain(
        lambda shape: "<" + _all_templates(shape[1:]) if "<" in shape[1:] else shape,  # Those inside parentheses.
        rule(rf"(?<=[<,={SCOPE}{QUALIFIERS}]) [{PLAIN}] (?= [{STARS}{k.CV}{ELLIPSIS}]{{0,4}}+ [,>[] )", k.TYPE),
        hide,
    )
)
_template_parameters = Memo(
    chain(
        _TYPE_BEFORE_NAME,
        rule(rf"(?<=[{TYPES}{ELLIPSIS}{POINTER}{HIDDEN}]) [{PLAIN}] (?=[,>=])", k.TYPE),
        _template_arguments.__getitem__,
    )
)
_COMPARISONS = pattern(rf"< [^,{SCOPE}{HIDDEN}{LOGICAL}?]*+ [{LOGICAL}?] [^,{SCOPE}{HIDDEN}>]++ >")
_AS_CALL = {k.MEMBER: k.METHOD_CALL, k.ALL_CAPS: k.MACRO_CALL} | dict.fromkeys(PLAIN, k.CALL)


_ARGUMENT_LIST = pattern(rf"""
    ( < (?<= [{NAMES}{BUILTINS}{TYPES}{k.TEMPLATE}{k.CAST}{k.MEMBER}{k.DEFINED_TYPE}{k.OPERATOR_WORD}] < )
      (?> (?: [^<>;(){{}}]++ | {_parentheses(3)} | \{{ [^<>;{{}}]*+ \}} )* ) > (?!{k.NUMBER}) )
""")


def _template(name: str, arguments: str, after: str) -> str:
    if name == k.TEMPLATE:
        return hide(BREAK + name) + _template_parameters[arguments]
    if after in NAMES + "(" + OTHER and name != k.ENDS_IN_T and _COMPARISONS.fullmatch(arguments):
        return name + arguments
    if after in "(" + k.WHOLE_LAUNCH:
        name = _AS_CALL.get(name, name)
    elif name in PLAIN + BUILTINS or (name == k.ALL_CAPS and after == SCOPE):
        name = k.TYPE
    return name + _template_arguments[arguments]


_templates = Memo(lambda shape: _template(shape[0], shape[1:-1], shape[-1]))


def _innermost_templates(shape: str) -> str:
    # Searching for the bracket is far quicker than trying each name, but leaves the name outside the match.
    pieces = _ARGUMENT_LIST.split(shape)
    for index in range(1, len(pieces), 2):
        before = pieces[index - 1]
        pieces[index - 1 : index + 1] = before[:-1], _templates[before[-1] + pieces[index] + pieces[index + 1][0]]
    return "".join(pieces)


_all_templates: Step = repeated(_innermost_templates, times=12)

# Functions

_PARAMETER = pattern(rf"([(,]) ([{DECLARATOR}]*+) ( (?> (?: [^(),{{}}]++ | {PARENTHESES} | \{{[^{{}}]*+\}} )* ) )")
_NAMED = pattern(rf"[^{NAMES}{TYPES}]*+ [{NAMES}{TYPES}] .*? (?<!{SCOPE}) ([{NAMES}]) {HIDDEN_PART} \Z")
_names_to_types = recast(PLAIN, k.TYPE)
_pointer_to_parameter = rule(
    rf"(?<=^\([{POINTER}{TIMES}]) [{NAMES}{k.FUNCTION_POINTER}] (?=\))",
    k.PARAMETER,
)


def _parameter(match: re.Match[str]) -> str:
    opener, declaration, rest = match.groups()
    if named := _NAMED.match(declaration):
        declaration = declaration[: named.start(1)] + k.PARAMETER + declaration[named.end(1) :]
    return opener + _names_to_types(declaration) + _pointer_to_parameter(rest)


_parameters = Memo(lambda shape: _PARAMETER.sub(_parameter, shape))
_CONSTRUCTOR_PARAMETER = pattern(
    rf"\( [{k.CV}]? {QUALIFIED} [{NAMES}{TYPES}] {ARGUMENTS} (?: {POINTER}[,)] | {POINTER}?[{NAMES}] )"
)
_HEADER = rf"""
    ( [{START}] ) (?! [{CALLED}] (?!{_CONSTRUCTOR_PARAMETER.pattern}) {PARENTHESES} ; )
    ( [{DECLARATOR}{k.STRING}{k.TEMPLATE}{k.ATTRIBUTE_LIST}~]*+ )
    ( [{CALLED}{k.DECLARED_KERNEL}{k.OPERATOR_WORD}] ) ( {HIDDEN_PART} ) ( {PARENTHESES} )
    (?= [{k.CV}{k.NOEXCEPT}{k.CONTEXTUAL}{k.ALL_CAPS}{STARS}{HIDDEN}]*+
        (?: {RETURNS} [{DECLARATOR}]*+ )? ( [;{{:={k.NOEXCEPT}{BREAK}] ) )
"""
_RETURN_TYPE = pattern(rf"[{NAMES}{TYPES}{k.SPECIFIER}{SPACES}~] {ARGUMENTS} (?!{SCOPE})")
_ONLY_FUNCTIONS = pattern(rf"{k.VOID}(?![{STARS}]) | [{k.KERNEL_QUALIFIER}{k.HOST_QUALIFIER}{k.HOST_DEVICE_QUALIFIER}]")
_DECLARES_PARAMETER = pattern(rf"""
    \( {HIDDEN_PART} (?: [{SPECIFIERS}] | {QUALIFIED}
        (?: [{TYPES}{k.ENDS_IN_T}] {ARGUMENTS} [^({{{SCOPE}]
          | [{NAMES}] (?: [{NAMES}{TYPES}{SPECIFIERS}{POINTER}] | {ELLIPSIS}[{NAMES}] ) ) )
""")
_LATER_PARAMETER = pattern(rf", {QUALIFIED} (?: [{QUALIFIERS}] | [{NAMES}{TYPES}] {ARGUMENTS} {POINTER}? [{NAMES}] )")
_AS_DECLARED = {k.DECLARED_KERNEL: k.DECLARED_KERNEL, k.OPERATOR_WORD: k.DECLARED_OPERATOR}
_return_type = Memo(rule(rf"[{PLAIN}]", k.TYPE))


def _function(match: re.Match[str]) -> str:
    start, lead, name, arguments, parameters, after = match.groups()
    if name in _AS_DECLARED:
        is_declared = True
    elif _RETURN_TYPE.search(lead):
        is_declared = after != ";" or bool(
            (parameters == "()" and "~" not in lead)
            or lead in ("~", k.SPECIFIER + "~")
            or _DECLARES_PARAMETER.match(parameters)
            or _LATER_PARAMETER.search(parameters)
            or _ONLY_FUNCTIONS.search(lead)
        )
    else:  # A constructor, unless it is a call.
        is_declared = name == k.CALL and (
            after in "{:"
            or (after == "=" and parameters == "()" and match.string.startswith("=" + k.KEYWORD, match.end()))
            or (
                len(parameters) > 3
                and not lead.endswith(SCOPE)
                and _CONSTRUCTOR_PARAMETER.match(parameters) is not None
            )
        )
    if not is_declared:
        return match[0]
    return (
        start + _return_type[lead] + _AS_DECLARED.get(name, k.DECLARED_FUNCTION) + arguments + _parameters[parameters]
    )


def _kernel_named_by_macro(match: re.Match[str]) -> str:
    return k.KERNEL_QUALIFIER + k.DECLARED_KERNEL + ("" if match[0].endswith(")") else "(")


def _function_pointer(match: re.Match[str]) -> str:
    return match[1].replace(k.CALL, k.TYPE) + match[2] + k.FUNCTION_POINTER + ")" + _parameters[match[3]]


def _hidden(match: re.Match[str]) -> str:
    return hide(match[0])


def _arguments_hidden(match: re.Match[str]) -> str:
    return match[0][0] + hide(match[0][1:])


_AFTER_HEADER = k.CV + k.NOEXCEPT + k.CONTEXTUAL
_IN_DECLARATION = NAMES + CALLED + TYPES + SPECIFIERS
_ANY_MEMBER = NAMES + BUILTINS + k.BUILTIN_TYPE + k.CONSTANT + k.kinds_of("gpu.index", "gpu.qualifier", "gpu.memory")
_ASM_TEMPLATE = rf"{k.ASM} [{SPECIFIERS}{k.GOTO}{k.ALL_CAPS}]{{0,3}}+ \( [^;:{SCOPE}{ROOT}{k.ASM}]*+"
_RETURN_ARROW = rf"""
    {ARROW} (?<=[){k.CV}{k.NOEXCEPT}{k.SPECIFIER}].)
    (?= [{TYPES}{k.CV}{k.TYPENAME}] [^.{ARROW}=,)]
      | [{NAMES}{k.GPU_NAMESPACE}] (?: {SCOPE} | [{STARS}]? \{{ | < [^;(){{]{{1,64}}+ [{{;] (?<=>.) ) )
"""
_ATTRIBUTE_NAME = rf"""
    [{NAMES}{BUILTINS}{k.CV}{k.SPECIFIER}] (?: (?<=^.\(.) | (?<=^.\(\(.) | (?<=[\[,{SCOPE}].) ) (?=[](),{SCOPE}])
"""
_RECORD_NAME = rf"""
    [{k.RECORD}{k.ENUM}] [{k.ALL_CAPS}{HIDDEN}]{{0,64}}? (?: [{k.ATTRIBUTE}{k.ALL_CAPS}] {PARENTHESES} )?
    [{NAMES}] (?= {k.CONTEXTUAL}? [{{:<] )
"""
_CONVERSION = (
    rf"{k.OPERATOR_WORD} (?: {k.STRING} | [{k.NEW}{k.KEYWORD}] (?:\[\])? | [{DECLARATOR}{k.CALL}]{{1,64}}+ ) (?=\()"
)
_BRACKETED_NAME = rf"""
    ( [{TYPES}{k.CALL}{k.MACRO_CALL}{POINTER}] ) (?<![={OTHER}].)
    ( \( [{k.ALL_CAPS}{k.SPECIFIER}]? [{POINTER}{TIMES}] {k.CV}? ) [{NAMES}] \) ( {PARENTHESES} )
"""
_LAMBDA = rf"""
    ( \] [{SPACES}{k.ALL_CAPS}{HIDDEN}]{{0,64}}+ | {k.CATCH} ) ( {PARENTHESES} )
    (?= [{k.SPECIFIER}{k.NOEXCEPT}{k.ALL_CAPS}{HIDDEN}]{{0,64}}+ [{{{RETURNS}] )
"""
_CAPTURES = rf"\[ (?<=[(,={k.KEYWORD}].) [{NAMES}{k.KEYWORD}{STARS},=]++ \] (?=[({{{SPACES}])"
_KERNEL_AS_ARGUMENT = rf"""
    {k.LAUNCH_API} \( (?: \( {k.CV}? {k.VOID} [{STARS}] \) | {k.MACRO_CALL} \( | \( )? {POINTER}? {QUALIFIED}
    [{PLAIN}{k.TYPE}] (?= {ARGUMENTS} [,)] )
"""
_OTHER_KERNEL_NAMES = rf"{k.DECLARED_KERNEL} {PARENTHESES} (?> (?: {k.CALL} {PARENTHESES} )+ ) (?=\{{)"
_TYPEDEF_NAME = rf"[{NAMES}] (?<![{SCOPE}{k.TYPEDEF}\[].) (?={HIDDEN_PART}(?:\Z|[\[,])) | {k.FUNCTION_POINTER}"

_WORDS_IN_THEIR_PLACE = (
    within(_ASM_TEMPLATE, recast(STRINGS, k.ASM_STRING)),
    rule(ROOT, ""),
    rule(rf"{k.ODD_NUMBER} (?<![(,\#].) (?!\#)", k.INVALID),  # As a macro's argument, it may be pasted into a name.
    rule(rf"{k.CONTEXTUAL} (?: (?<![)>{_AFTER_HEADER}{NAMES}].) | (?![{{;:={_AFTER_HEADER}]) )", k.NAME),
    rule(rf"{k.MODULE} (?: (?<![;{k.SPECIFIER}].) | (?![{NAMES}{k.STRING}<:;]) )", k.NAME),
    within(rf"{k.MODULE} [^;]*+", recast(NAMES, k.NAMESPACE)),
    rule(rf"{k.GPU_NAMESPACE} (?!{SCOPE})", k.NAME),
    rule(rf"{k.ACCESS} :", k.ACCESS + BREAK),
    rule(rf"{k.OPERATOR_WORD} (?: \(\) | []\[<>=,~{OTHER}{STARS}{LESS}{ARROW}]{{1,3}} ) (?=\()", k.OPERATOR_WORD),
    rule(_RETURN_ARROW, RETURNS),
)
_MEMBERS = (
    rule(rf"\. {k.SWIZZLE_LIKE} (?!\()", "." + k.SWIZZLE),
    recast(k.SWIZZLE_LIKE, k.NAME),
    recast(ARROW, "."),
    rule(rf"\. [{NAMES}] (?=\()", "." + k.METHOD_CALL),
    rule(rf"\. {k.TEMPLATE} [{NAMES}{BUILTINS}]", "." + k.KEYWORD + k.MEMBER),
    rule(rf"\. [{_ANY_MEMBER}]", "." + k.MEMBER),
    rule(rf"{k.TEMPLATE} (?<={SCOPE}.)", k.SPECIFIER + SCOPE),
    # A built-in function counts only where it is called, and not in another namespace.
    rule(rf"[{BUILTINS}] (?: (?![(<]) | (?<={SCOPE}.) (?<!{k.GPU_NAMESPACE}..) )", k.NAME),
)
_NAMES_AFTER_KEYWORDS = (
    within(rf"{k.ATTRIBUTE_LIST} {PARENTHESES} | \[\[ [^]\[;]*+ \]\]", rule(_ATTRIBUTE_NAME, k.ATTRIBUTE), hide),
    within(rf"{k.NAMESPACE_WORD} [{NAMES}{SCOPES}{HIDDEN}=]++", recast(NAMES, k.NAMESPACE)),
    swap(k.NAME + SCOPE, k.NAMESPACE + SCOPE),
    swap(k.ALL_CAPS + SCOPE, k.NAMESPACE + SCOPE),
    swap(k.CAPITALISED + SCOPE, k.TYPE + SCOPE),
    swap(k.ENDS_IN_T + SCOPE, k.TYPE + SCOPE),
    last(_RECORD_NAME, k.DEFINED_TYPE),
    last(rf"[{k.RECORD}{k.ENUM}{k.TYPENAME}{k.NEW}] {ELLIPSIS}? {QUALIFIED} [{NAMES}]", k.TYPE),
    last(rf"{k.USING} [{NAMES}] (?={HIDDEN_PART}=)", k.DEFINED_TYPE),
    last(rf"{k.GOTO} [{NAMES}]", k.LABEL),
    last(rf"{k.CASE} {QUALIFIED} [{PLAIN}] (?=:)", k.CONSTANT),
    rule(rf"([;{{}}]) [{NAMES}] :", lambda match: match[1] + k.LABEL + BREAK),
    within(rf"{k.ENUM} [^;(){{={k.ENUM}]*+ \{{ [^;{{}}]*+", rule(rf"(?<=[{{,]) [{NAMES}] (?!\()", k.CONSTANT)),
)
_CALLS_AND_TEMPLATES = (
    # In `T (&a)[4]` the brackets belong to the name.
    rule(rf"\( (?<=[{NAMES}{TYPES}>].) [{POINTER}{TIMES}] ([{NAMES}]) \) (?=\[)", lambda match: POINTER + match[1]),
    *(swap(name + "(", k.CALL + "(") for name in PLAIN),
    swap(k.ALL_CAPS + "(", k.MACRO_CALL + "("),
    rule(rf"{LESS} (?: (?<=[{k.TEMPLATE}{k.CAST}].) | (?=[{k.BUILTIN_TYPE}]++[,>{STARS}]) )", "<"),
    _all_templates,
    rule(rf"[{BUILTINS}] (?=<)", k.NAME),
    given(
        k.WHOLE_LAUNCH,
        last(rf"[{NAMES}{CALLED}{k.MEMBER}{k.METHOD_CALL}] (?={ARGUMENTS} \)? {k.WHOLE_LAUNCH})", k.LAUNCHED_KERNEL),
    ),
    last(_KERNEL_AS_ARGUMENT, k.LAUNCHED_KERNEL),
)
_FUNCTIONS = (
    rule(rf"{k.KERNEL_QUALIFIER} \( [{NAMES}] (?: \) (?=\() | (?=[^(){{}};]{{0,64}}+\)\{{) )", _kernel_named_by_macro),
    # What takes arguments and is still only part of a declaration is put out of sight first.
    rule(rf"[{SPACES}] (?<!\].) {PARENTHESES} (?=[{_IN_DECLARATION}])", _arguments_hidden),
    rule(rf"{k.ATTRIBUTE} {PARENTHESES}", _hidden),
    rule(rf"[{k.DECLTYPE}{k.NOEXCEPT}] {PARENTHESES}", _arguments_hidden),
    rule(rf"{k.MACRO_CALL} {PARENTHESES} (?=[{_IN_DECLARATION}{SCOPES}{HIDDEN}])", _hidden),
    # The branches of an #if may each have a header, for one body.
    rule(
        rf"\) (?= [{SPACES}{k.VOID}] | {hide(BREAK)} | [{k.BUILTIN_TYPE}{k.SPECIFIER}] [{_IN_DECLARATION}] )",
        ")" + BREAK,
    ),
    last(
        rf"{k.KERNEL_QUALIFIER} (?: (?!{k.KERNEL_QUALIFIER}) [{DECLARATOR}] ){{0,2048}}+ [{CALLED}]", k.DECLARED_KERNEL
    ),
    within(_OTHER_KERNEL_NAMES, rule(rf"{k.CALL} ({PARENTHESES})", lambda match: BREAK + k.DECLARED_KERNEL + match[1])),
    rule(_CONVERSION, lambda match: k.OPERATOR_WORD + hide(match[0][1:].replace(k.CALL, k.TYPE))),
    given("(" + POINTER, rule(_BRACKETED_NAME, _function_pointer)),
    rule(_HEADER, _function),
    rule(_LAMBDA, lambda match: match[1] + _parameters[match[2]]),
    within(_CAPTURES, rule(rf"(?<!=) [{PLAIN}]", k.PARAMETER)),
)
_TYPES_BY_POSITION = (
    within(rf"{RETURNS} [{DECLARATOR}]*+", _names_to_types),
    within(rf"{k.DEFINED_TYPE} {HIDDEN_PART} {k.CONTEXTUAL}? [:=] [{DECLARATOR}{k.ACCESS},]*+", _names_to_types),
    within(rf"{k.TYPEDEF} [^;{{{k.TYPEDEF}]*+", rule(_TYPEDEF_NAME, k.DEFINED_TYPE)),
    rule(rf"\}} [{k.CAPITALISED}{k.ENDS_IN_T}] (?=[;,])", "}" + k.TYPE),
    rule(rf"{k.ENDS_IN_T} (?: (?<=[{k.BUILTIN_TYPE}{OTHER}{TIMES}{LESS}].) | (?=[=.{OTHER}{LESS}]) )", k.NAME),
    _TYPE_BEFORE_NAME,
    rule(rf"[{PLAIN}] (?= [{POINTER}{TIMES}]{{1,3}}+ (?: [),{k.CV}] | [{NAMES}]= ) )", k.TYPE),
    last(rf"[{START}{SPECIFIERS}] {QUALIFIED} [{PLAIN}] (?= {k.CV}? {POINTER}{{1,3}}+ [{NAMES}] [;,:\[(] )", k.TYPE),
    last(rf"[{SPECIFIERS}] {QUALIFIED} [{PLAIN}] (?= {TIMES} [{NAMES}] )", k.TYPE),
    last(rf"\( (?<![{k.KEYWORD}{CALLED}].) {QUALIFIED} [{PLAIN}] (?= \) [{NAMES}{CALLED}{k.NUMBER}] )", k.TYPE),
    rule(rf"{k.CAPITALISED} (?<!{k.KEYWORD}.) (?=\{{)", k.TYPE),
)

GROUPS: dict[str, tuple[Step, ...]] = {
    "words": _WORDS_IN_THEIR_PLACE,
    "members": _MEMBERS,
    "keywords": _NAMES_AFTER_KEYWORDS,
    "calls": _CALLS_AND_TEMPLATES,
    "functions": _FUNCTIONS,
    "types": _TYPES_BY_POSITION,
}
