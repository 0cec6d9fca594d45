import os
import subprocess
import sys

import pytest


@pytest.fixture
def outline(hlview, write):
    def run(text, name="a.cu"):
        symbols = hlview("--outline", "--format=json", write(name, text)).objects
        return [f"{symbol['kind']} {symbol['name']} {symbol['line']}-{symbol['end']}" for symbol in symbols]

    return run


def test_a_kernel_in_detail(hlview):
    symbols = hlview("--outline", "--format=json", "reduce.cu").objects
    assert [symbol["kind"] for symbol in symbols] == ["macro", "device", "device", "kernel", "host", "launch"]
    assert symbols[3] == {
        "kind": "kernel", "name": "reduce", "line": 26, "end": 41,
        "signature": "__global__ void __launch_bounds__(kThreads) reduce(const float4* input, float* total, int n)",
        "launch_bounds": ["__launch_bounds__(kThreads)"], "shared": ["__shared__ float partial[kThreads / 32]"],
        "barriers": 1, "atomics": 1, "warp_operations": 0, "column": 45, "scope": "",
    }  # fmt: skip


def test_the_table(hlview):
    table = " ".join(hlview("--outline", "blur.cl").plain.split())
    assert "7 device luminance 10-24 kernel blur" in table
    assert "bounds: reqd_work_group_size(WIDTH, 1, 1) shared: __local float4 row[WIDTH + 2 * RADIUS] 1 barrier" in table


def test_types_members_and_what_is_left_out(outline):
    assert outline("""\
__global__ void only_declared(int);
typedef struct { int a; } point;
struct V {
    __host__ __device__ V(int n = {}) : a{n}, b(n) {
    }
    ~V() {}
    CUTLASS_DEVICE V operator+(V o) const { for_each(x) { using T = int; } }
};
// __global__ void in_comment() {}
#if 0
__global__ void dead() {}
#endif
#define STAMP(n) __global__ void k##n() { \\
    }
enum class E : int { A };
template struct Box<int>; using Alias = V;
""") == [
        "type point 2-2", "type V 3-8", "host-device V 4-5", "host ~V 6-6", "device operator+ 7-7",
        "macro STAMP 13-14", "type E 15-15", "type Alias 16-16",
    ]  # fmt: skip


def test_braces_that_branches_leave_unbalanced(outline):
    assert outline("""\
#if A
__global__ void a(int x) {
#else
__global__ void b() {
#endif
#ifdef B
    if (x) {
#else
    if (y) {
#endif
    }
}
void short_of_one() {
#if C
    {
#endif
}
__global__ void
#if D
c(int x)
#else
d(long x)
#endif
{}
#if E
int e(int x)
#else
int f(long x)
#endif
{}
""") == [
        "kernel a 2-12", "kernel b 4-12", "host short_of_one 13-17", "kernel c 20-24", "kernel d 22-24",
        "host e 26-30", "host f 28-30",
    ]  # fmt: skip


def test_embedded_kernels_and_ptx(outline):
    python = 'def f():\n    a = {1: """\n__kernel void open() { {\n"""}\n    b = "__global__ void k() { }"\n'
    assert outline(python, "a.py") == ["kernel open 3-4", "kernel k 5-5"]
    host = 'int main() {\n    s = R"(\nint g() { return 1; }\nkernel void k() {}\n)";\n}\n'
    assert outline(host, "a.cpp") == ["host main 1-6", "device g 3-3", "kernel k 4-4"]
    ptx = ".extern .func a();\n.func b()\n{\nret;\n}\n.visible .entry c(\n.param .u64 p\n)\n.maxntid 8\n{\n{ }\n}\n"
    assert outline(ptx, "a.ptx") == ["device b 2-5", "kernel c 6-12"]


def test_a_folder_less_what_git_ignores(hlview, write):
    for name in ("src/a.cu", "src/deep/b.cuh", "src/build/c.cu", "src/d.cu", "src/notes.md"):
        write(name, "__global__ void k() {}\n")
    write("src/.gitignore", "build/\n")
    write(".gitignore", "/src/d.cu\n")
    os.mkdir(".git")
    os.symlink("..", "src/deep/loop")
    files = [symbol["file"] for symbol in hlview("--outline", "--format=json", "src").objects]
    assert files == ["src/a.cu", "src/deep/b.cuh"]


def test_a_folder_of_files_as_people_save_them(hlview, write):
    python = 'k = """__global__ void k() { x; }"""\n'
    names = [
        write("src/A.PY", python),
        write("src/b.py", python.encode("utf-16")),
        write("src/c.CU.IN", "__global__ void k() {}\n"),
    ]
    assert [symbol["file"] for symbol in hlview("--outline", "--format=json", "src").objects] == names


def test_progress_shows_on_a_terminal_and_is_cleared(terminal):
    screen = terminal("hlview --outline .", size=(120, 40))
    assert screen.exit_status() == 0
    assert b"1/2 blur.cl" in screen.output
    assert screen.lines[0] == "blur.cl"


def test_one_function(hlview):
    lines = hlview("-n", "-k", "warp_sum", "reduce.cu").plain.splitlines()
    assert (lines[0], lines[-1]) == ("     9  template <typename T>", "    18  }")
    missing = hlview("-k", "reduc", "reduce.cu")
    assert (missing.status, missing.out, "near it: reduce" in missing.err) == (1, "", True)


def test_a_function_that_spans_many_blocks(hlview, write):
    body = "__global__ void big() {\n" + "    __syncthreads();\n" * 9000 + "}\n"
    write("a.cu", "void a() {}\n" + body + "void b() {}\n")
    assert hlview("-k", "big", "a.cu").plain == body
    assert hlview("--outline", "--format=json", "a.cu").objects[1]["barriers"] == 9000


def test_filters_ignore_comments_and_strings(hlview, write):
    write("a.cu", '// __shared__\nvoid f() {\n__shared__ int a;\ns = "__syncthreads()";\n__syncthreads();\n}\n')
    rows = [line.split(maxsplit=2) for line in hlview("--only", "sync,shared", "a.cu").plain.splitlines()]
    assert rows == [["3", "f", "__shared__ int a;"], ["5", "f", "__syncthreads();"]]
    lines = hlview("--only=atomic,warp,launch,asm", "--format=json", "reduce.cu").objects
    assert [(line["line"], line["function"]) for line in lines] == [
        (12, "warp_sum"), (16, "warp_sum"), (22, "lane_id"), (39, "reduce"), (52, "main"),
    ]  # fmt: skip


def test_explain(hlview):
    assert "threadIdx" in hlview("--explain", "get_local_id").plain
    assert hlview("--explain", "ld.global.nc.v4.f32", "--format=json").objects[0]["language"] == "ptx"
    missing = hlview("--explain", "convert_float4_sat_rte")
    assert (missing.status, "does not exist" in missing.err) == (1, True)


def test_an_outline_imports_no_slow_module(tmp_path):
    (tmp_path / "a.cu").write_text("__global__ void scale(float* v) { v[0] = 1; }\n")
    command = [sys.executable, "-X", "importtime", "-m", "hlview", "--outline", str(tmp_path / "a.cu")]
    subprocess.run(command, capture_output=True, check=True)  # Fills the start-up cache.
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "scale" in done.stdout and "hlview.structure.outline" in imported
    assert not imported & {"typing", "json", "multiprocessing"}
