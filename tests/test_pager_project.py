"""The keys that look across a project: D, U, L, T, :g, C, K, E and A."""

import json

import pytest
from support import pilot

page = pilot.page

HEADER = """\
#pragma once
// Threads in a block.
#define THREADS (4 * 32)
#define SYNC_THEN(x) do { __syncthreads(); x; x; x; } while (0)
/** Waits for the block. */
__device__ void wait_all() {
    __syncthreads();
}
__device__ int scale(int a) { return a; }
__device__ int scale(float a) { return a; }
"""
KERNELS = """\
#include "lib/util.cuh"
__global__ void fill(int* p) {
    int count = THREADS;
    wait_all();
    p[count] = scale(*p);
    SYNC_THEN(p[0] += count + count + count);
#if __CUDA_ARCH__ >= 900 && !defined(PLAIN)
    hopper();
#else
    older();
#endif
}
__global__ void wrapped(int* p) {}
"""
HOST = """\
void run(int* p) {
    fill<<<1, 32>>>(p);
    launch_with(wrapped, p);  // wait_all
}
"""


@pytest.fixture
def session(page, write):
    write(".git/HEAD", ""), write("inc/lib/util.cuh", HEADER), write("host.cu", HOST)
    return page(write("k.cu", KERNELS), size=(100, 30))


def where(session):
    return session.pager.path, session.cursor


@pytest.mark.parametrize(
    ("keys", "place"),
    [
        (["D"], ("inc/lib/util.cuh", 1)),
        (["4gD"], ("inc/lib/util.cuh", 6)),
        (["/THREADS", "<enter>", "D"], ("inc/lib/util.cuh", 3)),
        (["/count]", "<enter>", "D"], ("k.cu", 3)),
        (["5gD"], ("k.cu", 2)),
        (["2gD"], ("host.cu", 2)),
        (["5gL"], ("host.cu", 2)),
        (["Twaitall", "<enter>"], ("inc/lib/util.cuh", 6)),
        ([":glaunch_w", "<enter>", "<enter>"], ("host.cu", 3)),
    ],
)
def test_jumps(session, keys, place):
    assert where(session.keys(*keys)) == place
    assert session.keys("<ctrl+o>").pager.path == "k.cu"


def test_overloads_are_listed_with_a_preview(session):
    session.keys("/scale", "<enter>", "D")
    assert "Definitions of scale" in session.text and "(float a)" in session.text and "Waits for" in session.text
    assert where(session.keys("<escape>")) == ("k.cu", 5)


def test_nothing_found(session):
    assert "no definition of hopper" in session.keys("8gD").status


def test_uses_can_be_stepped_through(session):
    assert "Uses of wait_all" in session.keys("4gU").text and "1/2" in session.text
    assert where(session.keys("<enter>", ")")) == ("inc/lib/util.cuh", 6)


def test_a_kernel_that_a_wrapper_launches(session):
    assert "No direct launch" in session.keys("13gL").text and "launch_with(wrapped" in session.text


def test_the_tree_of_calls(session):
    text = session.keys("3gC").text
    assert "│ wait_all  1 barrier" in text and "With all that it calls: 2 barriers" in text
    assert "│ run" in session.keys("<tab>").text
    assert "sync in fill and what it calls" in session.keys("<tab>", "<ctrl+x>", "barriers", "<enter>").text
    assert where(session.keys("<enter>")) == ("inc/lib/util.cuh", 7)


@pytest.mark.parametrize(
    ("keys", "shown"),
    [
        (["4gK"], ["/** Waits for the block. */", "util.cuh:6"]),
        (["/THREADS", "<enter>", "K"], ["// Threads in a block.", "That is 128."]),
        (["7gK"], ["#if at line 7 is undecided", "--arch", "PLAIN"]),
        (["Asm_80", "<enter>", "7gK"], ["#if at line 7 is dead", "__CUDA_ARCH__ is 800"]),
        (["8gK"], ["hopper is not a built-in"]),
    ],
)
def test_peeking(session, keys, shown):
    text = session.keys(*keys).text
    assert [each for each in shown if each not in text] == [], text


def test_a_missing_header_is_mentioned_only_where_it_may_hold_the_answer(page, write):
    session = page(write("m.cu", '#include "gone.h"\nint known() { return 1; }\nint a = known(), b = unknown();\n'))
    assert "gone.h" not in session.keys("/known..,", "<enter>", "K").status and "known (host)" in session.text
    assert "gone.h" in " ".join(session.keys("<escape>", "/unknown", "<enter>", "K").lines[-3:])


def test_expanding_in_place(session):
    assert session.keys("3gE").lines[3].endswith("int count = (4 * 32);")
    assert "(4 * 32)" not in session.keys("E").text
    assert session.keys("6gE").text.count("p[0] += count + count + count;") == 3
    assert "no macro" in session.keys("4gE").status


def is_live(session, name):
    return bool(session.styles_of(name))


def test_flags(session):
    assert is_live(session.keys("Asm_90", "<enter>"), "older")
    assert not is_live(session.keys("Asm_90 --exact", "<enter>"), "older") and "exact" in session.status
    assert not is_live(session.keys("A-D PLAIN", "<enter>"), "hopper")
    assert session.keys("Asm_80", "<enter>").status.startswith(" sm_80 --exact -DPLAIN")
    assert is_live(session.keys("A", "<enter>"), "hopper")
    assert "passes it to the compiler" in " ".join(map(str.strip, session.keys("A--use_fast_math", "<enter>").lines))


def test_a_database_that_knows_the_file(page, write, folder):
    entry = {"directory": str(folder), "file": "k.cu", "command": "nvcc -arch=sm_90 -Iinc k.cu"}
    write("compile_commands.json", json.dumps([entry])), write("inc/lib/util.cuh", HEADER)
    session = page(write("k.cu", KERNELS))
    assert is_live(session, "hopper") and not is_live(session, "older")
    write("other.json", json.dumps([entry | {"command": "nvcc -arch=sm_80 -Iinc k.cu"}]))
    assert not is_live(session.keys("A--compile-commands other.json", "<enter>"), "hopper")


def test_the_tree_of_calls_follows_a_database(page, write, folder):
    write("compile_commands.json", json.dumps([{"directory": str(folder), "file": "k.cu", "command": "nvcc k.cu"}]))
    write("h.cuh", "__device__ void f() {\n#ifdef SAFE\n__syncthreads();\n#endif\n__syncthreads();\n}\n")
    session = page(write("k.cu", '#include "h.cuh"\n__global__ void k() {\n  f();\n}\n'))
    assert "With all that it calls: 1 barrier" in session.keys("2gC").text


def test_a_missing_header_is_reported(page, write):
    assert '"lib/util.cuh" was not found' in page(write("k.cu", KERNELS), arch="sm_90", size=(120, 24)).status


def test_from_a_hunk_of_a_diff(page, write, shell, repository):
    write("inc/lib/util.cuh", HEADER), write("k.cu", KERNELS.replace("wait_all();", "scale(1);"))
    assert shell("git add . && git commit -qm Add").status == 0
    write("k.cu", KERNELS)
    session = page(write("change.diff", shell("git diff").out), size=(100, 30))
    assert "That is 128." in session.keys("/THREADS", "<enter>", "K").text
    assert "int count = (4 * 32);" in session.keys("q", "E").text
    assert "Definitions of scale" in session.keys("/scale.1", "<enter>", "D").text
    assert where(session.keys("<escape>", "/wait_all", "<enter>", "D")) == ("inc/lib/util.cuh", 6)


def test_in_a_pipe(terminal, write):
    write("inc/lib/util.cuh", HEADER), write("k.cu", KERNELS)
    screen = terminal("cat k.cu | hlview -i").until("CUDA")
    screen.send("3gE").until("(4 * 32)").send("4gK").until("Waits for the block").send("qD").until("util.cuh  device")
    assert screen.send("q").exit_status() == 0
