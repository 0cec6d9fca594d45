"""Every kernel language is told from its kin, and has an outline and filters."""

import random
import subprocess
from pathlib import Path

import pytest
from pygments.lexers import LEXERS
from support import needs, pilot

from hlview import pygments_plugin
from hlview.project.python_imports import files_imported
from hlview.structure.bindings import Bindings
from hlview.structure.facts import facts_of
from hlview.syntax.asm import listings
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import Spans
from hlview.syntax.languages.detection import language_by_name, language_of
from hlview.syntax.languages.registry import language_named

page = pilot.page
METAL = """\
#include <metal_stdlib>
static float twice(float x) { return 2 * x; }
template <typename T>
[[kernel]] void sum(device T* p [[buffer(0)]], uint i [[thread_position_in_grid]]) {
    threadgroup float s[32];
    threadgroup_barrier(mem_flags::mem_threadgroup);
}
template [[host_name("sum_f32")]] kernel sum_t sum<float>;
template [[host_name("sum_f16")]] [[kernel]] void sum<half>(device half*, uint);
struct Abs { float operator()(float x) const thread { return x; } };
"""
GLSL = """\
#version 450
layout(local_size_x = 64) in;
shared float s[64];
float twice(float x) { return 2 * x; }
void main() {
    barrier();
}
"""
SYCL = """\
#include <sycl/sycl.hpp>
static void step(const sycl::nd_item<1> &it) { }
void run(sycl::queue &q) {
    q.parallel_for<class sum>(r, [=](sycl::nd_item<1> it) {
        it.barrier();
    });
}
"""
TRITON = '''\
import triton
import triton.language as tl

@triton.jit
def twice(x): return 2 * x

@triton.autotune(
    configs=[triton.Config({"N": 8})], key=["n"],
)
@triton.jit
def total(p, N: tl.constexpr):
    """Prose
at the margin."""
    tl.store(p, twice(
1))
# A comment at the margin.
    tl.debug_barrier()

# A comment on what follows.
class Op:
    def run(self, p):
        total[(1,)](p)
        return p
'''
NUMBA = """\
from numba import cuda as gpu
@gpu.jit(device=True)
def clear(a):
    a[0] = 0
@gpu.jit
def total(a):
    gpu.syncthreads()
def fill(a):
    a[0] = 1
compiled = gpu.jit((types.int32[:],))(fill)
"""
NVDISASM = """\
        .type           _Z3sumPf,@function
        .other          _Z3sumPf,@"STO_CUDA_ENTRY STV_DEFAULT"
_Z3sumPf:
.text._Z3sumPf:
        /*0000*/                   BAR.SYNC.DEFER_BLOCKING 0x0 ;
        /*0010*/                   EXIT ;
        .type           $_Z3sumPf$_Z5twicef,@function
$_Z3sumPf$_Z5twicef:
        /*0020*/                   RET.REL.NODEC R2 `(_Z3sumPf) ;
.L_x_1:
table:
        /*0000*/ 	.byte	0xff
"""
CUOBJDUMP = """\
	code for sm_90
		Function : sum
        /*0000*/                   BAR.SYNC 0x0 ;        /* 0x0000000000007b1d */
                                                         /* 0x000fe20000010000 */
        /*0010*/                   EXIT ;                /* 0x000000000000794d */
		..........
"""
AMDGCN = """\
twice:
	s_setpc_b64 s[30:31]
sum:
again:
	s_barrier
	s_cbranch_scc1 again
	s_endpgm
.Lfunc_end1:
"""
# Each symbol's kind, name, line and end; and the line of the one barrier.
EXAMPLES = {
    "a.metal": (
        METAL,
        "device twice 2 2, kernel sum 4 7, kernel sum_f32 8 8, kernel sum_f16 9 9, type Abs 10 10, "
        "device operator() 10 10",
        6,
    ),
    "a.comp": (GLSL, "device twice 4 4, kernel main 5 7", 6),
    "a.cpp": (SYCL, "device step 2 2, host run 3 7, kernel sum 4 6, launch sum 4 6", 5),
    "triton.py": (
        TRITON,
        "device twice 5 5, kernel total 11 17, type Op 20 23, host run 21 23, launch total 22 22",
        17,
    ),
    "numba.py": (NUMBA, "device clear 3 4, kernel total 6 7, kernel fill 8 9", 7),
    "nvdisasm.sass": (NVDISASM, "kernel sum 3 6, device twice 8 9", 5),
    "cuobjdump.txt": (CUOBJDUMP, "kernel sum 2 5", 3),
    "a.s": (AMDGCN, "device twice 1 2, kernel sum 3 7", 5),
}


def summary(symbols):
    return sorted(f"{each['kind']} {each['name']} {each['line']} {each['end']}" for each in symbols)


@pytest.mark.parametrize("name", EXAMPLES)
def test_outline_and_filter(name, hlview, write):
    text, outline, barrier_line = EXAMPLES[name]
    symbols = hlview("--outline", "--format", "json", write(name, text.replace("\n", "\r\n"))).objects
    assert summary(symbols) == sorted(outline.split(", "))
    assert sum(each.get("barriers", 0) for each in symbols) == 1
    assert [line["line"] for line in hlview("--only", "sync", "--format", "json", name).objects] == [barrier_line]


def test_a_folder_is_outlined_in_every_language(hlview, write):
    for name, (text, _, _) in EXAMPLES.items():
        write("src/" + name, text)
    write("src/style.sass", "a\n  color: red\n")
    write("src/plain.py", "import triton\ndef f(): pass\n")
    files = {each["file"].removeprefix("src/") for each in hlview("--outline", "--format", "json", "src").objects}
    assert files == set(EXAMPLES) - {"cuobjdump.txt"}


@pytest.mark.parametrize(
    ("name", "line", "word"),
    [
        ("a.metal", "threadgroup_barrier(f);", "threadgroup_barrier"),
        ("a.comp", "barrier();", "barrier"),
        ("a.cpp", "sycl::group_barrier(g);", "group_barrier"),
        ("a.py", "    tl.debug_barrier(); tl.store(p, 1)", "debug_barrier"),
        ("a.sass", "/*0030*/ BAR.SYNC 0x0 ;", "BAR"),
        ("a.s", "s_barrier\n+s_endpgm", "s_barrier"),
    ],
)
def test_a_hunk_is_coloured_in_its_language(name, line, word, hlview):
    diff = f"--- a/{name}\n+++ b/{name}\n@@ -0,0 +1,{line.count('+') + 1} @@\n+{line}\n"
    assert hlview("--format", "json", stdin=diff).class_of(word) == "gpu.sync"


HLSL = "RWStructuredBuffer<float> a : register(u0);\n[numthreads(8, 1, 1)]\nvoid main(uint i : SV_GroupIndex) { }\n"
WGSL = "@compute @workgroup_size(64)\nfn main() { workgroupBarrier(); }\n"
FRAGMENT = "#version 330\nlayout(location = 0) out vec4 c;\nvoid main() { c = gl_FragCoord; }\n"


@pytest.mark.parametrize(
    ("name", "text", "language"),
    [
        ("A.METAL", "", "metal"),
        ("a.glsl", "float twice(float x) { return 2 * x; }\n", "glsl"),
        ("a.glsl", FRAGMENT, "glsl-graphics"),
        ("a.glsl", FRAGMENT + GLSL + "uvec3 i = gl_WorkGroupID;\n", "glsl"),
        ("a.glsl", "layout(location = 1) uniform int n;\nlayout(location = 2) uniform int m;\n" + GLSL, "glsl"),
        ("a.h", "CUTLASS_DEVICE void f() { }\nCUTLASS_DEVICE void g() { sycl::group_barrier(g); }\n", "sycl"),
        ("a.py", "from numba import cuda\ndef build(function):\n    return cuda.jit()(function)\n", "python"),
        ("a.py", "from numba.cuda import jit\nfrom triton import jit\n", "python"),
        ("a.tese", "void main() { }\n", "glsl-graphics"),
        ("a.comp", HLSL, "hlsl"),
        ("a.fx", "", "hlsl"),
        ("a.wgsl.tmpl", "", "wgsl"),
        ("a.sass", "a\n  color: red\n", "sass-css"),
        ("a.s", "main:\n\tmovl $0, %eax\n\tret\n", "gas"),
        ("a.cpp", "#include <sycl/sycl.hpp>\nsycl::queue q;\n", "cpp"),
        ("a.py", "import torch\nx = torch.cuda.stream\n", "python"),
        ("a.h", "kernel void f(global int* p) { }\n", "opencl"),
        ("a.py", "import tensorly as tl\nx = tl.dot(a, tl.arange(3))\nsolvers[grid](x)\n", "python"),
        ("a.py", 'template = """\n@triton.jit\ndef f(): tl.program_id(0)\n"""\n', "python"),
        ("a.py", "import triton\nfrom ops import add\nadd[grid](x)\n", "triton"),
        ("a.h", "#if METAL\n#include <metal_stdlib>\n#endif\nvoid f(__global int* p, __local int* q);\n", "opencl"),
        ("a.h", "kernel void f(device int* p) { }\n", "metal"),
        *(("", text, language) for text, language in ((HLSL, "hlsl"), (WGSL, "wgsl"), (FRAGMENT, "glsl-graphics"))),
        *(("", text, language) for text, language in ((METAL, "metal"), (GLSL, "glsl"), (SYCL, "sycl"))),
        *(("", text, language) for text, language in ((TRITON, "triton"), (NUMBA, "numba"), (NVDISASM, "sass"))),
        ("", AMDGCN, "amdgcn"),
    ],
    ids=lambda value: value[:12],
)
def test_detection(name, text, language):
    assert language_of(language_by_name(name, {}), text).name == language


def test_what_asks_for_an_index_is_the_devices(hlview, write):
    numba = "from numba import cuda\ndef make():\n @own_jit\n def k(a):\n  a[cuda.grid(1)] = 1\n return k\n"
    triton = "@triton.jit\ndef part(p):\n tl.store(p, tl.program_id(0))\n@triton.jit\ndef whole(p):\n part(p)\n"
    symbols = hlview("--outline", "--format", "json", write("a.py", numba), write("b.py", triton)).objects
    assert {each["name"]: each["kind"] for each in symbols} == {
        "make": "host", "k": "kernel", "part": "device", "whole": "kernel",
    }  # fmt: skip


def test_sycl_under_another_name(hlview, write):
    text = "namespace s = cl::sycl;\nvoid f(s::nd_item<1> it) { s::local_accessor<int, 1> a; my::queue q; }\n"
    shown = hlview("--format", "json", write("a.cpp", text))
    assert [shown.class_of(word) for word in ("local_accessor", "queue")] == ["gpu.memory.shared", "type"]
    assert hlview("--outline", "--format", "json", "a.cpp").objects[0]["kind"] == "device"


@pytest.mark.parametrize(
    ("lexer", "name"),
    [
        ("Metal", "a.metal"),
        ("GlslCompute", "a.comp"),
        ("Sycl", "a.cpp"),
        ("Triton", "triton.py"),
        ("Numba", "numba.py"),
    ],
)
def test_the_pygments_plug_in(lexer, name):
    text, _, barrier_line = EXAMPLES[name]
    tokens = list(getattr(pygments_plugin, lexer + "Lexer")().get_tokens_unprocessed(text))
    assert "".join(value for _, _, value in tokens) == text
    assert barrier_line in {
        text.count("\n", 0, at) + 1 for at, token, _ in tokens if str(token) == "Token.Name.Builtin"
    }


def test_the_newer_lexers_take_no_name_from_pygments():
    lexers = [getattr(pygments_plugin, name + "Lexer") for name in ("Metal", "GlslCompute", "Sycl", "Triton", "Numba")]
    taken = {name for _, _, aliases, globs, _ in LEXERS.values() for name in (*aliases, *globs)}
    assert not taken & {name for lexer in lexers for name in (*lexer.aliases, *lexer.filenames)}


@pytest.mark.parametrize("name", ["a.metal", "a.comp", "a.cpp", "triton.py", "numba.py"])
def test_a_kernel_folds_and_its_barrier_is_explained(name, page, write):
    text, _, barrier_line = EXAMPLES[name]
    barrier = text.splitlines()[barrier_line - 1].strip()
    session = page(write(name, text), size=(120, 40)).keys(*str(barrier_line), "g")
    assert "Waits" in session.keys("K").text
    assert barrier in session.keys("<escape>").text
    assert barrier not in session.keys("Z").text


def test_names_that_pygments_had_first(hlview):
    assert hlview("-l", "sass", "--format", "json", stdin="FFMA R0, R1\n").class_of("FFMA") == "asm.instruction"
    assert hlview("-l", "sass-css", "--format", "json", stdin="$a: 1px\n").class_of("1") == "number"
    names = [line.split()[0] for line in hlview("--list-languages").out.splitlines()]
    assert len(set(names)) == len(names)
    assert {"metal", "glsl", "glsl-graphics", "sycl", "triton", "numba", "sass", "sass-css", "amdgcn"} <= set(names)


@needs("clang-16", "llvm-objdump-16")
def test_what_clang_and_objdump_print(hlview, write):
    source = "__attribute__((noinline)) int twice(int x) { return x * x; }\n"
    write("k.cl", source + "kernel void k(global int* p) { __builtin_amdgcn_s_barrier(); *p = twice(*p); }\n")
    clang = "clang-16 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -O2 k.cl"
    subprocess.run(f"{clang} -S && {clang} -c && llvm-objdump-16 -d k.o > dump", shell=True, check=True)
    for listing in ("k.s", "dump"):
        symbols = hlview("--outline", "--format", "json", listing).objects
        found = [(each["kind"], each["name"], each.get("barriers")) for each in symbols]
        assert found == [("device", "twice", None), ("kernel", "k", 1)]


@pytest.mark.parametrize(("language", "text"), [("sass", NVDISASM), ("sass", CUOBJDUMP), ("amdgcn", AMDGCN)])
def test_a_listing_reads_the_same_through_a_small_window(language, text, monkeypatch):
    instruction = next(line for line in text.splitlines(keepends=True) if "bar" in line.lower())
    lines = "".join(text.replace(instruction, instruction * count) for count in range(1, 200, 7)).splitlines(True)

    def outline():
        return [each.as_json() for each in facts_of(language_named(language).stream(lines, {})).outline()]

    whole = outline()
    monkeypatch.setattr(listings, "_WINDOW", 3000)
    monkeypatch.setattr(listings, "_BLOCK", 500)
    assert summary(outline()) == summary(whole)


@pytest.mark.parametrize("language", ["metal", "glsl", "sycl", "triton", "sass", "amdgcn"])
def test_any_jumble_joins_back_into_its_text(language):
    generator = random.Random(language)
    texts = [text for text, _, _ in EXAMPLES.values()]
    for _ in range(60):
        starts = ((text, generator.randrange(len(text))) for text in generator.choices(texts, k=12))
        text = "".join(text[start : start + generator.randrange(150)] for text, start in starts)
        chunks = [chunk for line in text.splitlines(True) for chunk in [line, ""][: 1 + (generator.random() < 0.1)]]
        blocks = list(language_named(language).stream(chunks, {}))
        spans = Spans.join(blocks)
        assert spans.text() == text
        assert "\n" not in "".join(spans.words)
        assert set(spans.kinds) <= set(k.CLASS_OF)
        facts_of(blocks)


def test_a_cuda_file_loads_nothing_of_another_language(shell):
    probe = "PYTHONPROFILEIMPORTTIME=1 hlview reduce.cu"
    modules = [line.rpartition("|")[2].strip() for line in shell(f"hlview reduce.cu; {probe}").err.splitlines()]
    assert "hlview.syntax.languages.records" in modules
    others = ("hlview.syntax.languages.dialects", "hlview.syntax.asm.listings", "hlview.syntax.foreign")
    assert [name for name in modules if name.startswith(others)] == []


@pytest.mark.parametrize(("name", "text", "caller"), [("a.metal", METAL, "sum_f32"), ("a.py", TRITON, "run")])
def test_calls_lead_to_the_barrier(name, text, caller, hlview, write):
    calls = hlview("--calls", caller, "--format", "json", write(name, text)).objects
    assert sum(each["barriers"] for each in calls) == 1


def test_a_python_name_is_bound_by_its_parameter_or_first_assignment():
    text = "def a(z):\n i = 1\ndef k(p, q: int):\n x, y = f(p,\n  z=1)\n for i in p:\n  x = q + i + y + z + x + p.y\n"
    spans = Spans.join(language_named("triton").stream([text], {}))
    lines = spans.line_indexes()
    uses = [index for index, word in enumerate(spans.words) if lines[index] == 6 and word.isidentifier()]
    bound = [[lines[place] + 1 for place, _ in Bindings(spans).of(index)] for index in uses]
    assert bound == [[4], [3], [6], [4], [], [4], [3], []]


def test_the_files_that_python_imports(write):
    for name in ("pkg/ops/sibling.py", "pkg/utils/op.py", "pkg/common.py", "pkg/unused.py"):
        write(name, "import pkg.unused\n")
    write("pkg/utils/__init__.py", "from .op import *\n")
    path = write(
        "pkg/ops/k.py", "import torch\nfrom pkg.utils import (\n exp)\nfrom . import sibling\nfrom ..common import f\n"
    )
    files = files_imported(path, lambda name: Path(name).read_bytes())
    assert files == ["pkg/utils/__init__.py", "pkg/ops/sibling.py", "pkg/common.py", "pkg/utils/op.py"]
