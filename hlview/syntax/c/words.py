"""Gives a word its first kind, from the vocabulary or from how it is spelt."""

from __future__ import annotations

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
_SWIZZLE = r"[xyzw]{1,4} | [rgba]{2,4} | [sS][\da-fA-F]{1,16} | lo | hi | even | odd"
_QUOTE = r"""["']"""
# A parenthesis opens what a macro will turn into a string, and a star is a stray end of a comment.
_KINDS_BY_START = {
    "#": k.WHOLE_DIRECTIVE, "%": k.WHOLE_DIRECTIVE, "<": k.WHOLE_LAUNCH, "(": k.COMPOUND_STRING, "*": k.INVALID,
}  # fmt: skip
_MOST_REMEMBERED = 1 << 21  # Characters.
_COST_OF_A_WORD = 32
_MOST_SHARED = 8


class WordKinds(dict[str, str]):
    """Each word's first kind. It is a `Memo` written out, since a tenth of the scanner's time goes to new words.

    `has_met_splice` says that some name or number has had a line end inside it.
    """

    __slots__ = ("_room", "_swizzles", "_vocabulary", "has_met_splice")

    def __init__(self, vocabulary: Mapping[str, str], swizzles: bool) -> None:
        self._vocabulary = vocabulary
        self._swizzles = swizzles
        self._room = _MOST_REMEMBERED
        self.has_met_splice = False

    def __missing__(self, word: str) -> str:
        self._room -= len(word) + _COST_OF_A_WORD
        if self._room < 0:
            self.clear()
            self._room = _MOST_REMEMBERED
        if word[0] not in "/#" and (section := self._vocabulary.get(word)):  # Comments alone do not load it.
            kind = SECTION_KINDS[section]
        elif word.isidentifier():
            kind = _name_kind(word, self._swizzles)
        else:
            kind = self._other_kind(word)
        self[word] = kind
        return kind

    def _other_kind(self, word: str) -> str:
        start = word[0]
        if start == "/":
            return comment_kind(word)
        if start in _KINDS_BY_START:
            return _KINDS_BY_START[start]
        if start in "0123456789.":
            if "\n" not in word:
                return k.NUMBER if _WELL_FORMED_NUMBER.fullmatch(word) else k.ODD_NUMBER
        elif pattern(_QUOTE).search(word):
            return string_kind(word)
        elif "\n" not in word:
            return _name_kind(word, self._swizzles)
        self.has_met_splice = True
        return self[unspliced(word)]


# Each entry keeps its vocabulary alive, so no other can have its id.
_shared: dict[tuple[int, bool], WordKinds] = {}


def word_kinds(vocabulary: Mapping[str, str], swizzles: bool) -> WordKinds:
    """The files of a project use much the same words."""
    if len(_shared) > _MOST_SHARED:
        _shared.clear()
    return _shared.setdefault((id(vocabulary), swizzles), WordKinds(vocabulary, swizzles))


def _name_kind(name: str, swizzles: bool) -> str:
    if swizzles and pattern(_SWIZZLE).fullmatch(name):
        return k.SWIZZLE_LIKE
    if name.islower():  # The commonest case by far.
        return k.ENDS_IN_T if name[-2:] == "_t" and len(name) > 2 else k.NAME
    if name[-2:] == "_t":
        return k.ENDS_IN_T
    if len(name) > 2 and name.isupper():
        return k.ALL_CAPS
    return k.CAPITALISED if name.lstrip("_")[:1].isupper() else k.NAME
