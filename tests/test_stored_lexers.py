"""A Pygments lexer's rules, followed from the cache, give the tokens that Pygments gives."""

import inspect
import random
import re

import pytest
from pygments.lexers import find_lexer_class_by_name
from support import ROOT

from hlview.base.pattern_starts import starts_of
from hlview.syntax.foreign import pygments_lexer, stored_lexer
from hlview.syntax.foreign.lexers import lexer_for_file

STORED = ("python", "cmake", "bash", "markdown", "toml", "wgsl", "hlsl", "gas", "docker", "rust", "html", "matlab")


def texts(name):
    """Real text of a few kinds, and a jumble of the words that the lexer's own rules mention."""
    words = re.findall(r"\w+|\s|.", inspect.getsource(find_lexer_class_by_name(name))) + ["\u212a", "\xe9", "\n"] * 9
    yield "".join(random.Random(name).choices(words, k=3000)) + "\n"
    for path in ("README.md", "pyproject.toml", ".ci/run", "tests/test_stored_lexers.py"):
        yield (ROOT / path).read_text()[:4000] + "\n"


@pytest.mark.parametrize("name", STORED)
def test_the_tokens_are_those_of_pygments(name):
    assert stored_lexer._stored(name), "Pygments no longer keeps this lexer's rules where they were"
    for text in texts(name):
        expected = pygments_lexer.tokens_of(pygments_lexer.lexer_named(name), text)
        assert [each for each in stored_lexer.tokens_of(name, text) if each[1]] == [
            each for each in expected if each[1]
        ]


def test_a_lexer_with_code_of_its_own_is_left_to_pygments():
    assert not stored_lexer._stored("yaml")
    assert "".join(text for _, text in stored_lexer.tokens_of("yaml", "a: [1]\n")) == "a: [1]\n"


@pytest.mark.parametrize(
    "source",
    ["a?b", "(?i)x|\u212a", r"[^a\d]", r"\b(?<!\.)(?:\s|-)*[0-3]", r"[\W]", "(a|)(?=z)", r"(a)?(?(1)b|c)", "."],
)
def test_no_match_begins_with_another_character(source):
    texts = (chr(code) + rest for code in range(128) for rest in ("", "b", "0", "z"))
    assert {text[0] for text in texts if re.match(source, text)} <= set(starts_of(source, 0))


def test_few_characters_begin_a_keyword():
    assert starts_of(r"\b(?:if|else)\b", 0) == "ei"


@pytest.mark.parametrize(
    ("file", "name"), [("ls.1", "groff"), ("Makefile.am", "make"), ("x.php5", "php"), ("CMakeLists.txt", "cmake")]
)
def test_a_glob_of_any_form_finds_its_lexer(file, name):
    assert lexer_for_file(file).name == name


def test_python_is_shown_without_importing_pygments(shell, write):
    write("a.py", "def f(x):\n    return f'{x}'\n")
    command = "python -c 'from hlview.__main__ import main; main()' -f a.py"
    for _ in range(2):  # The first fills the cache.
        report = shell(f"XDG_CACHE_HOME=$PWD/cache PYTHONPROFILEIMPORTTIME=1 {command}").err
    assert "stored_lexer" in report
    assert "| pygments" not in report.replace("  ", "")
