"""Gives a word its first kind, from the vocabulary or from how it is spelt."""

from collections.abc import Mapping

from hlview.base.patterns import pattern
from hlview.syntax.c.lexer import unspliced
from hlview.syntax.c.literals import comment_kind, string_kind
from hlview.syntax.engine import kinds as k

# The headings of the word lists. A function, marked (), counts only where it is called.
SECTION_KINDS = {
    "keyword": k.KEYWORD, "specifier": k.SPECIFIER, "cv-qualifier": k.CV, "access": k.ACCESS, "record": k.RECORD,
    "enum": k.ENUM, "typedef": k.TYPEDEF, "typename": k.TYPENAME, "template": k.TEMPLATE, "using": k.USING,
    "namespace": k.NAMESPACE_WORD, "operator": k.OPERATOR_WORD, "cast": k.CAST, "decltype": k.DECLTYPE,
    "noexcept": k.NOEXCEPT, "new": k.NEW, "goto": k.GOTO, "case": k.CASE, "catch": k.CATCH, "asm": k.ASM,
    "try": k.TRY, "throw": k.THROW, "requires": k.REQUIRES, "kernel-by-name()": k.KERNEL_BY_NAME,
    "contextual": k.CONTEXTUAL, "module": k.MODULE, "attribute-list": k.ATTRIBUTE_LIST, "attribute": k.ATTRIBUTE,
    "void": k.VOID, "type": k.TYPE, "type.builtin": k.BUILTIN_TYPE, "constant": k.CONSTANT, "macro": k.MACRO,
    "function.builtin()": k.BUILTIN, "function.api()": k.API, "launch-call()": k.LAUNCH_API,
    "kernel-qualifier": k.KERNEL_QUALIFIER, "device-qualifier": k.DEVICE_QUALIFIER,
    "host-qualifier": k.HOST_QUALIFIER, "host-device-qualifier": k.HOST_DEVICE_QUALIFIER,
    "gpu.qualifier": k.QUALIFIER, "gpu-namespace": k.GPU_NAMESPACE, "gpu.memory": k.MEMORY,
    "gpu.memory.global": k.GLOBAL_MEMORY, "gpu.memory.shared": k.SHARED_MEMORY,
    "gpu.memory.constant": k.CONSTANT_MEMORY, "gpu.memory.private": k.PRIVATE_MEMORY,
    "gpu.index": k.INDEX, "gpu.index()": k.INDEX_CALL, "gpu.sync()": k.SYNC, "gpu.warp()": k.WARP,
    "gpu.atomic()": k.ATOMIC, "gpu.sync": k.SYNC, "gpu.warp": k.WARP, "gpu.atomic": k.ATOMIC,
    "gpu.launch()": k.INLINE_LAUNCH, "gpu.memory.shared()": k.SHARED_MEMORY,
    "device-type": k.BUILTIN_TYPE, "shared-type": k.SHARED_MEMORY,
    "asm.instruction": k.INSTRUCTION, "asm.directive": k.ASM_DIRECTIVE,
}  # fmt: skip

_WELL_FORMED_NUMBER = pattern(r"""
    (?: (?: 0[xX][\da-fA-F']++ | [1-9][\d']*+ | 0[bB][01']++ | 0[0-7']*+ ) (?i: [ulz]{0,3} | u?i(?:8|16|32|64) | u?wb )
      | (?: 0[xX][\da-fA-F'.]++ [pP][-+]?\d++
          | (?: \d[\d']*+ \. [\d']*+ | \.\d[\d']*+ ) (?: [eE][-+]?\d++ )?
          | \d[\d']*+ [eE][-+]?\d++
        ) (?i: [fhldq] | b?f(?:16|32|64|128) | d[fdl] )?
      | \d[\d']*+ (?= [fFhHijmnsudy] ) [fF]?
    ) (?: _\w*+ | i[fl]? | j | h | min | [mun]?s | d | y )?
""")
_SWIZZLE = pattern(r"[xyzw]{1,4} | [rgba]{2,4} | [sS][\da-fA-F]{1,16} | lo | hi | even | odd")
_QUOTE = pattern(r"""["']""")


def first_kind(word: str, vocabulary: Mapping[str, str], swizzles: bool) -> str:
    if section := vocabulary.get(word):
        return SECTION_KINDS[section]
    if word.isidentifier():
        return _name_kind(word, swizzles)
    start = word[0]
    if start == "/":
        return comment_kind(word)
    if start in "#%":
        return k.WHOLE_DIRECTIVE
    if start in "0123456789.":
        return k.NUMBER if _WELL_FORMED_NUMBER.fullmatch(unspliced(word)) else k.ODD_NUMBER
    if start == "<":
        return k.WHOLE_LAUNCH
    if start == "(":
        return k.COMPOUND_STRING  # What a macro will turn into a string.
    if start == "*":
        return k.INVALID
    if _QUOTE.search(word):
        return string_kind(word)
    if "\n" in word:
        return first_kind(unspliced(word), vocabulary, swizzles)
    return _name_kind(word, swizzles)


def _name_kind(name: str, swizzles: bool) -> str:
    if swizzles and _SWIZZLE.fullmatch(name):
        return k.SWIZZLE_LIKE
    if name.islower():  # The commonest case by far.
        return k.ENDS_IN_T if name[-2:] == "_t" and len(name) > 2 else k.NAME
    if name[-2:] == "_t":
        return k.ENDS_IN_T
    if len(name) > 2 and name.isupper():
        return k.ALL_CAPS
    return k.CAPITALISED if name.lstrip("_")[:1].isupper() else k.NAME
