"""Every rule does what its example shows, and no other rule does it instead."""

import random

import pytest
from trace_rules import loaded, ready_scanner, trace

from hlview.syntax.c.rules.order import GROUPS
from hlview.syntax.c.scanner import SETTLED_ALONE
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine import letters, signs
from hlview.syntax.engine.grammar import Grammar, Rule
from hlview.syntax.languages.records import CPP, GPU_DIALECTS, C
from hlview.syntax.languages.registry import OWN_LANGUAGES


def named_rules():
    """Each rule once, with the first language that has it."""
    languages = {}
    for language in OWN_LANGUAGES:
        if hasattr(language, "scanner") and hasattr(scanner := ready_scanner(language), "grammar"):
            for rule in scanner.grammar.rules:
                if isinstance(rule, Rule):
                    languages.setdefault(rule, []).append(language)
    return languages


RULES = named_rules()


def kind_in_example(rule, language, without=None):
    before, _, after = rule.example.partition("`")
    scanner = ready_scanner(language)
    scanner.grammar = Grammar([each for each in scanner.grammar.rules if each is not without])
    return scanner.scan(before + after.replace("`", "") + "\n").painted()[len(before)]


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_a_rule_is_needed_for_its_example(rule):
    languages = [language for language in RULES[rule] if kind_in_example(rule, language) == rule.kind]
    assert languages, "the example does not come out as the rule says"
    assert any(kind_in_example(rule, language, without=rule) != rule.kind for language in languages)


def test_every_rule_of_c_has_a_name_of_its_own():
    rules = [rule for group in GROUPS.values() for rule in loaded(group)]
    assert set(rules) <= set(RULES)
    assert len({rule.name for rule in rules}) == len(rules)


def test_deferred_rules_change_no_shape_that_lacks_their_signs():
    (deferred,) = GROUPS["functions"]
    alphabet = [each for each in (*k.CLASS_OF, *signs.ALL * 3) if each not in deferred.signs + k.UNSEEN]
    alphabet += map(letters.hide, "(<>)" + k.NAME)
    generator = random.Random(1)
    shape = ";" + "".join(generator.choices(alphabet, k=300_000)) + ";"
    assert [rule.name for rule in deferred.load() if rule(shape) != shape] == []


@pytest.mark.parametrize("dialect", [C, CPP, *GPU_DIALECTS], ids=lambda dialect: dialect.name)
def test_no_rule_changes_a_macros_lone_value(dialect):
    scanner = dialect.scanner({})
    words = ["1", "0x1p3f", "SOME_NAME", *filter(str.isidentifier, dialect.vocabulary({}))]
    settled = {word: kind for word in words if (kind := scanner._kinds_of([word])) in SETTLED_ALONE}
    assert {"1", "SOME_NAME"} <= set(settled)
    assert {word: scanner.scan(word).kinds for word in settled} == settled


def test_the_trace_names_each_rule_that_changes_a_shape():
    assert trace("a = p->get<Box>();") == [
        ("", "NAME = NAME ARROW NAME < CAPITALISED > ( )"),
        ("from here on, an arrow is a dot", "NAME = NAME . NAME < CAPITALISED > ( )"),
        ("a member, even if a built-in has its name", "NAME = NAME . MEMBER < CAPITALISED > ( )"),
        ("a template and its arguments, from the inside out", "NAME = NAME . METHOD_CALL «< TYPE >» ( )"),
    ]


def test_every_letter_is_safe_in_a_pattern():
    every = "".join(map(letters.nth, range(letters.MOST_KINDS)))
    assert len(set(every)) == len(every)
    assert not set(every) & set(signs.ALL + "\0\\^$*+-|")
    assert not any(map(str.isspace, every))
    assert letters.revealed(letters.hide(every)) == every.encode("latin-1")
    assert all(k.unchanged(kind.translate(letters.variant_table(3))) == kind for kind in k.CLASS_OF)
    with pytest.raises(OverflowError, match="room for"):
        letters.nth(letters.MOST_KINDS)
