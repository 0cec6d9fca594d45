"""Words and signs whose meaning depends on where they stand."""

from hlview.syntax.c.rules.idioms import NAMES, PARENTHESES, SPECIFIERS, STARS, STRINGS, TYPES
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.grammar import Rule, given, recast, replace, swap, within
from hlview.syntax.engine.signs import ARROW, BREAK, LESS, OTHER, RETURNS, ROOT, SCOPE

_AFTER_HEADER = k.CV + k.NOEXCEPT + k.CONTEXTUAL
_NOT_AFTER_HEADER = rf"""
    {k.CONTEXTUAL} (?: (?<![)>{_AFTER_HEADER}{NAMES}].) (?<!{k.CV}[{STARS}].) | (?![{{;:={_AFTER_HEADER}{k.TRY}]) )
"""
_ASM_TEMPLATE = rf"{k.ASM} [{SPECIFIERS}{k.GOTO}{k.ALL_CAPS}]{{0,3}}+ \( [^;:{SCOPE}{ROOT}{k.ASM}]*+"
_OPERATOR_SIGNS = rf"\(\) | []\[<>=,~{OTHER}{STARS}{LESS}{ARROW}]{{1,3}}"
# Unlike `f()->x`, what follows can only be a type.
_RETURN_ARROW = rf"""
    {ARROW}
    (?: (?<=[){k.CV}{k.NOEXCEPT}{k.SPECIFIER}].) | (?<=[){k.CV}][{STARS}].) | (?<={k.CV}{k.ALL_CAPS}.)
      | (?<=\]\].) (?=[{TYPES}]) )
    (?= [{TYPES}{k.CV}{k.TYPENAME}] [^.{ARROW}=,)]
      | [{NAMES}{k.GPU_NAMESPACE}]
        (?: {SCOPE} | < [^;(){{]{{0,64}} > [{STARS}{k.CV}]*+ ;
          | (?: < (?: [^;{{] | \{{\}} ){{0,256}} > )?
            (?: [{STARS}{k.CV}{k.CONTEXTUAL}{k.ALL_CAPS}] | {PARENTHESES} | \[.\] ){{0,8}} [{{{k.REQUIRES}{k.TRY}] ) )
"""

RULES = (
    Rule("the strings before an asm statement's first colon are code", 'asm("`trap`;");', k.INSTRUCTION,
         given(k.ASM, within(_ASM_TEMPLATE, recast(STRINGS, k.ASM_STRING)))),
    Rule("a leading :: changes nothing", "void f(::Box `b`);", k.PARAMETER,
         swap(ROOT, "")),
    Rule("a malformed number is an error, unless a macro may paste it into a name", "x = `09`;", k.INVALID,
         given(k.ODD_NUMBER, replace(rf"{k.ODD_NUMBER} (?<![(,\#].) (?!\#)", k.INVALID))),
    Rule("final and override are keywords only after a header", "int `final` = 1;", k.NAME,
         given(k.CONTEXTUAL, replace(_NOT_AFTER_HEADER, k.NAME))),
    Rule("module and import are keywords only at a statement's start", "load(`module`);", k.NAME,
         given(k.MODULE, replace(rf"{k.MODULE} (?: (?<![;{k.SPECIFIER}].) | (?![{NAMES}{k.STRING}<:;]) )", k.NAME))),
    Rule("a module's name", "import `physics`;", k.NAMESPACE,
         given(k.MODULE, within(rf"{k.MODULE} [^;]*+", recast(NAMES, k.NAMESPACE)))),
    Rule("a GPU library's namespace counts only before ::", "int `cg` = 1;", k.NAME,
         given(k.GPU_NAMESPACE, replace(rf"{k.GPU_NAMESPACE} (?!{SCOPE})", k.NAME))),
    Rule("a declaration may start after public:", "public: int `size`() const;", k.DECLARED_FUNCTION,
         swap(k.ACCESS + ":", k.ACCESS + BREAK)),
    Rule("an operator's signs are part of its name", "V `operator`+(V a);", k.DECLARED_OPERATOR,
         given(k.OPERATOR_WORD, replace(rf"{k.OPERATOR_WORD} (?: {_OPERATOR_SIGNS} ) (?=\()", k.OPERATOR_WORD))),
    Rule("an arrow before a return type", "auto f() -> `Box` {}", k.TYPE,
         given(ARROW, replace(_RETURN_ARROW, RETURNS))),
)  # fmt: skip
