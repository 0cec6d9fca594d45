"""The groups of rules, in the order that they run."""

from hlview.syntax.c.rules import calls, functions, keywords, members, types, words
from hlview.syntax.c.traits import Traits
from hlview.syntax.engine.grammar import Rule

GROUPS = {
    "words": words.RULES,
    "members": members.RULES,
    "keywords": keywords.RULES,
    "calls": calls.RULES,
    "functions": functions.RULES,
    "types": types.RULES,
    "end": (),
}


def rules_for(traits: Traits) -> list[Rule]:
    extra = traits.extra_rules()
    return [rule for name, rules in GROUPS.items() for rule in (*extra.get(name, ()), *rules)]
