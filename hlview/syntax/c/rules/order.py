"""The groups of rules, in the order that they run."""

from collections.abc import Sequence

from hlview.syntax.c.rules import calls, keywords, members, types, words
from hlview.syntax.c.traits import Traits
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.grammar import Deferred, Rule, Step


def _functions() -> Sequence[Rule]:
    from hlview.syntax.c.rules.functions import RULES

    return RULES


GROUPS: dict[str, Sequence[Step]] = {
    "words": words.RULES,
    "members": members.RULES,
    "keywords": keywords.RULES,
    "calls": calls.RULES,
    # These are the most, and few directives or first lines need them.
    "functions": [Deferred("()[" + k.REQUIRES + k.KERNEL_QUALIFIER, _functions)],
    "types": types.RULES,
    "end": (),
}


def rules_for(traits: Traits) -> list[Step]:
    extra = traits.extra_rules()
    steps: list[Step] = []
    for name, rules in GROUPS.items():
        steps += *extra.get(name, ()), *rules
    return steps
