"""Calls, templates and launches. Some of these calls will turn out to be declarations."""

from hlview.syntax.c.rules.idioms import ARGUMENTS, BUILTINS, CALLED, NAMES, PLAIN, QUALIFIED, STARS, TYPES
from hlview.syntax.c.rules.templates import all_templates
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.grammar import Rule, chain, given, last, replace, swap
from hlview.syntax.engine.signs import LESS, POINTER, TIMES

_BRACKETED_ARRAY = rf"\( (?<=[{NAMES}{TYPES}>].) [{POINTER}{TIMES}] ([{NAMES}]) \) (?=\[)"
_LAUNCHED = rf"[{NAMES}{CALLED}{k.MEMBER}{k.METHOD_CALL}] (?={ARGUMENTS} \)? {k.WHOLE_LAUNCH})"
# It may be cast to void*, or wrapped in a macro or in parentheses.
_KERNEL_AS_ARGUMENT = rf"""
    {k.LAUNCH_API} \( (?: \( {k.CV}? {k.VOID} [{STARS}] \) | {k.MACRO_CALL} \( | \( )? {POINTER}? {QUALIFIED}
    [{PLAIN}{k.TYPE}] (?= {ARGUMENTS} [,)] )
"""

RULES = (
    Rule("the parentheses around an array's name make no call", "void f(`Box` (&a)[4]);", k.TYPE,
         replace(_BRACKETED_ARRAY, lambda match: POINTER + match[1])),
    Rule("a call", "a = `area`(b);", k.CALL,
         chain(*(swap(name + "(", k.CALL + "(") for name in PLAIN))),
    Rule("a call of a macro", "`CHECK`(a);", k.MACRO_CALL,
         swap(k.ALL_CAPS + "(", k.MACRO_CALL + "(")),
    Rule("a spaced < that can only open arguments", "`box` < float > b;", k.TYPE,
         replace(rf"{LESS} (?: (?<=[{k.TEMPLATE}{k.CAST}].) | (?=[{k.BUILTIN_TYPE}]++[,>{STARS}]) )", "<")),
    Rule("a template and its arguments, from the inside out", "box<pair<`item`, int>> b;", k.TYPE,
         all_templates),
    Rule("a built-in's name that is only compared", "if (`min`<0) return;", k.NAME,
         replace(rf"[{BUILTINS}] (?=<)", k.NAME)),
    Rule("a kernel before <<<", "`scale`<<<1, 32>>>(p);", k.LAUNCHED_KERNEL,
         given(k.WHOLE_LAUNCH, last(_LAUNCHED, k.LAUNCHED_KERNEL))),
    Rule("a kernel as the first argument of a launch", "cudaLaunchKernel((void*)`scale`, g, b);", k.LAUNCHED_KERNEL,
         last(_KERNEL_AS_ARGUMENT, k.LAUNCHED_KERNEL)),
)  # fmt: skip
