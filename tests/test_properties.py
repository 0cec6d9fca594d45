"""Seeded property tests: the spans join back, and do not depend on where the input was cut."""

import random

import pytest
from support import EXAMPLES
from support.fragments import FRAGMENTS
from support.preprocessing import evaluate

from hlview.base.settings import Settings
from hlview.project.reading import highlighter_for
from hlview.structure.outline import outline_of
from hlview.syntax.engine import blocks
from hlview.syntax.engine.spans import Spans

LANGUAGES = ["cuda", "opencl", "ptx", "python", "diff"]


def soup(generator, size):
    return "".join(generator.choices(FRAGMENTS, k=size))


def scanned(language, chunks):
    return list(highlighter_for("", Settings(language=language)).spans(chunks))


def cut_at_random(generator, text):
    chunks = [""]
    for line in text.split("\n")[:-1]:
        chunks += [""] * (generator.random() < 0.4 and bool(chunks[-1]))
        chunks[-1] += line + "\n"
    return list(filter(None, chunks))


@pytest.mark.parametrize("language", LANGUAGES)
def test_spans_join_back_even_when_the_input_stalls(language):
    generator = random.Random(1)
    for _ in range(150):
        text = soup(generator, 80) + "\n"
        chunks = [each for chunk in cut_at_random(generator, text) for each in (chunk, "")]
        for found in (scanned(language, [text]), scanned(language, chunks)):
            whole = Spans.join(found)
            assert whole.text() == text
            assert len(whole.kinds) == len(whole.words)
            assert "\n" not in "".join(whole.words)
            assert all(1 <= symbol.line <= symbol.end <= text.count("\n") for symbol in outline_of(found))


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("longest_statement", [40, blocks.LONGEST_STATEMENT])
def test_the_result_does_not_depend_on_the_cuts(language, longest_statement, monkeypatch):
    monkeypatch.setattr(blocks, "LONGEST_STATEMENT", longest_statement)
    generator = random.Random(2)
    texts = [path.read_text() for path in EXAMPLES.iterdir()] + [soup(generator, 120) + "\n" for _ in range(150)]
    for text in texts:
        whole = Spans.join(scanned(language, [text]))
        assert whole.text() == text
        assert Spans.join(scanned(language, cut_at_random(generator, text))).painted() == whole.painted(), text


@pytest.mark.parametrize(
    ("opener", "line", "closer"), [("/*", "int x;", "*/"), ('R"a(', 'x)";', ')a"'), ("//\\", "x;\\", "")]
)
def test_a_word_longer_than_a_statement_may_be_keeps_its_class(opener, line, closer, monkeypatch):
    text = f"{opener}\n" + f"{line}\n" * 50 + f"{closer}\nint y;\n"
    expected = Spans.join(scanned("cuda", [text])).painted()
    monkeypatch.setattr(blocks, "LONGEST_STATEMENT", 40)
    assert Spans.join(scanned("cuda", [text])).painted() == expected


def test_a_known_condition_is_true_whatever_the_unknown_macros_are():
    generator = random.Random(3)

    def expression(depth):
        if not depth:
            return generator.choice(["0", "1", "2", "X", "defined(X)", "!X", "-1"])
        sign = generator.choice(["&&", "||", "+", "*", "<", "==", "&", "?1:"])
        return f"({expression(depth - 1)} {sign} {expression(generator.randrange(depth))})"

    known = [(text, value) for text in (expression(3) for _ in range(500)) if (value := evaluate(text, {})) is not None]
    assert len(known) > 100
    for text, value in known:
        assert all(evaluate(text, {"X": meaning}) == value for meaning in (None, "0", "1", "7")), text


@pytest.mark.parametrize(
    ("condition", "value"),
    [
        ("-1 < 0u", False), ("-7 / 2 == -3 && -7 % 2 == -1", True), ("010 == 8 && 0x10 == 0b10000", True),
        ("SUM * 3 == 7", True), ("1 / 0", None), ("1 << 99", None), ("F(1, (2)) || 1", True), ("SELF", False),
        ("", None), ("1 +", None), ("(" * 999 + "1" + ")" * 999, None), ("__import__('os')", None),
    ],
)  # fmt: skip
def test_conditions_follow_c(condition, value):
    assert evaluate(condition, {"SUM": "1 + 2", "SELF": "SELF"}) is value


@pytest.mark.parametrize("opener", ["(", "{", "a<", "[", "#if A\n", "f(", "struct a {"])
def test_deep_nesting(opener):
    text = opener * 20_000 + "\n__global__ void k() {}\n"
    assert "k" in [symbol.name for symbol in outline_of(scanned("cuda", [text]))]
