"""Types that only their position gives away."""

from hlview.syntax.c.rules.idioms import (
    CALLED,
    DECLARATOR,
    HIDDEN_PART,
    KEYWORDS,
    NAMES,
    PLAIN,
    QUALIFIED,
    SPECIFIERS,
    START,
    TYPES,
)
from hlview.syntax.c.rules.parameters import names_to_types
from hlview.syntax.c.rules.templates import type_before_name
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.grammar import Rule, given, last, replace, within
from hlview.syntax.engine.signs import LESS, OTHER, POINTER, RETURNS, SCOPE, TIMES

_BASES = rf"{k.DEFINED_TYPE} {HIDDEN_PART} {k.CONTEXTUAL}? [:=] [{DECLARATOR}{k.ACCESS},]*+"
_TYPEDEF_NAME = rf"""
      [{NAMES}] (?<![{SCOPE}{k.TYPEDEF}\[].) (?={HIDDEN_PART}(?:\Z|[\[,]))
    | [{k.BUILTIN_TYPE}{k.TYPE}] (?<=[{NAMES}{TYPES}{POINTER}{TIMES}].) (?={HIDDEN_PART}\Z)
    | [{k.FUNCTION_POINTER}{k.DECLARED_FUNCTION}]
"""
_USED_AS_VALUE = rf"{k.ENDS_IN_T} (?: (?<=[{k.BUILTIN_TYPE}{OTHER}{TIMES}{LESS}].) | (?=[=.{OTHER}{LESS}]) )"
_POINTED_AT = rf"[{START}{SPECIFIERS}] {QUALIFIED} [{PLAIN}] (?= {k.CV}? {POINTER}{{1,3}}+ [{NAMES}] [;,:\[(] )"
_CAST_TO = rf"\( (?<![{KEYWORDS}{CALLED}].) {QUALIFIED} [{PLAIN}] (?= \) [{NAMES}{CALLED}{k.NUMBER}] )"

RULES = (
    Rule("a return type after its arrow", "auto f() -> `box` {}", k.TYPE,
         given(RETURNS, within(rf"{RETURNS} [{DECLARATOR}]*+", names_to_types))),
    Rule("base classes, and what an alias stands for", "struct cube : `box` {};", k.TYPE,
         given(k.DEFINED_TYPE, within(_BASES, names_to_types))),
    Rule("the name that a typedef makes", "typedef float `real`;", k.DEFINED_TYPE,
         given(k.TYPEDEF, within(rf"{k.TYPEDEF} [^;{{{k.TYPEDEF}]*+", replace(_TYPEDEF_NAME, k.DEFINED_TYPE)))),
    Rule("a name spelt like a type, after a struct's body", "typedef struct { int n; } `Box`;", k.TYPE,
         replace(rf"\}} [{k.CAPITALISED}{k.ENDS_IN_T}] (?=[;,])", "}" + k.TYPE)),
    Rule("a variable whose name ends in _t", "float `delta_t` = 1;", k.NAME,
         given(k.ENDS_IN_T, replace(_USED_AS_VALUE, k.NAME))),
    Rule("a type before a variable's name", "`box` b;", k.TYPE,
         type_before_name),
    Rule("a type before a star that cannot multiply", "p = (`box`*)q;", k.TYPE,
         replace(rf"[{PLAIN}] (?= [{POINTER}{TIMES}]{{1,3}}+ (?: [),{k.CV}] | [{NAMES}]= ) )", k.TYPE)),
    Rule("a type before a star that leans to one side", "`box` *p;", k.TYPE,
         last(_POINTED_AT, k.TYPE)),
    Rule("a type between a specifier and a spaced star", "const `box` * p;", k.TYPE,
         last(rf"[{SPECIFIERS}] {QUALIFIED} [{PLAIN}] (?= {TIMES} [{NAMES}] )", k.TYPE)),
    Rule("a cast", "a = (`real`)n;", k.TYPE,
         last(_CAST_TO, k.TYPE)),
    Rule("a capitalised name before a brace", "a = `Box`{1, 2};", k.TYPE,
         replace(rf"{k.CAPITALISED} (?<![{KEYWORDS}].) (?=\{{)", k.TYPE)),
)  # fmt: skip
