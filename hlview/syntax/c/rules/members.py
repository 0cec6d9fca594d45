"""What follows a dot or an arrow, and built-ins that only share a name with something else."""

from hlview.syntax.c.rules.idioms import BUILTINS, NAMES, QUALIFIERS, SPACES
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.grammar import Rule, given, replace, swap
from hlview.syntax.engine.signs import ARROW, SCOPE

_ANY_MEMBER = NAMES + BUILTINS + SPACES + QUALIFIERS.replace(k.CV, "") + k.BUILTIN_TYPE + k.CONSTANT + k.INDEX

RULES = (
    Rule("a swizzle", "a = v.`xyz`;", k.SWIZZLE,
         given(k.SWIZZLE_LIKE, replace(rf"\. {k.SWIZZLE_LIKE} (?!\()", "." + k.SWIZZLE))),
    Rule("elsewhere, what looks like a swizzle is a name", "void f(int `xy`);", k.PARAMETER,
         swap(k.SWIZZLE_LIKE, k.NAME)),
    Rule("from here on, an arrow is a dot", "a = p->`size`;", k.MEMBER,
         swap(ARROW, ".")),
    Rule("a method", "a.`clear`();", k.METHOD_CALL,
         given(".", replace(rf"\. [{NAMES}] (?=\()", "." + k.METHOD_CALL))),
    Rule("a member after .template", "a.template `get`<0>();", k.METHOD_CALL,
         given(".", replace(rf"\. {k.TEMPLATE} [{NAMES}{BUILTINS}]", "." + k.KEYWORD + k.MEMBER))),
    Rule("a member, even if a built-in has its name", "n = a.`warpSize`;", k.MEMBER,
         given(".", replace(rf"\. [{_ANY_MEMBER}]", "." + k.MEMBER))),
    Rule("::template keeps a name qualified", "a = Box::template `min`<int>(b);", k.CALL,
         given(SCOPE + k.TEMPLATE, replace(rf"{k.TEMPLATE} (?<={SCOPE}.)", k.SPECIFIER + SCOPE))),
    Rule("a built-in function counts only where it is called, and not in another namespace", "int `min` = 0;", k.NAME,
         replace(rf"[{BUILTINS}] (?: (?![(<]) | (?<={SCOPE}.) (?<!{k.GPU_NAMESPACE}..) )", k.NAME)),
)  # fmt: skip
