"""The words that are built in only as methods, or only in a GPU namespace."""

from collections.abc import Mapping

from hlview.base.patterns import pattern
from hlview.syntax.c.words import SECTION_KINDS
from hlview.syntax.engine import kinds as k

_IN_GPU_NAMESPACE = pattern(f"{k.METHOD_CALL} | {k.GPU_NAMESPACE}++ (?: {k.NAMESPACE}{{0,2}} . )?")


def with_library_words(gaps: list[str], words: list[str], kinds: str, vocabulary: Mapping[str, str]) -> str:
    pieces: list[str] = []
    done = 0
    for match in _IN_GPU_NAMESPACE.finditer(kinds):
        index = match.end() - 1
        prefix = "." if match[0] == k.METHOD_CALL else "::"
        section = vocabulary.get(prefix + words[index])
        if section and (kinds[index] != k.NAME or not section.endswith("()")):
            pieces += kinds[done:index], SECTION_KINDS[section]
            done = index + 1
    return "".join(pieces) + kinds[done:]
