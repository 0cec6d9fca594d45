"""A compute shader's kernel is `main`, and its arguments are the blocks declared before it."""

from collections.abc import Mapping

from hlview.base.patterns import Match, pattern
from hlview.syntax.c.library_words import with_kinds
from hlview.syntax.c.rules.idioms import NAMES, PARENTHESES, QUALIFIERS
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.grammar import Rule, last, replace, within
from hlview.syntax.languages.dialects.shaders import with_shader_spellings

_LAYOUT_NAME = rf"[{NAMES}{k.SWIZZLE_LIKE}{k.SHARED_MEMORY}] (?: (?<=^.\(.) | (?<=,.) ) (?=[=,)])"
_BLOCK = rf"[{k.GLOBAL_MEMORY}{k.CONSTANT_MEMORY}{k.SHARED_MEMORY}] [{QUALIFIERS}]{{0,8}}+ [{NAMES}] (?=\{{)"
_FUNCTION = pattern(k.DECLARED_FUNCTION)

RULES = {
    "words": (
        Rule("the names in a layout", "layout(`local_size_x` = 64) in;", k.ATTRIBUTE,
             within(rf"{k.ATTRIBUTE_LIST} {PARENTHESES}", replace(_LAYOUT_NAME, k.ATTRIBUTE))),
    ),
    "calls": (
        Rule("a block of memory is a type", "buffer `input_a` { float a[]; };", k.DEFINED_TYPE,
             last(_BLOCK, k.DEFINED_TYPE)),
    ),
}  # fmt: skip


def revise(gaps: list[str], words: list[str], kinds: str, vocabulary: Mapping[str, str]) -> str:
    functions = map(Match.start, _FUNCTION.finditer(kinds))
    kernels = {index: k.DECLARED_KERNEL for index in functions if words[index] == "main"}
    return with_shader_spellings(words, with_kinds(kinds, kernels))
