"""Which local a name means in Python, where nothing is declared: a parameter, or the first assignment."""

import re

from hlview.structure import declarations
from hlview.structure.skeleton import FUNCTIONS
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import Spans

_TARGETS = re.compile(r"\s*+(?:for\s([\w\s,()]+?)\sin\b|([\w\s,()]++)(?::[^=]*+)?=(?!=))")


def is_python(spans: Spans) -> bool:
    """Its bodies are marked as those of assembly are, but its signs are words."""
    return k.BODY_START in spans.kinds and k.PUNCTUATION in spans.kinds and k.DIRECTIVE not in spans.kinds


def bindings_for(spans: Spans, index: int) -> list[tuple[int, str]]:
    """The word that binds the name at `index` and its role, from the innermost function around it that has one."""
    words, kinds = spans.words, spans.kinds
    if kinds[index] == k.PARAMETER:
        return [(index, declarations.PARAMETER)]
    if words[index - 1].endswith("."):
        return []
    found: list[tuple[int, str]] = []
    closed = 0  # How many functions beside ours the walk is in.
    is_in_header = is_ours = False
    for place in range(index, -1, -1):
        kind = kinds[place]
        if kind == k.BODY_END:
            closed += 1
        elif kind == k.BODY_START:
            is_in_header, is_ours, closed = True, not closed, max(0, closed - 1)
        elif is_in_header and kind in FUNCTIONS + k.DEFINED_TYPE:
            if is_ours and found:
                return found
            is_in_header = False
        elif words[place] == words[index] and not closed:
            if is_in_header and is_ours and kind == k.PARAMETER:
                found = [(place, declarations.PARAMETER)]
            elif not is_in_header and _is_target(spans, place):
                found = [(place, declarations.VARIABLE)]
    return found


def _is_target(spans: Spans, index: int) -> bool:
    first, last = index, index + 1
    while first and "\n" not in spans.gaps[first]:
        first -= 1
    while last < len(spans.words) and "\n" not in spans.gaps[last]:
        last += 1
    if first and spans.words[first - 1].endswith((",", "(")) and spans.kinds[first - 1] == k.PUNCTUATION:
        return False  # A keyword argument on a line of its own.
    targets = _TARGETS.match(spans.between(first, last).text())
    names = (targets[1] or targets[2]) if targets else ""
    return names.count("(") == names.count(")") and spans.words[index] in re.findall(r"\w+", names)
