"""Runs rules over shapes.

A shape is a run of code with each word replaced by its kind and each gap by its signs, so `float4 v = f(p.x);`
reads "type name = name ( name . name ) ;". A rule is a substitution on shapes. It may change the kinds of
words, but not their number or order; signs it may add and remove freely.

No rule sees past a semicolon. So the result cannot depend on where the input was cut, and a statement whose
shape has been met before, as most have, costs one look-up.
"""

import re
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise, starmap

from hlview.base.memo import Memo
from hlview.base.patterns import pattern
from hlview.syntax.engine import signs
from hlview.syntax.engine.spans import interleave

Rule = Callable[[str], str]

# A rule hides a finished part, such as template arguments, by setting the top bit of its characters.
# Later rules then step over it, however deeply it nests.
HIDDEN = r"\x80-\xff"
_HIDE = bytes(code | 0x80 for code in range(256))
_REVEAL = bytes(code & 0x7F for code in range(256))
_SIGNS = signs.ALL.replace(";", "").encode()
_UNSEEN = pattern(r"([^\x00-\x7f]++)")
_MOST_REMEMBERED = 1 << 20


def hide(shape: str) -> str:
    return shape.encode("latin-1").translate(_HIDE).decode("latin-1")


def rule(source: str, replacement: str | Callable[[re.Match[str]], str]) -> Rule:
    """Replaces each match."""
    substitute = pattern(source).sub
    return lambda shape: substitute(replacement, shape)


def within(source: str, *rules: Rule) -> Rule:
    """Applies `rules` to each match alone."""
    results = Memo(chain(*rules))
    return rule(source, lambda match: results[match[0]])


def swap(old: str, new: str) -> Rule:
    """Replaces a fixed run, many times faster than a pattern would."""
    return lambda shape: shape.replace(old, new)


def given(run: str, inner: Rule) -> Rule:
    """Spares a slow rule where the run that it needs is absent."""
    return lambda shape: inner(shape) if run in shape else shape


def recast(kinds: str, kind: str) -> Rule:
    """Turns all of `kinds` into `kind`."""
    table = bytes.maketrans(kinds.encode(), kind.encode() * len(kinds))
    return lambda shape: shape.encode("latin-1").translate(table).decode("latin-1")


def last(source: str, kind: str) -> Rule:
    """Turns the word that ends each match into `kind`."""
    return rule(source, lambda match: match[0][:-1] + kind)


def repeated(inner: Rule, times: int) -> Rule:
    """Applies a rule until it changes nothing, for what nests."""

    def apply(shape: str) -> str:
        for _ in range(times):
            before, shape = shape, inner(shape)
            if shape == before:
                break
        return shape

    return apply


def chain(*rules: Rule) -> Rule:
    def apply(shape: str) -> str:
        for each in rules:
            shape = each(shape)
        return shape

    return apply


class Grammar:
    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = chain(*rules)
        self._known: dict[str, str] = {}
        self._size = 0

    def refine(self, gap_shapes: list[str], kinds: str) -> str:
        """The kind of each word once the rules have run. They do not see comments or directives."""
        shape = interleave(gap_shapes, kinds)
        if kinds.isascii():
            return self._kinds(shape)
        refined = self._kinds(shape.encode("ascii", "ignore").decode())
        pieces = _UNSEEN.split(kinds)
        bounds = pairwise(accumulate(map(len, pieces[::2]), initial=0))
        pieces[::2] = map(refined.__getitem__, starmap(slice, bounds))
        return "".join(pieces)

    def _kinds(self, shape: str) -> str:
        if self._size > _MOST_REMEMBERED:
            self._known, self._size = {}, 0
        known = self._known
        statements = shape.split(";")
        if new := set(statements).difference(known):
            batch = ";" + ";".join(new) + ";"
            refined = self._rules(batch).encode("latin-1").translate(_REVEAL).translate(None, _SIGNS).decode()
            known.update(zip(new, refined[1:-1].split(";"), strict=True))
            self._size += len(batch) + 16 * len(new)
        return "".join(map(known.__getitem__, statements))
