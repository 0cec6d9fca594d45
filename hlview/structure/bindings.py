"""Which local a name means in Python, where nothing is declared: a parameter, or the first assignment."""

import re
from collections.abc import Iterator

from hlview.structure import declarations
from hlview.structure.skeleton import FUNCTIONS
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import Spans

_TARGETS = re.compile(r"\s*+(?:for\s([\w\s,()]+?)\sin\b|([\w\s,()]++)(?::[^=]*+)?=(?!=))")
_HEADS = FUNCTIONS + k.DEFINED_TYPE
# The word that binds a name, and as what.
Binding = tuple[int, str]


def is_python(spans: Spans) -> bool:
    """Its bodies are marked as those of assembly are, but its signs are words."""
    return k.BODY_START in spans.kinds and k.PUNCTUATION in spans.kinds and k.DIRECTIVE not in spans.kinds


class Bindings:
    def __init__(self, spans: Spans) -> None:
        self._spans = spans
        self._by_name: dict[str, dict[int, Binding]] = {}

    def of(self, index: int) -> list[Binding]:
        """What binds the name at `index`, in the innermost function around it that does."""
        spans, name = self._spans, self._spans.words[index]
        if spans.kinds[index] == k.PARAMETER:
            return [(index, declarations.PARAMETER)]
        if spans.words[index - 1].endswith("."):
            return []
        if name not in self._by_name:
            self._by_name[name] = dict(_bound_uses(spans, name))
        return [self._by_name[name][index]] if index in self._by_name[name] else []


def _bound_uses(spans: Spans, name: str) -> Iterator[tuple[int, Binding]]:
    first: list[Binding | None] = [None]  # For each open function.
    parameter, is_in_header = None, False
    for index, (word, kind) in enumerate(zip(spans.words, spans.kinds, strict=True)):
        if kind == k.BODY_START:
            first.append(parameter)
            parameter, is_in_header = None, False
        elif kind == k.BODY_END:
            first = first[:-1] or [None]
        elif kind in _HEADS:
            parameter, is_in_header = None, True
        elif word == name:
            if is_in_header and kind == k.PARAMETER:
                parameter = index, declarations.PARAMETER
            elif not is_in_header and not first[-1] and _is_target(spans, index):
                first[-1] = index, declarations.VARIABLE
            if binding := next(filter(None, reversed(first)), None):
                yield index, binding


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
