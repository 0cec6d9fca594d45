"""What Metal and GLSL share."""

from hlview.base.patterns import Match, pattern
from hlview.syntax.c.library_words import with_kinds
from hlview.syntax.engine import kinds as k

_IN_DOUBT = pattern(f"[{k.SWIZZLE}{k.INVALID}]")
_SWIZZLE = pattern(r"[xyzw]++ | [rgba]++")
_NUMBER = pattern(r"(?i: [\d.]++ (?: e[-+]?\d++ )? (?: [blh]f | u?s ) | 0x[\da-f]++ u?s )")


def with_shader_spellings(words: list[str], kinds: str) -> str:
    """`.s0` and `.lo` are swizzles in OpenCL alone, and `1.0hf` and `1us` are numbers here."""
    changes = {}
    for index in map(Match.start, _IN_DOUBT.finditer(kinds)):
        if kinds[index] == k.INVALID:
            changes[index] = k.NUMBER if _NUMBER.fullmatch(words[index]) else k.INVALID
        elif not _SWIZZLE.fullmatch(words[index]):
            changes[index] = k.MEMBER
    return with_kinds(kinds, changes)
