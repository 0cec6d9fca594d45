"""Runs rules over shapes.

A shape is a run of code with each word replaced by its kind and each gap by its signs, so `float4 v = f(p.x);`
reads "type name = name ( name . name ) ;". A rule is a substitution on shapes. It may change the kinds of
words, but not their number or order; signs it may add and remove freely.

No rule sees past a semicolon. So the result cannot depend on where the input was cut, and a statement whose
shape has been met before, as most have, costs one look-up.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import accumulate, filterfalse, pairwise, starmap

from hlview.base.memo import Memo
from hlview.base.patterns import Match, pattern
from hlview.syntax.engine import signs
from hlview.syntax.engine.kinds import UNSEEN
from hlview.syntax.engine.letters import revealed
from hlview.syntax.engine.spans import interleave

Step = Callable[[str], str]

_SIGNS = signs.ALL.replace(";", "").encode()
_UNSEEN_BYTES = UNSEEN.encode("latin-1")
_UNSEEN = pattern(f"([{UNSEEN}][{UNSEEN}]*+)")
_MOST_REMEMBERED = 1 << 20


class Rule:
    """A step, with a name and an example. The word that the example has in backquotes needs it to become `kind`."""

    __slots__ = ("example", "kind", "name", "step")

    def __init__(self, name: str, example: str, kind: str, step: Step) -> None:
        self.name = name
        self.example = example
        self.kind = kind
        self.step = step

    def __call__(self, shape: str) -> str:
        return self.step(shape)


def replace(source: str, replacement: str | Callable[[Match[str]], str]) -> Step:
    """Replaces each match."""
    return lambda shape: pattern(source).sub(replacement, shape)  # Loaded when first needed: `given` may spare it.


def within(source: str, *rules: Step) -> Step:
    """Applies `rules` to each match alone."""
    results = Memo(chain(*rules))
    return replace(source, lambda match: results[match[0]])


def swap(old: str, new: str) -> Step:
    """Replaces a fixed run, many times faster than a pattern would."""
    return lambda shape: shape.replace(old, new)


def given(run: str, inner: Step) -> Step:
    """Spares a rule, and the loading of its patterns, where the run that it needs is absent."""
    return lambda shape: inner(shape) if run in shape else shape


def in_statements_with(source: str, inner: Step) -> Step:
    """Spares a slow rule the statements in which a quick pattern finds nothing."""

    def apply(shape: str) -> str:
        search, done = pattern(source).search, 0
        pieces: list[str] = []
        while found := search(shape, done):
            start, end = shape.rindex(";", 0, found.start()), shape.index(";", found.start())
            pieces += shape[done:start], inner(shape[start : end + 1])[:-1]
            done = end
        return "".join(pieces) + shape[done:]

    return apply


def recast(kinds: str, kind: str) -> Step:
    """Turns all of `kinds` into `kind`."""

    def apply(shape: str) -> str:
        for each in kinds:
            shape = shape.replace(each, kind)
        return shape

    return apply


def last(source: str, kind: str) -> Step:
    """Turns the word that ends each match into `kind`."""
    return replace(source, lambda match: match[0][:-1] + kind)


def repeated(inner: Step, times: int) -> Step:
    """Applies a rule until it changes nothing, for what nests."""

    def apply(shape: str) -> str:
        for _ in range(times):
            before, shape = shape, inner(shape)
            if shape == before:
                break
        return shape

    return apply


def chain(*rules: Step) -> Step:
    def apply(shape: str) -> str:
        for each in rules:
            shape = each(shape)
        return shape

    return apply


class Deferred:
    """Rules that can change only a shape with one of `signs` in it. They are loaded for the first such shape."""

    def __init__(self, signs: str, load: Callable[[], Sequence[Rule]]) -> None:
        self.signs = signs
        self.load = load
        self._step: Step | None = None

    def __call__(self, shape: str) -> str:
        if not any(map(shape.__contains__, self.signs)):
            return shape
        self._step = self._step or chain(*(rule.step for rule in self.load()))
        return self._step(shape)


class Grammar:
    def __init__(self, rules: Sequence[Step]) -> None:
        self.rules = rules
        self._rules = chain(*(each.step if isinstance(each, Rule) else each for each in rules))
        self._known: dict[str, str] = {}
        self._size = 0

    def refine(self, gap_shapes: list[str], kinds: str) -> str:
        """The kind of each word once the rules have run. They do not see comments or directives."""
        shape = interleave(gap_shapes, kinds)
        pieces = _UNSEEN.split(kinds)
        if len(pieces) == 1:
            return self._kinds(shape)
        refined = self._kinds(shape.encode("latin-1").translate(None, _UNSEEN_BYTES).decode("latin-1"))
        bounds = pairwise(accumulate(map(len, pieces[::2]), initial=0))
        pieces[::2] = map(refined.__getitem__, starmap(slice, bounds))
        return "".join(pieces)

    def _kinds(self, shape: str) -> str:
        if self._size > _MOST_REMEMBERED:
            self._known, self._size = {}, 0
        known = self._known
        statements = shape.split(";")
        if new := dict.fromkeys(filterfalse(known.__contains__, statements)):
            batch = ";" + ";".join(new) + ";"
            refined = revealed(self._rules(batch)).translate(None, _SIGNS).decode("latin-1")
            known.update(zip(new, refined[1:-1].split(";"), strict=True))
            self._size += len(batch) + 16 * len(new)
        return "".join(map(known.__getitem__, statements))
