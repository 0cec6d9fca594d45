"""Calls, templates and launches. Some of these calls will turn out to be declarations."""

from hlview.syntax.c.rules.idioms import ARGUMENTS, BUILTINS, CALLED, NAMES, PARENTHESES, PLAIN, QUALIFIED, STARS, TYPES
from hlview.syntax.c.rules.templates import all_templates
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.grammar import Rule, chain, given, last, replace, swap
from hlview.syntax.engine.letters import HIDDEN, hide
from hlview.syntax.engine.signs import LESS, POINTER, SCOPE, TIMES

_BRACKETED_ARRAY = rf"\( (?<=[{NAMES}{TYPES}>].) [{POINTER}{TIMES}] ([{NAMES}]) \) (?=\[)"
_SPACED_OPENER = rf"{LESS} (?: (?<=[{k.TEMPLATE}{k.CAST}{k.DEFINED_TYPE}].) | (?=[{k.BUILTIN_TYPE}]++[,>{STARS}]) )"
_NESTED_RECORD = rf"{k.DEFINED_TYPE} ( {ARGUMENTS} {SCOPE} {QUALIFIED} ) [{NAMES}{k.TYPE}] (?= {ARGUMENTS} [{{:] )"
_LAUNCHED = rf"[{NAMES}{CALLED}{k.MEMBER}{k.METHOD_CALL}] (?={ARGUMENTS} \)? {k.WHOLE_LAUNCH})"
# It may be cast, or wrapped in a macro or in parentheses.
_WRAPPER = rf"(?: [{k.MACRO_CALL}{k.API}] | {k.CAST} {ARGUMENTS} )"
_KERNEL_AS_ARGUMENT = rf"""
    {k.LAUNCH_API} \(
    (?: \( {k.CV}? [{TYPES}{k.ENDS_IN_T}] [{STARS}]? \) (?!,) | {_WRAPPER}? \( | [{POINTER}{TIMES}] ){{0,4}}+
    {QUALIFIED} [{PLAIN}{k.TYPE}] (?= {ARGUMENTS} [,)] )
"""
_KERNEL_AS_STRING = rf"{k.KERNEL_BY_NAME} \( (?: [^();] | {PARENTHESES} ){{1,64}}? , {k.STRING} (?=[,)])"

RULES = (
    Rule("the parentheses around an array's name make no call", "void f(`Box` (&a)[4]);", k.TYPE,
         given(")[", replace(_BRACKETED_ARRAY, lambda match: POINTER + match[1]))),
    Rule("a call", "a = `area`(b);", k.CALL,
         chain(*(swap(name + "(", k.CALL + "(") for name in PLAIN))),
    Rule("a call of a macro", "`CHECK`(a);", k.MACRO_CALL,
         swap(k.ALL_CAPS + "(", k.MACRO_CALL + "(")),
    Rule("a function's name before its attributes", "int `f` [[noreturn]] (int a);", k.DECLARED_FUNCTION,
         given(hide("]") + "(", replace(rf"[{PLAIN}] (?= [{HIDDEN}]++ \( )", k.CALL))),
    Rule("a spaced < that can only open arguments", "`box` < float > b;", k.TYPE,
         given(LESS, replace(_SPACED_OPENER, "<"))),
    Rule("a template and its arguments, from the inside out", "box<pair<`item`, int>> b;", k.TYPE,
         all_templates),
    Rule("a struct defined inside a template", "struct Box<T>::`lid` {};", k.DEFINED_TYPE,
         given(k.DEFINED_TYPE, replace(_NESTED_RECORD, lambda match: k.TYPE + match[1] + k.DEFINED_TYPE))),
    Rule("a built-in's name that is only compared", "if (`min`<0) return;", k.NAME,
         replace(rf"[{BUILTINS}] (?=<)", k.NAME)),
    Rule("a kernel before <<<", "`scale`<<<1, 32>>>(p);", k.LAUNCHED_KERNEL,
         given(k.WHOLE_LAUNCH, last(_LAUNCHED, k.LAUNCHED_KERNEL))),
    Rule("a kernel's name in a string", 'clCreateKernel(program, "`scale`", &error);', k.LAUNCHED_KERNEL,
         given(k.KERNEL_BY_NAME, last(_KERNEL_AS_STRING, k.NAME_STRING))),
    Rule("a kernel as the first argument of a launch", "cudaLaunchKernel((void*)`scale`, g, b);", k.LAUNCHED_KERNEL,
         given(k.LAUNCH_API, last(_KERNEL_AS_ARGUMENT, k.LAUNCHED_KERNEL))),
)  # fmt: skip
