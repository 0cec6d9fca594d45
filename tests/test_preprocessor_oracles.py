"""Seeded comparisons of dimming and expansion with real preprocessors."""

import random
import re
import subprocess

import pytest
from support import needs
from support.preprocessing import dimmed_lines

from hlview.base.settings import Settings
from hlview.structure.preprocessor.expander import ExpansionError, expand
from hlview.structure.preprocessor.macros import parse_macro
from hlview.structure.preprocessor.tokens import tokens_of

NAMES = ["A", "B", "C", "D"]
SIGNS = ["&&", "||", "+", "-", "*", "<", "==", "!=", ">=", "&", "|"]


class Program:
    """A file of conditionals, and its headers. Each line of code says its own number."""

    def __init__(self, generator, write, folder):
        self.random = generator
        self.headers = []
        for number in range(3):
            lines = self.lines(1, 5)
            guards = [["#pragma once"], [f"#ifndef H{number}_H", f"#define H{number}_H"], []][number]
            write(f"{folder}/h{number}.h", "\n".join([*guards, *lines, *["#endif"] * (number == 1), ""]))
            self.headers.append(f"h{number}.h")
        text = "\n".join(["#define F(x) x || 1", "#define G(x, y) ((x) + y)", *self.lines(3, 12), ""])
        lines = [f"line_{number};" if line == "code;" else line for number, line in enumerate(text.split("\n"), 1)]
        self.code = {number for number, line in enumerate(lines, 1) if line.startswith("line_")}
        self.path = write(f"{folder}/k.c", "\n".join(lines))

    def expression(self, depth, names=NAMES):
        pick = self.random.choice
        if depth <= 0:
            return pick(["0", "1", "2", "1u", "-1", *names, *names])
        left, right = self.expression(depth - 1, names), self.expression(self.random.randrange(depth), names)
        forms = [f"{left} {pick(SIGNS)} {right}"] * 4 + [f"({left})", f"!{left}", f"({left} ? {right} : 2)"]
        plain = self.expression(depth - 1, NAMES[1:])
        tests = [f"defined({pick(NAMES)})", f"!defined {pick(NAMES)}", f"defined({pick(NAMES)}) && {left}"]
        return pick(forms + [*tests, f"F({plain})", f"G({plain}, {pick(NAMES)})"] * (names is NAMES))

    def directive(self, name, operand=""):
        forms = ["#{} {}"] * 8 + ["  # {} {} // note", "# /* a */ {} /* b\n*/ {}", "#\\\n{} \\\n {}", "/* c */ #{} {}"]
        return self.random.choice(forms).format(name, operand)

    def condition(self, prefix):
        form = self.random.choice(["if", "if", "ifdef", "ifndef"] if not prefix else ["if"])
        operand = self.expression(self.random.randrange(3)) if form == "if" else self.random.choice(NAMES)
        return self.directive(prefix + form, operand)

    def lines(self, depth, count):
        lines = []
        for _ in range(count):
            name, roll = self.random.choice(NAMES), self.random.random()
            if roll < 0.4 and depth:
                lines += [self.condition(""), "code;", *self.lines(depth - 1, 2)]
                for _ in range(self.random.choice([0, 0, 1, 2])):
                    lines += [self.condition("el"), "code;", *self.lines(depth - 1, 1)]
                lines += [self.directive("else"), "code;", *self.lines(depth - 1, 1)] * (self.random.random() < 0.6)
                lines.append(self.directive("endif"))
            elif roll < 0.65:
                body = self.expression(self.random.randrange(2), NAMES[:2])
                lines += [f"#undef {name}", self.directive("define", f"{name} {body}")]
            elif roll < 0.72:
                lines.append(self.directive("undef", name))
            elif roll < 0.85:
                lines.append(f'#pragma {self.random.choice(["push", "pop"])}_macro("{name}")')
            elif self.headers:
                lines.append(f'#include "{self.random.choice(self.headers)}"')
        return lines

    def live_lines(self, defines):
        flags = [f"-D{define}" for define in defines]
        output = subprocess.run(["cpp", "-w", "-P", *flags, self.path], capture_output=True, text=True, check=True)
        return {int(number) for number in re.findall(r"line_(\d+)", output.stdout)}


@needs("cpp")
@pytest.mark.parametrize("seed", range(4))
def test_live_code_is_never_dimmed_and_exact_flags_dim_all_the_rest(seed, write):
    generator = random.Random(seed)
    dimmed_in_doubt = 0
    for number in range(20):
        program = Program(generator, write, f"p{number}")
        given = (f"A={generator.randrange(3)}",)
        exact = dimmed_lines(program.path, Settings(defines=given, exact=True))
        assert exact & program.code == program.code - program.live_lines(given), program.path
        dimmed = dimmed_lines(program.path, Settings(defines=given)) & program.code
        unread = dimmed_lines(program.path, Settings(defines=given), headers=False)
        literal = dimmed_lines(program.path, Settings())
        for _ in range(5):
            others = [f"{name}={generator.randrange(3)}" for name in NAMES[1:] if generator.random() < 0.6]
            assert not (dimmed | unread | literal) & program.live_lines([*given, *others]), (program.path, others)
        dimmed_in_doubt += len(dimmed)
    assert dimmed_in_doubt > 100


def random_definitions(generator, suffix):
    """Macros that call, paste and quote each other, with a use of them."""
    names = [f"{name}{suffix}" for name in "OPFGHV"]
    parameters = dict(zip(names, [None, None, ["a"], ["a", "b"], [], ["a", "..."]], strict=True))

    def words(own, count, depth=0):
        own = ["__VA_ARGS__" if name == "..." else name for name in own]
        pieces = []
        for _ in range(count):
            name, roll = generator.choice(names), generator.random()
            if roll < 0.35 and parameters[name] is not None and depth < 2:
                count = len(parameters[name]) + (generator.randrange(-1, 2) if name[0] == "V" else 0)
                inside = ",".join(words(own, generator.randrange(3), depth + 1) for _ in range(count))
                pieces.append(f"{name}({inside})")
            elif roll < 0.6 and own:
                one, other = generator.choice(own), generator.choice(own)
                forms = [one, one, f"#{one}", f"{one}##{other}", f"x ## {one}", f"({one})"]
                variadic = [f"__VA_OPT__(y {one})", "q(0, ##__VA_ARGS__)", f"#__VA_OPT__({one})", "z##__VA_OPT__(1)"]
                pieces.append(generator.choice(forms + variadic * ("__VA_ARGS__" in own)))
            else:
                pieces.append(generator.choice([name, name, "x", "1", "+", "-", '"s\\n"', "(x)"]))
        return " ".join(pieces)

    heads = {name: name if own is None else f"{name}({', '.join(own)})" for name, own in parameters.items()}
    return [f"{heads[name]} {words(own or [], generator.randrange(4))}" for name, own in parameters.items()], words(
        [], 4
    )


@needs("clang-16")
def test_expansions_have_the_tokens_that_clang_gives(write):
    generator = random.Random(5)
    cases = [random_definitions(generator, number) for number in range(1500)]
    lines = [line for macros, use in cases for line in (*(f"#define {macro}" for macro in macros), f"{use} ; @")]
    command = ["clang-16", "-E", "-P", "-w", "-std=c++20", "-ferror-limit=0", write("m.cpp", "\n".join(lines) + "\n")]
    clang = subprocess.run(command, capture_output=True, text=True)
    refused = {(int(line) - 1) // 7 for line in re.findall(r"m\.cpp:(\d+):\d+: error", clang.stderr)}
    assert len(refused) < len(cases) / 3
    for number, ((macros, use), wanted) in enumerate(zip(cases, clang.stdout.split("@")[:-1], strict=True)):
        if number not in refused:
            ours = expand(use + " ;", {macro.name: macro for macro in map(parse_macro, macros)}.get)
            assert spellings(ours) == spellings(wanted), (macros, use)


def spellings(text):
    return [token.text for token in tokens_of(text)]


def test_any_text_is_expanded_or_refused():
    generator = random.Random(6)
    words = [*"ABCab(),,()# '\"\\\n", "##", "...", "__VA_OPT__", "__VA_ARGS__", "/*", 'R"(', "\0", "é", "defined", "1"]
    refusals = 0
    for _ in range(4000):
        texts = [name + generator.choice(["", " ", "(a)", "(a,b)", "(...)", "(a...)", "("]) for name in "ABC"]
        texts = [text + "".join(generator.choices(words, k=generator.randrange(7))) for text in texts]
        macros = {macro.name: macro for macro in map(parse_macro, texts) if macro}
        try:
            assert isinstance(expand(" ".join(generator.choices(words[:11], k=9)), macros.get), str)
        except ExpansionError:
            refusals += 1
    assert 100 < refusals < 3000
