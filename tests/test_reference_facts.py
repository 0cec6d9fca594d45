"""What the help says that a compiler can confirm.

A row is a name, a phrase of its help, code that the compiler accepts, and code that it refuses. Either may be empty.
"""

import re
import subprocess

import pytest
from support import needs, wheel_tool

from hlview.reference import explain

CUDA_OPENING = """#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <mma.h>
namespace cg = cooperative_groups;
using namespace nvcuda::wmma;
template <int N> using Tile = cg::thread_block_tile<N>;
template <class Use, class T, class Layout = void> using Part = fragment<Use, 16, 16, 16, T, Layout>;
template <class Use, class Layout> using Bits = fragment<Use, 8, 8, 128, experimental::precision::b1, Layout>;
"""
# For sm_75. Code that starts with its parameters is a device function.
CUDA = [
    (
        "__maxnreg__",
        "cannot have __launch_bounds__",
        "__global__ void __maxnreg__(32) NAME() {}",
        "__global__ void __maxnreg__(32) __launch_bounds__(64) NAME() {}",
    ),
    ("__block_size__", "Needs sm_90", "", "__global__ void __block_size__((32, 1, 1)) NAME() {}"),
    ("cg::tiled_partition", "(parent, size)", "(cg::thread_block g, int n) { cg::tiled_partition(g, n); }", ""),
    ("cg::this_multi_grid", "a CUDA before 13", "", "() { cg::this_multi_grid(); }"),
    (
        "cg::memcpy_async",
        "count, source, count",
        "(Tile<32> g, int *a, int *b) { cg::memcpy_async(g, a, 4, b, 4); }",
        "",
    ),
    (
        "cg::invoke_one_broadcast",
        "a tile or coalesced group",
        "(Tile<32> g) { cg::invoke_one_broadcast(g, [] { return 1; }); }",
        "(cg::thread_block g) { cg::invoke_one_broadcast(g, [] { return 1; }); }",
    ),
    (
        ".barrier_arrive",
        "tiles do not",
        "(cg::thread_block g) { g.barrier_arrive(); }",
        "(Tile<32> g) { g.barrier_arrive(); }",
    ),
    (".shfl_down", "only shfl", "(Tile<64> g) { g.shfl(1, 0); }", "(Tile<64> g) { g.shfl_down(1, 1); }"),
    (".shfl_xor", "no shfl_xor", "(Tile<32> g) { g.shfl_xor(1, 1); }", "(cg::coalesced_group g) { g.shfl_xor(1, 1); }"),
    (".ballot", "32 threads lack it", "(Tile<32> g) { g.ballot(1); }", "(Tile<64> g) { g.ballot(1); }"),
    (
        ".thread_index",
        "block, cluster or grid",
        "(cg::grid_group g) { g.thread_index(); }",
        "(Tile<32> g) { g.thread_index(); }",
    ),
    (
        "wmma::fragment",
        "accumulator must have none",
        "() { Part<accumulator, float> c; }",
        "() { Part<accumulator, float, row_major> c; }",
    ),
    (
        "wmma::mma_sync",
        "Only integer fragments",
        "(Part<accumulator, int> c, Part<matrix_a, signed char, row_major> a, Part<matrix_b, signed char, row_major> b)"
        " { mma_sync(c, a, b, c, true); }",
        "(Part<accumulator, float> c, Part<matrix_a, half, row_major> a, Part<matrix_b, half, row_major> b)"
        " { mma_sync(c, a, b, c, true); }",
    ),
    (
        "wmma::bmma_sync",
        "XOR, the default",
        "(fragment<accumulator, 8, 8, 128, int> c, Bits<matrix_a, row_major> a, Bits<matrix_b, col_major> b)"
        " { bmma_sync(c, a, b, c); }",
        "",
    ),
    ("wmma::__float_to_tf32", "Needs sm_80", "", "() { __float_to_tf32(1.f); }"),
]

# Here the code is one, and the options under which it is accepted and refused differ.
OPENCL = [
    ("generic", "clang accepts it", "generic int *q = 0;", "CL2.0", "CL1.2"),
    ("pipe", "OpenCL C 2.0", "void g(read_only pipe int);", "CL2.0", "CL1.2"),
    ("atomic_int", "Needs OpenCL C 2.0", "global atomic_int *q;", "CL2.0", "CL1.2"),
    ("atomic_long", "cl_khr_int64_base_atomics", "global atomic_long *q;", "CL2.0", "CL2.0 -cl-ext=-all"),
    ("opencl_unroll_hint", "without one", "__attribute__((opencl_unroll_hint)) for (;;);", "CL2.0", ""),
    (
        "memory_scope_sub_group",
        "__opencl_c_subgroups",
        "(void)memory_scope_sub_group;",
        "CL3.0 -cl-ext=-all,+__opencl_c_subgroups",
        "CL3.0 -cl-ext=-all",
    ),
    ("memory_scope_all_devices", "Needs OpenCL C 3.0", "(void)memory_scope_all_devices;", "CL3.0", "CL2.0"),
]

# Each case is an architecture, then the arguments.
AMD = [
    ("ds_bpermute", "Needs gfx8", "gfx803 x, x", "gfx700 x, x"),
    ("ds_permute", "Needs gfx8", "gfx803 x, x", "gfx700 x, x"),
    ("ds_swizzle", "fixed at compile time", "gfx700 x, 1", "gfx700 x, x"),
    ("mov_dpp", "Needs gfx8", "gfx803 x, 1, 1, 1, 0", "gfx700 x, 1, 1, 1, 0"),
    ("mov_dpp", "must be constants", "gfx803 x, 1, 1, 1, 0", "gfx803 x, 1, x, 1, 0"),
    ("update_dpp", "must be constants", "gfx803 x, x, 1, 1, 1, 0", "gfx803 x, x, x, 1, 1, 0"),
    ("s_waitcnt", "must be a constant", "gfx900 0", "gfx900 x"),
    ("fence", "cannot be relaxed", 'gfx900 __ATOMIC_RELEASE, ""', 'gfx900 __ATOMIC_RELAXED, ""'),
    ("fence", '"agent" for the device', 'gfx900 __ATOMIC_ACQUIRE, "agent"', 'gfx900 __ATOMIC_ACQUIRE, "device"'),
]


def help_on(name, language):
    return " ".join(explain(name, language)[0])


def accepts(*command):
    return subprocess.run(command, capture_output=True).returncode == 0


@needs("g++")
def test_cuda(write):
    nvcc = wheel_tool("nvcc")
    assert [name for name, phrase, *_ in CUDA if phrase not in help_on(name, "cuda")] == []
    # One run for all rows, since these headers are slow to compile.
    codes = [code for *_, accepted, refused in CUDA for code in (accepted, refused)]
    lines = [re.sub(r"^\(", "__device__ void NAME(", code).replace("NAME", f"f{at}") for at, code in enumerate(codes)]
    write("k.cu", CUDA_OPENING + "#line 1\n" + "\n".join(lines) + "\n")
    answer = subprocess.run([nvcc, "-arch=sm_75", "-w", "-ptx", "k.cu"], capture_output=True, text=True)
    at_fault = {codes[int(line) - 1] for line in re.findall(r"k\.cu\((\d+)\): error", answer.stderr)}
    assert at_fault == {refused for *_, refused in CUDA if refused}


@needs("clang-16")
@pytest.mark.parametrize(("name", "phrase", "code", "accepted", "refused"), OPENCL, ids=[row[0] for row in OPENCL])
def test_opencl(write, name, phrase, code, accepted, refused):
    def compiles(options):
        version, *rest = options.split()
        extensions = [word for option in rest for word in ("-Xclang", option)]
        return accepts("clang-16", "-target", "spir64", "-fsyntax-only", f"-cl-std={version}", *extensions, "k.cl")

    write("k.cl", f"void f() {{ {code} }}\n")
    assert phrase in help_on(name, "opencl")
    assert compiles(accepted)
    assert not (refused and compiles(refused))


@needs("clang-16")
@pytest.mark.parametrize(("name", "phrase", "accepted", "refused"), AMD)
def test_amd(write, name, phrase, accepted, refused):
    def compiles(case):
        architecture, arguments = case.split(" ", 1)
        keep = "" if name in ("fence", "s_waitcnt") else "*p ="
        write("k.cl", f"void f(int x, global int *p) {{ {keep} __builtin_amdgcn_{name}({arguments}); }}\n")
        options = ["-nogpulib", "-cl-no-stdinc", "-fno-crash-diagnostics", "-S"]
        return accepts("clang-16", "-target", "amdgcn-amd-amdhsa", f"-mcpu={architecture}", *options, "k.cl")

    assert phrase in help_on(f"__builtin_amdgcn_{name}", "hip")
    assert (compiles(accepted), compiles(refused)) == (True, False)


@pytest.mark.parametrize(
    ("name", "language", "phrase"),
    [
        ("cg::exclusive_scan", "cuda", "first thread gets T{}"),
        ("cuda::atomic_thread_fence", "cuda", "OpenCL: atomic_work_item_fence, which must be given"),
        ("intel_sub_group_shuffle_up", "opencl", "(T previous, T current, uint delta)"),
        ("intel_sub_group_shuffle_down", "opencl", "(T current, T next, uint delta)"),
        ("sycl::parallel_for", "sycl", "on a plain range"),
        ("sycl::nd_launch", "sycl", "nd_launch(queue or handler, nd_range"),
        ("sg.shuffle_down", "sycl", "T sub_group.shuffle_down(T x, uint32_t delta)"),
        ("fma", "glsl", "need not round only once"),
        ("pow", "glsl", "undefined for every negative x"),
        ("packUnorm4x8", "glsl", "Clamps"),
        ("unpackHalf2x16", "glsl", "converts them to floats"),
    ],
)
def test_a_word_is_not_given_the_meaning_of_its_lookalike(name, language, phrase):
    assert phrase in help_on(name, language)
