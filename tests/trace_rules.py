"""Prints a statement's shape, by the names of its kinds, after each rule that changes it.

python -m tests.trace_rules [-l LANGUAGE] 'Box* p = grow<float>(q->size);'
"""

import argparse
from itertools import groupby

from hlview.syntax.engine import kinds, letters, signs
from hlview.syntax.engine.grammar import Deferred, Grammar
from hlview.syntax.languages.registry import language_named

NAMES = {
    value: name
    for module in (kinds, signs)
    for name, value in vars(module).items()
    if name.isupper() and isinstance(value, str) and len(value) == 1
}


def spelt(shape):
    """What is hidden stands between « and »."""
    parts = []
    for is_hidden, run in groupby(shape.removeprefix(";").removesuffix(";"), letters.variant_of):
        words = " ".join(NAMES.get(letter, letter) for letter in map(letters.base_of, run))
        parts.append(f"«{words}»" if is_hidden else words)
    return " ".join(parts)


def loaded(steps):
    return [rule for step in steps for rule in (step.load() if isinstance(step, Deferred) else [step])]


def ready_scanner(language):
    """One that has loaded all its rules."""
    scanner = language.scanner({})
    list(scanner.stream(["a;\n"]))
    if hasattr(scanner, "grammar"):
        scanner.grammar = Grammar(loaded(scanner.grammar.rules))
    return scanner


def trace(code, language="cuda"):
    """Pairs of a rule's name and the shape that it left. Each statement starts with one that has no name."""
    scanner = ready_scanner(language_named(language))
    rules, steps = scanner.grammar.rules, []

    def run_alone(statement):
        shape = f";{statement};"
        steps.append(("", spelt(shape)))
        for rule in rules:
            before, shape = shape, rule(shape)
            if shape != before:
                steps.append((getattr(rule, "name", "?"), spelt(shape)))
        return shape[1:-1]

    scanner.grammar = Grammar([lambda batch: ";".join(each and run_alone(each) for each in batch.split(";"))])
    scanner.scan(code + "\n")
    return steps


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("-l", "--language", default="cuda")
    parser.add_argument("code")
    arguments = parser.parse_args()
    for name, shape in trace(arguments.code, arguments.language):
        print(f"{name}:\n    {shape}" if name else f"\n    {shape}")
