"""Names whose role a keyword or a sign beside them gives away."""

from hlview.syntax.c.rules.idioms import BUILTINS, NAMES, PARENTHESES, PLAIN, QUALIFIED, SCOPES
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.grammar import Rule, chain, given, last, recast, replace, swap, within
from hlview.syntax.engine.letters import HIDDEN, hide
from hlview.syntax.engine.signs import BREAK, ELLIPSIS, LESS, POINTER, SCOPE, TIMES

_ATTRIBUTE_LIST = rf"{k.ATTRIBUTE_LIST} {PARENTHESES} | \[\[ [^]\[;]*+ \]\]"
# The first word of the list, or one after a comma or a scope.
_ATTRIBUTE_NAME = rf"""
    [{NAMES}{BUILTINS}{k.CV}{k.SPECIFIER}] (?: (?<=^.\(.) | (?<=^.\(\(.) | (?<=[\[,{SCOPE}].) ) (?=[](),{SCOPE}])
"""
# `struct Box<int>* p` only names the type.
_BEFORE_VARIABLE = rf"< [^;(){{}}:]{{0,64}}? > [{k.CV}{POINTER}{TIMES}]{{0,4}}+ [{NAMES}] [,)=;\[]"
_RECORD_NAME = rf"""
    [{k.RECORD}{k.ENUM}] (?: [{k.ATTRIBUTE}{NAMES}] {PARENTHESES} | [{k.ATTRIBUTE}{k.ALL_CAPS}] | [{HIDDEN}]++ ){{0,8}}?
    {QUALIFIED} [{NAMES}{k.BUILTIN_TYPE}{k.TYPE}] (?= {k.CONTEXTUAL}? [{{:<{LESS}] ) (?! {_BEFORE_VARIABLE} )
"""
_RECORD_NAMED_BY_MACRO = rf"( [{k.RECORD}{k.ENUM}] {k.ALL_CAPS} ) \( [{PLAIN}] \) (?=[{{:])"
_ALIAS = (
    rf"{k.USING} [{NAMES}{k.BUILTIN_TYPE}{k.TYPE}] (?= (?: [{HIDDEN}]++ | {k.ALL_CAPS} (?:{PARENTHESES})? ){{0,4}} = )"
)
_ENUM_BODY = rf"{k.ENUM} [^;(){{={k.ENUM}]*+ \{{ [^;{{}}]*+"

RULES = (
    Rule("the names in a list of attributes, which is then hidden", "[[`nodiscard`]] int f();", k.ATTRIBUTE,
         within(_ATTRIBUTE_LIST, replace(_ATTRIBUTE_NAME, k.ATTRIBUTE), hide)),
    Rule("a namespace, where it is declared or used", "using namespace `physics`;", k.NAMESPACE,
         within(rf"{k.NAMESPACE_WORD} [{NAMES}{SCOPES}{HIDDEN}=]++", recast(NAMES, k.NAMESPACE))),
    Rule("before ::, a name in one case is a namespace", "a = `physics`::g;", k.NAMESPACE,
         chain(swap(k.NAME + SCOPE, k.NAMESPACE + SCOPE), swap(k.ALL_CAPS + SCOPE, k.NAMESPACE + SCOPE))),
    Rule("before ::, a name spelt like a type is one", "a = `Box`::size;", k.TYPE,
         chain(swap(k.CAPITALISED + SCOPE, k.TYPE + SCOPE), swap(k.ENDS_IN_T + SCOPE, k.TYPE + SCOPE))),
    Rule("a struct, class or enum, where it is defined", "struct `box` { };", k.DEFINED_TYPE,
         last(_RECORD_NAME, k.DEFINED_TYPE)),
    Rule("one that a macro names", "struct PREFIXED(`box`) { };", k.DEFINED_TYPE,
         replace(_RECORD_NAMED_BY_MACRO, lambda match: match[1][0] + hide(match[1][1]) + k.DEFINED_TYPE)),
    Rule("a type after struct, enum, typename or new", "p = new `box`;", k.TYPE,
         last(rf"[{k.RECORD}{k.ENUM}{k.TYPENAME}{k.NEW}] {ELLIPSIS}? {QUALIFIED} [{NAMES}]", k.TYPE)),
    Rule("an alias", "using `real` = float;", k.DEFINED_TYPE,
         given(k.USING, last(_ALIAS, k.DEFINED_TYPE))),
    Rule("the target of a goto", "goto `done`;", k.LABEL,
         given(k.GOTO, last(rf"{k.GOTO} [{NAMES}]", k.LABEL))),
    Rule("the value of a case", "case `red`: break;", k.CONSTANT,
         given(k.CASE, last(rf"{k.CASE} {QUALIFIED} [{PLAIN}] (?=:)", k.CONSTANT))),
    Rule("a label", "`done`: return;", k.LABEL,
         replace(rf"([;{{}}]) [{NAMES}] :", lambda match: match[1] + k.LABEL + BREAK)),
    Rule("an enumerator", "enum colour { `red`, green };", k.CONSTANT,
         given(k.ENUM, within(_ENUM_BODY, replace(rf"(?<=[{{,]) [{NAMES}] (?!\()", k.CONSTANT)))),
)  # fmt: skip
