"""A long input is printed by several processes, and nobody can tell."""

import random
from itertools import pairwise

import pytest
from support import EXAMPLES
from support.fragments import FRAGMENTS

from hlview.base.settings import Settings
from hlview.project.reading import highlighter_for
from hlview.syntax.engine.spans import Spans
from hlview.syntax.languages.registry import language_named


def painted_lines(text, language):
    return Spans.join(highlighter_for("", Settings(language=language)).spans([text])).painted().split("\n")


@pytest.mark.parametrize("language", ["cuda", "cpp", "metal", "ptx"])
def test_what_follows_a_seam_reads_as_it_did_in_the_whole(language):
    generator = random.Random(6)
    lines = [
        "#if 0\n", "#if 1\n", "#else\n", "#endif\n", "#define K __global__\n", "#define K 1\n", "K void f();\n",
        "#define F(a) __global__ a;\n", "F(x) g();\n", "/* a;\n", "*/\n", "x; #if 0\n", 'R"(;\n', ')";\n',
        "a;\n", "a;\n", "s = STR(kernel void f() {\n", "});\n", "k<<<a,\n", "b>>>();\n", "1'0", "R", "u8",
        "}", "\ufeff", "__global__ void g() {\n", 's += "kernel void f() {";\n', 's += "}";\n',
    ]  # fmt: skip
    found = 0
    for _ in range(200):
        text = "".join(generator.choices([*lines * 20, *FRAGMENTS], k=60)) + "\n"
        whole, seams = painted_lines(text, language), language_named(language).scanner({}).seams()
        line_ends = [index + 1 for index, each in enumerate(text) if each == "\n"]
        for start, end in pairwise(sorted({0, *generator.choices(line_ends, k=3)})):
            if offset := seams.last_in(text[start:end]):
                rest = painted_lines(seams.lead + text[start + offset :], language)[seams.lead.count("\n") :]
                assert rest == whole[text.count("\n", 0, start + offset) :], text
                found += 1
    assert found > 50


@pytest.mark.parametrize("line", ["}#include <a>", "}#ifndef A", "/**/#define A", "__global__ void f();"])
def test_seams_are_found_past_joined_files_and_kernels(line):
    text = f"a;\n{line}\nb;\n"
    assert language_named("cpp").scanner({}).seams().last_in(text) == len(text)


@pytest.fixture
def large(write):
    code = (EXAMPLES / "reduce.cu").read_text()
    text = "#define ENTRY __global__\n#if 1\n" + code * 250 + "#else\ndead();\n#endif\nENTRY void last() {}"
    return write("large.cu", text)


@pytest.mark.parametrize("options", ["-f", "-fn --terminal-width=40 -H 9000", "--format=json", "--format=html"])
def test_the_output_is_that_of_one_process(shell, large, options):
    result = shell(f"hlview {options} {large} | cksum; hlview {options} -r 1: {large} | cksum")
    together, alone = result.out.splitlines()
    assert (together, result.err) == (alone, "")


def test_so_is_that_of_a_pipe_that_stalls(shell, large):
    stalling = f"(head -c 150000 {large}; sleep 0.3; tail -c +150001 {large})"
    together, alone = shell(f"{stalling} | hlview -fn | cksum; hlview -fn -r 1: {large} | cksum").out.splitlines()
    assert together == alone


def test_a_reader_that_leaves_early_is_no_fault(shell, large):
    result = shell(f"(hlview -f {large}; echo $? >&2) | head -c 1")
    assert result.err == "0\n"


def test_a_full_disk_is_reported_once(shell, large):
    result = shell(f"hlview -f {large} > /dev/full; echo $?")
    assert (result.out, result.err.count("cannot write the output")) == ("1\n", 1)


def test_bad_bytes_are_reported_once(shell, large):
    result = shell(f"(printf '\\377'; cat {large}) > bad.cu; hlview -f bad.cu > /dev/null")
    assert result.err.count("not valid") == 1


@pytest.mark.parametrize("options", ["-fn", "--format=json"])
def test_many_files_and_their_faults_come_in_order(shell, write, options):
    for number in range(8):
        write(f"k{number}.cu", (EXAMPLES / "reduce.cu").read_text() * 6 * (number + 1))
    shell(r"printf '\0' > k2.cu; printf '\377' >> k5.cu")
    shared, alone = (shell(f"hlview {options} {lines} k?.cu 2>&1; echo $?").out for lines in ("", "-r 1:"))
    assert shared == alone
    assert (shared.count("hlview: k"), shared[-2:]) == (2, "1\n")


@pytest.mark.parametrize("allowed", [0, 1])
def test_a_limit_on_processes_loses_nothing(shell, write, large, allowed):
    program = f"""
import os
from hlview.__main__ import main
forks = [os.fork] * {allowed}
os.fork = lambda: forks.pop()() if forks else os.read(-1, 1)
main()
"""
    result = shell(f"python {write('limited.py', program)} -f {large} | cksum; hlview -f -r 1: {large} | cksum")
    limited, alone = result.out.splitlines()
    assert (limited, result.err) == (alone, "")
