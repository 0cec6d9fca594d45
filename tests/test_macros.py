"""`--expand` and `--peek`."""

import pytest

from hlview.project.expansion import in_statements

HEADER = """\
#pragma once
// Threads in a block.
#define THREADS (WARPS * 32)
#ifndef WARPS
#define WARPS 4
#endif
#define CHECK(call, ...) do { if (call) fail(#call __VA_OPT__(,) __VA_ARGS__); } while (0)
#define NAMED(a) a##_kernel

/** Adds two. */
__device__ int add(int a, int b) { return a + b; }
"""
SOURCE = """\
#include "h.cuh"
__global__ void NAMED(fill)(int* p) {
    p[THREADS] = add(__LINE__, 1); // THREADS
    CHECK(f(WARPS,
#if 0
            dead,
#endif
            "x"), 2);
    /* THREADS
       THREADS */ __syncthreads();
#if defined(WARPS) && THREADS > 128
#if INNER
#endif
#elif FAST
#else
#endif
}
#undef THREADS
#define TWICE(WARPS) WARPS + CHECK
int THREADS;
"""


@pytest.fixture(autouse=True)
def project(write):
    write("h.cuh", HEADER), write("k.cu", SOURCE)


@pytest.mark.parametrize(
    ("line", "text"),
    [
        (2, "__global__ void fill_kernel(int* p) {"),
        (3, "    p[(4 * 32)] = add(3, 1);"),
        (4, r'    do { if (f(4, "x")) fail("f(WARPS, \"x\")" , 2); } while (0);'),
        (10, "                  __syncthreads();"),
        (11, "#if defined(WARPS) && (4 * 32) > 128"),
        (19, "#define TWICE(WARPS) WARPS + CHECK"),
        (20, "int THREADS;"),
    ],
)
def test_expanding_a_line(hlview, line, text):
    [found] = hlview("--expand", f"k.cu:{line}", "--format=json").objects
    assert (found["line"], found["text"]) == (line, text)


def test_an_expansion_follows_the_flags_and_says_when_it_is_only_likely(hlview):
    likely, given = hlview("--expand", "k.cu:3"), hlview("--expand", "k.cu:3", "-DWARPS=8")
    assert "(4 * 32)" in likely.plain and "depends on WARPS" in likely.err
    assert ("(8 * 32)" in given.plain, given.err, hlview("--expand", "k.cu:3", "--exact").err) == (True, "", "")


@pytest.mark.parametrize(
    "step", ["#define M{0}(x) M{1}(x) M{1}(x)", "#define M{0}(x) M{1}(x##x)", "#define M{0}(x) M{1}(#x #x)"]
)
def test_an_expansion_that_explodes_is_refused(hlview, write, step):
    lines = [step.format(level, level + 1) for level in range(40)]
    result = hlview("--expand", write("x.cu", "\n".join([*lines, "M0(a)\n#if M0(a)\n#endif\n"])) + ":41", "--exact")
    assert (result.status, result.out) == (1, "")
    assert "x.cu:41: the expansion of M0 is too large" in result.err


@pytest.mark.parametrize(
    ("place", "status", "message"),
    [
        ("k.cu", 2, "takes a place"),
        ("k.cu:99", 1, "no line 99"),
        ("gone.cu:1", 1, "no such file"),
        ("open.cu:2", 1, "never closed"),
        ("open.cu:3", 1, "takes 1 argument, not 2"),
    ],
)
def test_wrong_places(hlview, write, place, status, message):
    write("open.cu", "#define F(a) a\nF(1\nF(1, 2)\n")
    result = hlview("--expand", place)
    assert result.status == status and message in result.err


def test_a_long_expansion_is_broken_into_statements():
    rows = in_statements(" do { for (;;) { int a[] = {1, 2}; f(); } } while (0); g();")
    assert rows == [" do {", "   for (;;) {", "     int a[] = {1, 2};", "     f();", "   }", " } while (0);", " g();"]


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        ("k.cu:3:7", ["h.cuh:3", "// Threads in a block.", "(4 * 32)", "That is 128.", "depends on WARPS"]),
        ("k.cu:3:7 -DWARPS=2", ["That is 64."]),
        ("k.cu:4", ["#define CHECK(call, ...)", "if (f(4, "]),
        ("k.cu:3:18", ["add (device)", "h.cuh:11", "/** Adds two. */", "return a + b;"]),
        ("k.cu:3:5", ["p (parameter)", "k.cu:2"]),
        ("k.cu:10:20", ["__syncthreads", "CUDA"]),
        ("k.cu:11", ["#if at line 11 is undecided", "-D or -U for WARPS"]),
        ("k.cu:11 --exact", ["#if at line 11 is dead", "WARPS is 4 (h.cuh:5)", "line 15: live"]),
        ("k.cu:12 --exact", ["#if at line 11 is dead"]),
        ("k.cu:15 -DWARPS=8", ["dead, since an earlier branch is taken", "WARPS is 8 (-D WARPS=8)"]),
        ("k.cu:15 -DWARPS=1", ["#else at line 15 is undecided", "-D or -U for FAST"]),
        ("k.cu:11:23", ["THREADS (macro)"]),
    ],
)
def test_peeking(hlview, arguments, shown):
    text = hlview("--peek", *arguments.split()).plain
    assert [each for each in shown if each not in text] == [], text


def test_peeking_as_json(hlview):
    [found] = hlview("--peek", "k.cu:14", "-DWARPS=1", "--format=json").objects
    assert (found["kind"], found["state"], found["deciders"]) == ("condition", "undecided", ["FAST"])


@pytest.mark.parametrize("option", ["--expand", "--peek"])
def test_no_control_character_gets_through(hlview, write, option):
    write("e\x1b[2J.h", '// \x1b]0;x\x07\n#define E "\x1b[2J"\n')
    result = hlview(option, write("c.cu", '#include "e\x1b[2J.h"\n#include "\x1b[2J"\nE\n') + ":3", "--color=never")
    assert "␛" in result.out and "\x1b" not in result.out + result.err
