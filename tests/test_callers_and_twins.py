"""Trees of callers, names that are alike, and sources that cannot be read."""

import json

import pytest
from support import pilot

from hlview.project.twins import is_twin

page = pilot.page


def names(result):
    return [json.loads(line)["name"] for line in result.out.splitlines()]


@pytest.mark.parametrize(
    ("name", "other", "are_twins"),
    [
        ("kernel_mul_mat_f16_f32", "kernel_mul_mv_f16_f32", True),
        ("kernel_rms_norm", "rms_norm_f32", True),
        ("kernel_rms_norm", "kernel_rms_norm_fuse_impl", True),
        ("soft_max_kernel", "SoftMax", True),
        ("mul_mat_f16_f32", "mul_mv_q4_f32", False),
        ("rms_norm", "group_norm", False),
        ("kernel", "impl", False),
    ],
)
def test_twins(name, other, are_twins):
    assert is_twin(name, other) == is_twin(other, name) == are_twins


def test_a_kernels_twins_follow_the_names_that_hold_its_own(hlview, write):
    variants = [f"kernel_mul_mat_f16_f32_r{index:02}" for index in range(25)]
    write("t/a.cl", "".join(f"kernel void {name}() {{}}\n" for name in ["kernel_mul_mat_f16_f32", *variants]))
    write("t/a.metal", "kernel void kernel_mul_mv_f16_f32() {}\nkernel void kernel_add_row_f16_f32() {}\n")
    write("t/a.cu", "__global__ void sum_mat_f16_f32() {}\n__global__ void MulMatF16Bf16() {}\n")
    found = names(hlview("--symbols", "kernel_mul_mat_f16_f32", "--format=json", "t"))
    assert found == ["kernel_mul_mat_f16_f32", *variants, "MulMatF16Bf16", "sum_mat_f16_f32", "kernel_mul_mv_f16_f32"]


def test_the_nearest_callers_are_followed_first(hlview, write):
    chain = "".join(f"void up{index + 1}() {{ up{index}(); }}\n" for index in range(60))
    write("a.cu", f"void f() {{}}\nvoid up0() {{ f(); }}\n{chain}void near() {{ f(); }}\nvoid top() {{ near(); }}\n")
    lines = hlview("--callers", "f", "a.cu").plain.splitlines()
    assert lines[-2:] == ["  near  a.cu:63", "    top  a.cu:64"]
    assert lines[-3].endswith("(not followed: the tree is too large)")


def test_a_static_function_has_no_callers_in_other_sources(hlview, write):
    write("t/a.cu", 'static void norm() {}\n#include "cases.inc"\nvoid mine() { auto p = norm; norm(); }\n')
    write("t/cases.inc", "void included() { norm(); }\n")
    write("t/b.cpp", "void other() { CREATE(norm); }\n")
    assert hlview("--callers", "norm", "t").plain == "norm  t/a.cu:1\n  mine  t/a.cu:3\n  included  t/cases.inc:1\n"
    write("t/all.cu", '#include "a.cu"\n#include "b.cpp"\n')
    assert "other" in hlview("--callers", "norm", "t").plain


def test_a_call_through_a_module_is_a_call(hlview, write):
    write("t/a.py", "import triton\n@triton.jit\ndef f(x):\n    pass\ndef g():\n    a.f(1)\ndef h():\n    map(f, [])\n")
    assert hlview("--callers", "f", "t").plain == "f  t/a.py:3\n  g  t/a.py:6\n  h  t/a.py:8  (names it)\n"


def test_overloads_in_several_scopes_are_all_followed(hlview, write):
    write("t/a.cuh", "namespace a { __device__ void wait(int) { __syncthreads(); } }\n__device__ void wait(long) {}\n")
    write("t/k.cu", '#include "a.cuh"\nusing namespace a;\n__global__ void k() { wait(1); }\n')
    assert hlview("--calls", "k", "t").plain.endswith("k with all that it calls: 1 barrier\n")


@pytest.mark.parametrize("mode", ["--definition", "--references", "--symbols", "--search", "--calls"])
def test_a_source_with_nul_bytes_is_reported_if_it_may_hold_the_name(hlview, folder, write, mode):
    write("t/a.cu", "void other() {}\n")
    (folder / "t/wide.cu").write_text("void lost() {}\n", "utf-16-le")
    (folder / "t/a.bin").write_bytes(b"\0lost")
    result = hlview(mode, "lost", "t")
    assert result.status == 1
    assert result.err.splitlines()[:-1] == [
        "hlview: t/wide.cu: binary file, unless it is UTF-16 text: try --encoding utf-16-le"
    ]
    assert hlview(mode, "other", "t").status == 0


def test_a_diffs_outline_has_the_lines_of_its_files(shell, repository, write):
    before = "void f() {\n" + "  a();\n" * 20 + "}\n\nvoid g() {\n  b();\n}\n\nvoid h() {\n  c();\n}\n"
    write("a.cu", before)
    write("gone.cu", "\nvoid old() {}\n")
    shell("git add . && git -c user.name=a -c user.email=a@b commit -qm more && git rm -q gone.cu")
    write("a.cu", before.replace("  a();\n" * 11, "  a();\n" * 10 + "  z();\n").replace("  c();\n", ""))
    shell("git diff HEAD > all.diff; mkdir apart")
    assert (
        shell("hlview --outline all.diff").plain.split() == "a.cu 1-22 host f 28-29 host h gone.cu 2 host old".split()
    )
    alone = shell("mv .git apart; rm a.cu; hlview --outline --format json all.diff").out.splitlines()
    assert [(row["file"], row["name"], row["line"]) for row in map(json.loads, alone)] == [
        ("a.cu", "h", 28),
        ("gone.cu", "old", 2),
    ]


def test_the_pager_lists_twins(page, write):
    write(".hlview.toml", "")
    write("a.metal", "kernel void kernel_mul_mv_f16() {}\n")
    session = page(write("a.cl", "kernel void kernel_mul_mat_f16() {}\n")).keys("/kernel_mul", "<enter>")
    assert "kernel_mul_mv_f16" in session.keys("T").text
    assert "kernel_mul_mv_f16" in session.keys("<escape>", "gg", "T", "mul_mat_f16").text
