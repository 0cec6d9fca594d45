"""Functions, kernels and lambdas, where they are declared."""

from hlview.base.patterns import Match
from hlview.syntax.c.rules import declarators as odd
from hlview.syntax.c.rules.headers import DECLARES, HEADER, as_header
from hlview.syntax.c.rules.idioms import (
    ARGUMENTS,
    CALLED,
    DECLARATOR,
    KEYWORDS,
    NAMES,
    PARENTHESES,
    PLAIN,
    QUALIFIED,
    SCOPES,
    SPACES,
    SPECIFIERS,
    STARS,
    TYPES,
)
from hlview.syntax.c.rules.parameters import as_parameters
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.grammar import Rule, given, in_statements_with, last, repeated, replace, within
from hlview.syntax.engine.letters import HIDDEN, hide
from hlview.syntax.engine.signs import BREAK, LOGICAL, OTHER, POINTER, RETURNS, TIMES

_IN_DECLARATION = NAMES + CALLED + TYPES + SPECIFIERS
_KERNEL_MACRO = rf"{k.KERNEL_QUALIFIER} \( [{NAMES}] (?: \) (?=\() | (?=[^(){{}};]{{0,64}}+\)\{{) )"
_CONSTRAINT = rf"""
    (?: {QUALIFIED} [{NAMES}{k.TYPE}{k.CONSTANT}] {ARGUMENTS}
      | (?: {QUALIFIED} [{CALLED}] {ARGUMENTS} )? {PARENTHESES} )
"""
_REQUIRES_CLAUSE = rf"{k.REQUIRES} (?<=[{HIDDEN}].) {_CONSTRAINT} (?> (?: {LOGICAL} {_CONSTRAINT} )* )"
# Not `float RMS() const {`, where the capitals are the function's own name.
_MACRO_IN_FRONT = rf"""
    {k.MACRO_CALL} {PARENTHESES} (?=[{_IN_DECLARATION}{SCOPES}{HIDDEN}])
    (?! {k.CV} [{k.CV}{k.NOEXCEPT}{k.CONTEXTUAL}{HIDDEN}]*+ [{{;={RETURNS}] )
"""
_MACRO_AFTER_NAME = rf"{k.NAME}{k.MACRO_CALL} (?<=[{TYPES}{PLAIN}]..) (?=\(\))"
_SMALL_MACRO_IN_FRONT = rf"""
    {k.CALL} \( (?: [{k.NUMBER}{k.STRING}{k.ALL_CAPS}] [^();]*+ | [{PLAIN}] (?<=[{TYPES}]...) ) \)
    (?<![{NAMES}{STARS}][{NAMES}].) (?= [{DECLARATOR}]*+ [{CALLED}] (?: {DECLARES} | \(\) \{{ ) )
"""
_NEXT_HEADER = rf"\) (?= [{SPACES}{k.VOID}] | {hide(BREAK)} | [{k.BUILTIN_TYPE}{k.SPECIFIER}] [{_IN_DECLARATION}] )"
_KERNEL = rf"{k.KERNEL_QUALIFIER} (?: (?!{k.KERNEL_QUALIFIER}) [{DECLARATOR}] ){{0,2048}}+ [{CALLED}]"
_OTHER_KERNEL_NAMES = rf"{k.DECLARED_KERNEL} {PARENTHESES} (?> (?: {k.CALL} {PARENTHESES} )+ ) (?=\{{)"
_CONVERSION = rf"""
    {k.OPERATOR_WORD}
    (?: {k.STRING} [{CALLED}]? | [{k.NEW}{k.KEYWORD}] (?:\[\])? | [{DECLARATOR}{k.CALL}]{{1,64}}+ ) (?=\()
"""
_FUNCTION_POINTER = rf"""
    ( [{TYPES}{k.CALL}{k.MACRO_CALL}{POINTER}] ) (?<![={OTHER}].)
    ( \( [{k.ALL_CAPS}{k.SPECIFIER}]? [{POINTER}{TIMES}] {k.CV}? ) [{NAMES}] \) ( {PARENTHESES} )
"""
_LAMBDA = rf"""
    ( \] [{SPACES}{k.ALL_CAPS}{HIDDEN}]{{0,64}}+ | {k.CATCH} ) ( {PARENTHESES} )
    (?= [{k.SPECIFIER}{k.NOEXCEPT}{k.ALL_CAPS}{HIDDEN}]{{0,64}}+ [{{{RETURNS}] )
"""
_CAPTURES = rf"\[ (?<=[(,={KEYWORDS}].) [{NAMES}{k.KEYWORD}{STARS},=]++ \] (?=[({{{SPACES}])"


def _kernel_named_by_macro(match: Match[str]) -> str:
    return k.KERNEL_QUALIFIER + k.DECLARED_KERNEL + ("" if match[0].endswith(")") else "(")


def _function_pointer(match: Match[str]) -> str:
    return match[1].replace(k.CALL, k.TYPE) + match[2] + k.FUNCTION_POINTER + ")" + as_parameters[match[3]]


def _operator_words_hidden(match: Match[str]) -> str:
    words = match[0][1:]
    return k.OPERATOR_WORD + hide(words if words[0] == k.STRING else words.replace(k.CALL, k.TYPE))


def _hidden(match: Match[str]) -> str:
    return hide(match[0])


def _arguments_hidden(match: Match[str]) -> str:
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
    Rule("the condition of explicit is hidden", "explicit(n > 1) `Box`(T n) : n(n) {}", k.DECLARED_FUNCTION,
         given(k.SPECIFIER + "(", replace(rf"{k.SPECIFIER} {PARENTHESES} (?=[{_IN_DECLARATION}])", _arguments_hidden))),
    Rule("a declaration may start after a requires clause",
         "template <class T> requires Small<T> T `f`(T a);", k.DECLARED_FUNCTION,
         given(k.REQUIRES, replace(_REQUIRES_CLAUSE, lambda match: match[0] + BREAK))),
    Rule("a function's type, named in parentheses", "typedef int (Box::*`getter`)();", k.DEFINED_TYPE,
         given(k.TYPEDEF, replace(odd.TYPEDEF_IN_PARENTHESES, odd.typedef_in_parentheses))),
    Rule("a name in parentheses, or made by a macro", "int (`max`)(int a, int b) {}", k.DECLARED_FUNCTION,
         in_statements_with(r"\)\(", replace(odd.WRAPPED_NAME, odd.unwrapped_name))),
    Rule("a function that returns a pointer to a function or an array", "int (*`pick`(int n))[4];", k.DECLARED_FUNCTION,
         in_statements_with(odd.CLOSES_POINTER, replace(odd.RETURNED_POINTER, odd.returned_pointer))),
    Rule("a macro between a name and its parameters is hidden", "Box `max` NOT_A_MACRO() const;", k.DECLARED_FUNCTION,
         given(k.NAME + k.MACRO_CALL, replace(_MACRO_AFTER_NAME, k.CALL + hide(k.ALL_CAPS)))),
    Rule("a macro call in front of a declaration is hidden", "SINCE(2) Box `f`();", k.DECLARED_FUNCTION,
         replace(_MACRO_IN_FRONT, _hidden)),
    Rule("so is one in small letters, if it declares nothing", "void __section(1) `f`(int a);", k.DECLARED_FUNCTION,
         replace(_SMALL_MACRO_IN_FRONT, _hidden)),
    Rule("a header in the old style", "int sum(`a`, b) int a; int b; {}", k.PARAMETER,
         replace(odd.OLD_STYLE, odd.old_style_header)),
    Rule("parameters end at a default value that is a lambda", "int `f`(int n = [] { return 1; }()) {}",
         k.DECLARED_FUNCTION,
         given("=[", replace(odd.UNFINISHED_PARAMETERS, lambda match: match[0] + ")" + BREAK))),
    Rule("the branches of an #if may each have a header, for one body",
         "#if A\nvoid f(int a)\n#else\nvoid `g`()\n#endif\n;", k.DECLARED_FUNCTION,
         replace(_NEXT_HEADER, ")" + BREAK)),
    Rule("a kernel", "__global__ void `scale`(float* p) {}", k.DECLARED_KERNEL,
         last(_KERNEL, k.DECLARED_KERNEL)),
    Rule("a kernel's names in other branches",
         "__global__ void\n#if A\nf(int a)\n#else\n`g`()\n#endif\n{}", k.DECLARED_KERNEL,
         within(_OTHER_KERNEL_NAMES,
                replace(rf"{k.CALL} ({PARENTHESES})", lambda match: BREAK + k.DECLARED_KERNEL + match[1]))),
    Rule("a definition starts at its return type, whatever is before it",
         "#if A\nBox `f`(int a,\n#else\nBox g(float a,\n#endif\nint b) {}", k.DECLARED_FUNCTION,
         repeated(odd.with_stray_headers_started, times=4)),
    Rule("the words after operator are part of its name", "`operator` bool() const {}", k.DECLARED_OPERATOR,
         replace(_CONVERSION, _operator_words_hidden)),
    Rule("a built-in word that is being defined", "`half`(float f) {}", k.DECLARED_FUNCTION,
         replace(odd.REDEFINED_WORD, k.CALL)),
    Rule("a pointer to a function", "void (*`done`)(int code);", k.FUNCTION_POINTER,
         given("(" + POINTER, replace(_FUNCTION_POINTER, _function_pointer))),
    Rule("a function's header: its return type, name and parameters", "box `grow`(box b);", k.DECLARED_FUNCTION,
         replace(HEADER, as_header)),
    Rule("the parameters of a lambda or a catch", "f([](int `n`) {});", k.PARAMETER,
         replace(_LAMBDA, lambda match: match[1] + as_parameters[match[2]])),
    Rule("a lambda's captures", "f([&`sum`]() {});", k.PARAMETER,
         within(_CAPTURES, replace(rf"(?<!=) [{PLAIN}]", k.PARAMETER))),
)  # fmt: skip
