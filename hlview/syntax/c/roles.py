"""Finds the role of each word in a block of code, once its first kind is known."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

from hlview.syntax.c.library_words import with_library_words
from hlview.syntax.c.rules.order import rules_for
from hlview.syntax.c.traits import Traits
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.grammar import Grammar
from hlview.syntax.engine.signs import shape_of_gap


@cache
def grammar_for(traits: Traits) -> Grammar:
    return Grammar(rules_for(traits))


def with_roles(
    gaps: list[str], words: list[str], kinds: str, grammar: Grammar, traits: Traits, vocabulary: Mapping[str, str]
) -> str:
    signs = list(map(shape_of_gap.__getitem__, gaps))
    signs[0] = shape_of_gap["\n" + gaps[0]]  # As it would read in the middle of a block.
    kinds = grammar.refine(signs, kinds)
    if traits.has_library_words:
        kinds = with_library_words(gaps, words, kinds, vocabulary)
    if traits.revise:
        kinds = traits.revise(gaps, words, kinds, vocabulary)
    return kinds if traits.host_side else kinds.replace(k.DECLARED_FUNCTION, k.DECLARED_DEVICE_FUNCTION)
