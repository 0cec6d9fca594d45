"""Functions, kernels and lambdas, where they are declared."""

import re

from hlview.syntax.c.rules.headers import HEADER, as_header
from hlview.syntax.c.rules.idioms import (
    CALLED,
    DECLARATOR,
    NAMES,
    PARENTHESES,
    PLAIN,
    SCOPES,
    SPACES,
    SPECIFIERS,
    STARS,
    TYPES,
)
from hlview.syntax.c.rules.parameters import as_parameters
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.grammar import Rule, given, last, replace, within
from hlview.syntax.engine.letters import HIDDEN, hide
from hlview.syntax.engine.signs import BREAK, OTHER, POINTER, RETURNS, TIMES

_IN_DECLARATION = NAMES + CALLED + TYPES + SPECIFIERS
_KERNEL_MACRO = rf"{k.KERNEL_QUALIFIER} \( [{NAMES}] (?: \) (?=\() | (?=[^(){{}};]{{0,64}}+\)\{{) )"
_NEXT_HEADER = rf"\) (?= [{SPACES}{k.VOID}] | {hide(BREAK)} | [{k.BUILTIN_TYPE}{k.SPECIFIER}] [{_IN_DECLARATION}] )"
_KERNEL = rf"{k.KERNEL_QUALIFIER} (?: (?!{k.KERNEL_QUALIFIER}) [{DECLARATOR}] ){{0,2048}}+ [{CALLED}]"
_OTHER_KERNEL_NAMES = rf"{k.DECLARED_KERNEL} {PARENTHESES} (?> (?: {k.CALL} {PARENTHESES} )+ ) (?=\{{)"
_CONVERSION = (
    rf"{k.OPERATOR_WORD} (?: {k.STRING} | [{k.NEW}{k.KEYWORD}] (?:\[\])? | [{DECLARATOR}{k.CALL}]{{1,64}}+ ) (?=\()"
)
_FUNCTION_POINTER = rf"""
    ( [{TYPES}{k.CALL}{k.MACRO_CALL}{POINTER}] ) (?<![={OTHER}].)
    ( \( [{k.ALL_CAPS}{k.SPECIFIER}]? [{POINTER}{TIMES}] {k.CV}? ) [{NAMES}] \) ( {PARENTHESES} )
"""
_LAMBDA = rf"""
    ( \] [{SPACES}{k.ALL_CAPS}{HIDDEN}]{{0,64}}+ | {k.CATCH} ) ( {PARENTHESES} )
    (?= [{k.SPECIFIER}{k.NOEXCEPT}{k.ALL_CAPS}{HIDDEN}]{{0,64}}+ [{{{RETURNS}] )
"""
_CAPTURES = rf"\[ (?<=[(,={k.KEYWORD}].) [{NAMES}{k.KEYWORD}{STARS},=]++ \] (?=[({{{SPACES}])"


def _kernel_named_by_macro(match: re.Match[str]) -> str:
    return k.KERNEL_QUALIFIER + k.DECLARED_KERNEL + ("" if match[0].endswith(")") else "(")


def _function_pointer(match: re.Match[str]) -> str:
    return match[1].replace(k.CALL, k.TYPE) + match[2] + k.FUNCTION_POINTER + ")" + as_parameters[match[3]]


def _hidden(match: re.Match[str]) -> str:
    return hide(match[0])


def _arguments_hidden(match: re.Match[str]) -> str:
    return match[0][0] + hide(match[0][1:])


RULES = (
    Rule("a kernel named in its qualifier's arguments", "KERNEL(`scale`)(float* p) {}", k.DECLARED_KERNEL,
         replace(_KERNEL_MACRO, _kernel_named_by_macro)),
    # What takes arguments, and is still only part of a declaration, is put out of sight first.
    Rule("a qualifier's arguments are hidden", "__global__(256) void `scale`() {}", k.DECLARED_KERNEL,
         replace(rf"[{SPACES}] (?<!\].) {PARENTHESES} (?=[{_IN_DECLARATION}])", _arguments_hidden)),
    Rule("an attribute with arguments is hidden", "__global__ void __launch_bounds__(64) `f`() {}", k.DECLARED_KERNEL,
         replace(rf"{k.ATTRIBUTE} {PARENTHESES}", _hidden)),
    Rule("the operand of decltype or noexcept is hidden", "decltype(a) `f`() {}", k.DECLARED_FUNCTION,
         replace(rf"[{k.DECLTYPE}{k.NOEXCEPT}] {PARENTHESES}", _arguments_hidden)),
    Rule("a macro call in front of a declaration is hidden", "SINCE(2) Box `f`() {}", k.DECLARED_FUNCTION,
         replace(rf"{k.MACRO_CALL} {PARENTHESES} (?=[{_IN_DECLARATION}{SCOPES}{HIDDEN}])", _hidden)),
    Rule("the branches of an #if may each have a header, for one body",
         "#if A\nvoid f(int a)\n#else\nvoid `g`()\n#endif\n{}", k.DECLARED_FUNCTION,
         replace(_NEXT_HEADER, ")" + BREAK)),
    Rule("a kernel", "__global__ void `scale`(float* p) {}", k.DECLARED_KERNEL,
         last(_KERNEL, k.DECLARED_KERNEL)),
    Rule("a kernel's names in other branches",
         "__global__ void\n#if A\nf(int a)\n#else\n`g`()\n#endif\n{}", k.DECLARED_KERNEL,
         within(_OTHER_KERNEL_NAMES,
                replace(rf"{k.CALL} ({PARENTHESES})", lambda match: BREAK + k.DECLARED_KERNEL + match[1]))),
    Rule("the words after operator are part of its name", "`operator` bool() const {}", k.DECLARED_OPERATOR,
         replace(_CONVERSION, lambda match: k.OPERATOR_WORD + hide(match[0][1:].replace(k.CALL, k.TYPE)))),
    Rule("a pointer to a function", "void (*`done`)(int code);", k.FUNCTION_POINTER,
         given("(" + POINTER, replace(_FUNCTION_POINTER, _function_pointer))),
    Rule("a function's header: its return type, name and parameters", "box `grow`(box b);", k.DECLARED_FUNCTION,
         replace(HEADER, as_header)),
    Rule("the parameters of a lambda or a catch", "f([](int `n`) {});", k.PARAMETER,
         replace(_LAMBDA, lambda match: match[1] + as_parameters[match[2]])),
    Rule("a lambda's captures", "f([&`sum`]() {});", k.PARAMETER,
         within(_CAPTURES, replace(rf"(?<!=) [{PLAIN}]", k.PARAMETER))),
)  # fmt: skip
