"""The rules that give names in C and C++ their roles. `idioms` says how to read one.

Where a shape could be a declaration or an expression, the name is left as it is.
"""

from hlview.syntax.c.rules import calls, functions, keywords, members, types, words
from hlview.syntax.c.traits import Traits
from hlview.syntax.engine.grammar import Rule

# In the order that they run.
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
