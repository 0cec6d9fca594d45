"""Splices, comments inside directives and very long lines, as a compiler reads them."""

import random
import re
import subprocess

import pytest
from support import needs

from hlview.syntax.c.directives import head_of
from hlview.syntax.engine import abridging, long_lines
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import Spans
from hlview.syntax.languages.registry import language_named


def scanned(text, language="cuda"):
    spans = Spans.join(language_named(language).stream([text], {}))
    assert spans.text() == text
    return spans


def class_at(text, word):
    return k.class_of(scanned(text).painted()[text.index(word)])


@pytest.mark.parametrize("blanks", ["", " ", " \t "])
@pytest.mark.parametrize(
    ("text", "word", "wanted"),
    [
        ("// note@int x;\n", "int", "comment"),
        ('s = "a@int";\n', "int", "string"),
        ('s = "a\\@"; int x";\n', "int", "string"),
        ("#define F(a) @ a + 1\n", "a +", "parameter"),
        ("#define F@(a) a + 1\n", "a +", "parameter"),
        ("__glo@bal__ void k() {}\n", "k", "gpu.kernel"),
        ("/* note *@/ int x;\n", "int", "type.builtin"),
        ("/@* int */\n", "int", "comment"),
        ("/@/ int\n", "int", "comment"),
        ("// note \\ x\nint y;\n", "int", "type.builtin"),
    ],
)
def test_a_backslash_splices_even_before_blanks(text, word, wanted, blanks):
    assert class_at(text.replace("@", f"\\{blanks}\n"), word) == wanted


@needs("cpp")
def test_the_code_that_is_left_is_what_cpp_leaves():
    generator = random.Random(4)
    pieces = ["w", "w", " ", "/* w ", "*/ ", "// w", '"w', '\\"', "\\\n", "\\ \n", "\\\t \n", "\n", "\n", "*", "/"]
    texts = []
    for _ in range(300):
        lines = "".join(generator.choices(pieces, k=12)) + "\n\n/**/\n"
        texts.append(re.sub("w", lambda _: f" w{generator.randrange(10**9)} ", lines))
    text = "".join(texts)
    output = subprocess.run(["cpp", "-P", "-w"], input=text, capture_output=True, text=True, check=True).stdout
    spans = scanned(text)
    kept = (word for word, kind in zip(spans.words, spans.kinds, strict=True) if kind not in k.kinds_of("comment"))
    assert re.findall(r"w\d+", " ".join(kept)) == re.findall(r"w\d+", output)


@pytest.mark.parametrize(
    ("directive", "name", "operand"),
    [
        ("#define X 1", "define", "X"),
        ("# /* why */ define /* TODO */ X 1", "define", "X"),
        ("#/* a\nb */ifdef/**/X", "ifdef", "X"),
        ("#\\\n  un\\ \ndef \\\nX", "undef", "X"),
        ("%: /**/ include /**/ <a.h>", "include", "<a.h>"),
        ("# /* done */ endif", "endif", ""),
        ("# // nothing", "", ""),
    ],
)
def test_a_directive_is_found_through_comments_and_splices(directive, name, operand):
    spans = scanned(directive + "\n")
    found, index = head_of(spans, 0)
    assert (spans.kinds[0], found, spans.words[index]) == (k.DIRECTIVE, name, operand)
    assert spans.kinds[index] in (k.DEFINED_MACRO, k.MACRO, k.HEADER, k.DIRECTIVE_END)


def test_a_qualifier_macro_is_learnt_through_comments():
    assert class_at("# /**/ define /**/ ENTRY __global__\nENTRY void k() {}\n", "k()") == "gpu.kernel"


LONG_LINES = [
    ("/* ", "x; ", ""), ("/* ", '" ', "*/"), ("// ", "/* ", ""), ("// ", "x ", "\\"), ('s = "', "/* ", '";'),
    ('s = "', '\\"', '";'), ('s = "', "\\\\", '"; /*'), ('s = "', "x", "\\"), ('s = R"a(', '")', ""),
    ('s = R"a(', "x", ')a";'), ("t[] = {", '"/*", ', "};"), ("t[] = {", "{1, '\"'}, ", ""), ("#define T ", "1, ", "\\"),
    ("#define T ", '"a", ', "/* " + "x " * 5000), ("", "f(x); ", "__global__ void"), ("", " ", "/*"),
    ("/*\n", "' \" ", "*/ int"), ('R"(\n', "/* ", ')";'), ("", "a = 1; " * 2000 + "/* " + "b " * 2000 + "*/", ""),
]  # fmt: skip


@pytest.mark.parametrize(("start", "filler", "end"), LONG_LINES, ids=range(len(LONG_LINES)))
def test_a_long_line_does_not_change_how_later_lines_read(start, filler, end, monkeypatch):
    monkeypatch.setattr(abridging, "_WINDOW", 10_000)
    line = start + filler * (60_000 // len(filler)) + end + "\n"
    text = line + 'k() {}\n__global__ void a() {}\n*/ )a";\n__global__ void b() {}\n'
    expected = scanned(text).painted()
    monkeypatch.setattr(long_lines, "LONGEST_COLOURED_LINE", 30_000)
    spans = scanned(text)
    assert spans.painted()[len(line) :] == expected[len(line) :]
    assert len(spans.words) < 10_000


def test_the_braces_that_a_long_line_leaves_open_still_count():
    statements = "if (a) { b[0] = '{'; } " * 8000
    spans = scanned(f"{statements} void f() {{ {statements} if (c) {{ {statements}\n")
    signs = "".join(spans.gaps)
    assert signs.count("{") - signs.count("}") == 2
    assert len(spans.words) < 10_000


def test_what_one_file_teaches_does_not_reach_the_next():
    assert class_at("#define ENTRY __global__\nENTRY void k() {}\n", "k()") == "gpu.kernel"
    assert class_at("ENTRY void k() {}\n", "k()") == "function.definition"
