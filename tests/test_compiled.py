"""--resources, --asm and files that are already compiled, against the compilers' own answers."""

import os
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support import HLVIEW, clean_environment, compilers, needs, require

from hlview.toolchain import fatbin, gcn, machine_code, sass, tools
from hlview.toolchain.code import Kernel
from hlview.toolchain.elf import Elf
from hlview.toolchain.launches import with_launches
from hlview.toolchain.liveness import live_counts
from hlview.toolchain.occupancy import occupancy_of
from hlview.toolchain.watch import Watch

FIGURES = ("registers", "spill_stores", "spill_loads", "stack", "shared")
SMALL = "_ZN5tiles5scaleIfLi64EEEvPK6float4PT_"


class Project:
    """One folder and one cache for many tests, so that each compilation happens once."""

    def __init__(self, folder):
        self.folder = folder
        self.source = folder / "kernels.cu"
        (folder / "inlined.cuh").write_text(compilers.HEADER)
        self.source.write_text(compilers.KERNELS)
        self._env = clean_environment(folder, folder / "cache") | {"NO_COLOR": "1"}

    def run(self, *arguments):
        done = subprocess.run([HLVIEW, *arguments], cwd=self.folder, env=self._env, capture_output=True, text=True)
        assert "Traceback" not in done.stderr
        return done

    def objects(self, *arguments):
        done = self.run(*arguments, "--format", "json")
        assert done.returncode == 0, done.stderr
        return compilers.objects(done.stdout)

    def by_symbol(self, *arguments):
        return {row["symbol"]: row for row in self.objects("--resources", *arguments)}


@pytest.fixture(scope="module")
def cuda(tmp_path_factory):
    require(compilers.has_cuda(), "needs NVIDIA's tools: pip install '.[cuda]'")
    project = Project(tmp_path_factory.mktemp("cuda"))
    flags = "-arch=sm_90", "-lineinfo", "-c", "--keep", "-Xptxas", "-v", project.source
    project.report = compilers.ptxas_figures(compilers.nvidia("nvcc", *flags, folder=project.folder))
    next(project.folder.glob("kernels*.cubin")).rename(project.folder / "k.cubin")
    next(project.folder.glob("kernels*.ptx")).rename(project.folder / "k.ptx")
    return project


@pytest.fixture(scope="module")
def rocm(tmp_path_factory):
    require(compilers.has_rocm(), "needs: apt install clang-16 rocm-device-libs libamdhip64-dev")
    project = Project(tmp_path_factory.mktemp("rocm"))
    project.source = project.folder / "kernels.hip"
    project.source.write_text(compilers.KERNELS.replace("#define BIAS 1", "#include <hip/hip_runtime.h>"))
    (project.folder / "inlined.cuh").write_text(compilers.HEADER.replace("BIAS", "1"))
    return project


@pytest.mark.parametrize("file", ["kernels.cu", "k.ptx", "k.cubin", "kernels.o"])
def test_resources_equal_those_of_ptxas(cuda, file):
    rows = cuda.by_symbol(file, "--arch", "sm_90")
    assert {symbol: {key: row[key] for key in FIGURES} for symbol, row in rows.items()} == cuda.report
    crowded = rows["_Z7crowdedPfi"]
    assert crowded["spill_stores"] > 0
    assert (crowded["block"], crowded["block_from"], crowded["limited_by"]) == (1024, "bounds", "registers")
    assert rows["_Z6stagedPfi"]["dynamic_shared"] is None
    assert (rows[SMALL]["name"], rows[SMALL]["barriers"]) == ("scale", 1)
    assert (rows[SMALL]["global_loads"], rows[SMALL]["global_stores"]) == ({"16": 1}, {"4": 1})


def test_the_block_comes_from_the_launch_unless_it_is_given(cuda):
    rows = cuda.objects("--resources", "kernels.cu", "--arch", "sm_90", "-k", "tiles::scale", "-k", "staged")
    assert {(row["shared"], row["dynamic_shared"], row["block"], row["limited_by"]) for row in rows} == {
        (256, 0, 64, "threads"), (32768, 0, 128, "shared"), (0, None, 128, "threads"),
    }  # fmt: skip
    (row,) = cuda.objects("--resources", "kernels.cu", "--arch", "sm_90", "-k", "scale<float,64>", "--block", "32")
    assert (row["block"], row["occupancy"], row["limited_by"]) == (32, 0.5, "blocks")


def test_architectures_are_rows_to_compare(cuda):
    table = cuda.run("--resources", "kernels.cu", "--arch", "sm_75", "--arch", "sm_90", "--terminal-width", "80").stdout
    assert re.search(r"(?m)^scale<float, 64>\n +sm_75 .* 1x16B +1x4B\n +sm_90 ", table)
    assert "≤100%" in table
    assert max(map(len, table.splitlines())) <= 80


ACCESSES = r"""
template <class T> __global__ void move(T* a, const T* __restrict__ b, T** c, int n) {
    __shared__ T tile[64];
    a[threadIdx.x] = b[threadIdx.x];
    T* either = n & 1 ? tile : a;
    either[n] = either[threadIdx.x + 7];
}
struct alignas(32) Wide { float part[8]; };
void* used[] = {(void*)move<char>, (void*)move<short>, (void*)move<int>, (void*)move<double>, (void*)move<Wide>};
__global__ void rest(signed char* small, short* half, int* out, int tile) {
    *out = small[threadIdx.x] / 3 + half[threadIdx.x] / 3;
#if __CUDA_ARCH__ >= 800
#define COPY(size, rest) asm volatile("cp.async.ca.shared.global [%0], [%1], " #size rest ";" :: "r"(tile), "l"(out));
    COPY(4, "") COPY(8, "") COPY(16, "") COPY(4, ", %0") COPY(8, ", %0") COPY(16, ", %0")
#endif
#if __CUDA_ARCH__ >= 1000
    asm volatile("{ .reg .b64 r<4>; ld.global.v4.b64 {r0, r1, r2, r3}, [%0];"
        "st.global.v4.b64 [%0+64], {r0, r1, r3, r2}; }" :: "l"(out));
#endif
}
"""


@pytest.mark.parametrize("arch", ["sm_75", "sm_90", "sm_120"])
def test_widths_are_read_as_nvdisasm_reads_them(cuda, write, folder, arch):
    compilers.nvidia("nvcc", "-cubin", f"-arch={arch}", write("k.cu", ACCESSES), folder=folder)
    code = Elf((folder / "k.cubin").read_bytes())
    sections = dict(sass.sections(compilers.nvidia("nvdisasm", "-c", "k.cubin", folder=folder)))
    ours = {symbol: machine_code.accesses(code.content(f".text.{symbol}"), arch) for symbol in sections}
    assert ours == {symbol: sass.accesses(text) for symbol, text in sections.items()}
    assert {width for loads, _ in ours.values() for width in loads} == {1, 2, 4, 8, 16, *[32] * (arch == "sm_120")}


def test_each_instruction_has_nvdisasms_line(cuda):
    expected = compilers.nvdisasm_lines(
        compilers.nvidia("nvdisasm", "-c", "-gi", "k.cubin", folder=cuda.folder), cuda.source
    )
    for file in ("kernels.cu", "k.cubin"):
        rows = cuda.objects("--asm", "sass", file, "--arch", "sm_90")
        assert {(row["symbol"], row["offset"]): row["line"] for row in rows} == expected
    assert {row["text"].split()[0][:3] for row in rows if row["spill"]} == {"STL", "LDL"}


@pytest.mark.parametrize(("form", "multiply"), [("ptx", "fma."), ("sass", "FFMA")])
def test_inlined_code_stands_under_its_call(cuda, form, multiply):
    arguments = "--asm", form, "kernels.cu", "--arch", "sm_90", "-k", SMALL
    row = next(row for row in cuda.objects(*arguments) if row["text"].startswith(multiply))
    assert (row["file"], row["line"]) == ("kernels.cu", 26)
    assert row["frames"] == [[str(cuda.folder / "inlined.cuh"), 3], [str(cuda.source), 26]]
    above = cuda.run(*arguments).stdout.partition(multiply)[0]
    assert re.findall(r"(?m)^ {4}\d\d  (.*)", above)[-1].startswith("tile[threadIdx.x] = squared(")
    page = cuda.run(*arguments, "--format", "html").stdout
    assert "scale&lt;float, 64&gt;" in page and '<span class="asm-instruction">' in page


def test_ptx_links_to_its_source_with_no_compiler(cuda, hlview):
    rows = hlview("--asm", "ptx", str(cuda.folder / "k.ptx"), "-k", "staged", "--format", "json", PATH="/none").objects
    assert next(row["line"] for row in rows if row["text"].startswith("bar.sync")) == 35
    assert next(row["line"] for row in rows if row["text"].startswith("div.")) == 7  # In the function that it calls.


def test_a_binary_lists_its_kernels_and_disassembles_one(cuda):
    subprocess.run(["ar", "rc", "kernels.a", "kernels.o"], cwd=cuda.folder, check=True)
    assert re.search(r"scale<float, 64> +sm_90", cuda.run("kernels.a").stdout)
    assert re.search(r"27  __syncthreads\(\);\n.* BAR.SYNC", cuda.run("kernels.a", "-k", SMALL).stdout)
    assert "bar.sync" in cuda.run("--asm", "ptx", "kernels.a", "-k", SMALL).stdout
    assert "no code for sm_80, only for sm_90" in cuda.run("kernels.a", "--arch", "sm_80").stderr
    assert "no compiled kernel 'scal'; near it: scale" in cuda.run("k.cubin", "-k", "scal").stderr


def test_a_binary_is_listed_among_other_files(cuda):
    assert re.search(r"(?s)squared.*k.cubin\nkernel .*crowded", cuda.run("inlined.cuh", "k.cubin").stdout)
    assert {row["file"] for row in cuda.objects("k.cubin", "kernels.o")} == {"k.cubin", "kernels.o"}


def test_a_library_may_hold_two_sources_of_one_name(cuda, hlview, write, folder):
    for name, threads in (("one", 64), ("two", 96)):
        source = write(f"{name}/k.cu", f"__global__ void __launch_bounds__({threads}) {name}(int* p) {{ *p = 1; }}\n")
        compilers.nvidia("nvcc", "-c", "-lineinfo", source, "-o", f"{name}.o", folder=folder)
    compilers.run(["ar", "rc", "both.a", "one.o", "two.o"], folder)
    rows = hlview("both.a", "--format", "json").objects
    assert [(row["name"], row["block"], row["global_stores"]) for row in rows] == [
        ("one", 64, {"4": 1}), ("two", 96, {"4": 1}),
    ]  # fmt: skip
    assert "one/k.cu" in hlview("--asm", "ptx", "both.a", "-k", "one").plain


def test_every_entry_that_cuobjdump_lists_is_found(cuda):
    library = Path(tools.nvidia_tool("nvcc")).resolve().parents[1].glob("lib*/libcudadevrt.a")
    for path in (cuda.folder / "kernels.o", *library):
        found = fatbin.entries_in(str(path), Watch(60))
        for kind, option in ((fatbin.ELF, "-lelf"), (fatbin.PTX, "-lptx")):
            assert len(found[kind]) == compilers.nvidia("cuobjdump", option, path, folder=cuda.folder).count(" file  ")


def test_any_bytes_can_be_searched_for_entries(cuda, folder):
    whole, generator = (cuda.folder / "kernels.o").read_bytes(), random.Random(15)
    start, counts = whole.index(b"\x50\xed\x55\xba\x01\x00\x10"), set()
    for _ in range(200):
        data = bytearray(whole[: generator.choice((len(whole), generator.randrange(len(whole))))])
        data[(at := start + generator.randrange(40)) : at + 1] = generator.randbytes(1)
        (folder / "damaged").write_bytes(data)
        found = [entry for each in fatbin.entries_in("damaged", Watch(60)).values() for entry in each]
        assert all(offset + size <= len(data) for offset, size in found)
        counts.add(len(found))
    assert len(counts) > 1


def test_a_damaged_or_plain_binary_gets_one_line(cuda):
    (cuda.folder / "short.cubin").write_bytes((cuda.folder / "k.cubin").read_bytes()[:3000])
    for name, reason in (("short.cubin", "damaged"), (shutil.which("true"), "binary file")):
        done = cuda.run(name)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1) and reason in done.stderr


def test_unlinked_code_is_compiled_as_such(cuda):
    text = "__device__ int far(int);\n__global__ void k(int* p) { __shared__ int s[300]; s[*p] = far(1); *p = s[1]; }\n"
    (cuda.folder / "unlinked.cu").write_text(text)
    assert "not linked yet" in cuda.run("--resources", "unlinked.cu", "--arch", "sm_90").stderr
    compilers.nvidia("nvcc", "-arch=sm_90", "-rdc=true", "-cubin", "unlinked.cu", folder=cuda.folder)
    for file in ("unlinked.cu", "unlinked.cubin"):
        assert [row["shared"] for row in cuda.objects("--resources", file, "--arch", "sm_90")] == [1200]


@needs("g++")
def test_occupancy_equals_nvidias_calculator(folder):
    require(compilers.has_cuda(), "needs NVIDIA's headers: pip install '.[cuda]'")
    pick = random.Random(1).choice
    cases = [
        (
            sm,
            pick(range(256)),
            pick((0, pick(range(9000)), pick(range(240_000)))),
            pick(range(17)),
            pick(range(1, 1025)),
        )
        for sm in (70, 75, 80, 86, 87, 88, 89, 90, 100, 103, 107, 110, 120, 121)
        for _ in range(1500)
    ]
    for case, (blocks, most_warps) in zip(cases, compilers.occupancy_oracle(folder)(cases), strict=True):
        sm, registers, shared, barriers, block = case
        found = occupancy_of(Kernel("k", f"sm_{sm}", registers, shared=shared, barriers=barriers), block)
        assert (found.resident, found.fraction) == (blocks, blocks * -(-block // 32) / most_warps), case


@pytest.mark.parametrize("arch", ["gfx906", "gfx90a", "gfx1010", "gfx1030", "gfx1100"])
def test_waves_are_reckoned_as_clang_does(rocm, arch):
    pick = random.Random(arch).choice
    source = "".join(
        f"__attribute__((reqd_work_group_size({pick((64, 128, 256))}, 1, 1))) kernel void k{number}() {{"
        f" local volatile char a[{pick((1, pick(range(1, 9000)), pick(range(1, 65000))))}]; a[0] = 1;"
        f' __asm volatile("" ::: "v{pick((9, pick(range(256))))}", "s{pick(range(100))}"); }}\n'
        for number in range(40)
    )
    flags = "-x", "cl", "-target", "amdgcn-amd-amdhsa", f"-mcpu={arch}", "-nogpulib", "-O2", "-S", "-o", "-", "-"
    kernels = gcn.Module(compilers.run([tools.llvm_tool("clang"), *flags], rocm.folder, source), str).kernels(256)
    assert [occupancy_of(each._replace(waves=0), None).resident for each in kernels] == [each.waves for each in kernels]
    assert len({kernel.waves for kernel in kernels}) > 3


def test_hip_has_clangs_figures_and_the_symbolizers_lines(rocm):
    remarks = "-Rpass-analysis=kernel-resource-usage"
    require(shutil.which("lld-16") or shutil.which("lld"), "needs: apt install lld-16 clang-tools-16 llvm-16")
    report = compilers.clang(rocm.source, "gfx906", "-c", "-gline-tables-only", remarks, folder=rocm.folder)
    keys = "vgprs", "sgprs", "scratch", "lds", "vgpr_spills", "sgpr_spills"
    expected = {symbol: [each[key] for key in keys] for symbol, each in compilers.clang_figures(report).items()}
    for file in ("kernels.o", "kernels.hip"):
        rows = rocm.by_symbol(file, "--arch", "gfx906")
        assert {symbol: [row[key] for key in keys] for symbol, row in rows.items()} == expected
    assert rows["_Z7crowdedPfi"]["spill_stores"] >= 4 * rows["_Z7crowdedPfi"]["vgpr_spills"] > 0
    assert rows["_Z6stagedPfi"]["dynamic_shared"] is None
    arguments = "--asm", "gcn", "--arch", "gfx906", "-k", "scale", "-k", "crowded"
    ours, theirs = (
        [(row["line"], row["frames"]) for row in rocm.objects(*arguments, file)]
        for file in ("kernels.hip", "kernels.o")
    )
    assert ours == theirs
    assert (26, [[str(rocm.folder / "inlined.cuh"), 3], [str(rocm.source), 26]]) in ours


def test_opencl(rocm, hlview):
    (row,) = hlview("--resources", "blur.cl", "--format", "json").objects
    assert (row["name"], row["arch"], row["lds"], row["block"], row["scratch"]) == ("blur", "gfx90a", 1152, 64, 0)
    assert re.search(
        r"16  barrier\(CLK_LOCAL_MEM_FENCE\);\n(.*\n)? +s_waitcnt", hlview("--asm", "gcn", "blur.cl").plain
    )
    assert "use --asm gcn" in hlview("--asm", "sass", "blur.cl").err


def test_no_numbers_where_built_ins_were_left_as_calls(rocm, hlview):
    result = hlview("--resources", "blur.cl", "--compiler-flag=-nogpulib")
    assert (result.status, result.out) == (1, "")
    assert "would be false" in result.err


def test_errors_name_the_real_files(cuda, rocm, hlview, write):
    write("lib/wrong.h", "\nint broken = nowhere;\n")
    for name in (write("k.cu", "#include <wrong.h>\n"), write("k.cl", "#include <wrong.h>\n")):
        result = hlview("--resources", name, "-I", "lib")
        assert result.status == 1 and "hlview." not in result.err
        assert re.search(r"(?m)^lib/wrong.h(\(2\)|:2:\d+): error", result.err)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("#include <nvjpeg.h>\n", "pip install 'cuda-toolkit[nvcc,cccl,nvdisasm,cuobjdump,nvjpeg]'"),
        ('#include "mine.h"\n', "mine.h is not found, for k.cu:1; name its folder with -I"),
        ("template <int> __global__ void k() {}\n", "a template needs an instantiation"),
        ("__global__ void k() {}\n".encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_what_stops_a_compilation_gets_one_line(cuda, hlview, write, text, advice):
    result = hlview("--resources", write("k.cu", text))
    assert (result.status, result.err.count("\n")) == (1, 1) and advice in result.err


@pytest.mark.skipif(os.path.exists("/opt/rocm"), reason="ROCm is found whatever PATH says")
def test_a_missing_tool_gets_its_command(hlview):

    assert "apt install clang-16 rocm-device-libs" in hlview("--resources", "blur.cl", PATH="/none").err


@pytest.mark.parametrize(
    ("source", "block", "shared"),
    [
        ("k<<<g, 128>>>(a);", 128, 0),
        ("k<<<dim3(n, m), dim3(16, 8), 64 * sizeof(float), s>>>(a);", 128, 256),
        ("#define T (4 * 32)\nvoid f() { k<<<n / T, T>>>(); }", 128, 0),
        ("void f() { dim3 grid(n), block(32, 4); k<<<grid, block>>>(); }", 128, 0),
        ("void f() { int t = 64; int b = n / t; k<<<b, t, bytes>>>(); }", 64, None),
        ("hipLaunchKernelGGL(k, dim3(n), dim3(64), 0, 0, a);", 64, 0),
        ("void f() { int t = 64; if (n) t *= 2; k<<<1, t>>>(); }", 0, 0),
        ("void f() { dim3 t(64); t.y = 2; k<<<1, t>>>(); }", 0, 0),
        ("void f() { int t = 64; best(&g, &t, k); k<<<1, t>>>(); }", 0, 0),
        ("void f() { for (int t = 32; t < 999; t *= 2) k<<<1, t>>>(); }", 0, 0),
        ("const int t = 64; void f(int t) { k<<<1, t>>>(); }", 0, 0),
        ("void g() { int t = 64; } void f() { k<<<1, t>>>(); }", 0, 0),
        ("void f(int t = 64) { k<<<1, t>>>(); }", 0, 0),
        ("k<<<1, 64>>>(); k<<<1, 128>>>();", 0, 0),
        ("k<<<1, 64 + 64>>>();", 0, 0),
        ("k<T, 32u><<<1, 64>>>(); k<T, 16><<<1, 128>>>();", 64, 0),
        ("k<float, 16><<<1, 128>>>();", 0, None),
        ("template <int N> void f() { k<float, N><<<1, N>>>(); }", 32, 0),
    ],
)
def test_only_a_launch_that_fixes_a_size_gives_one(source, block, shared):
    (kernel,) = with_launches([Kernel("_Z1kIfLi32EEvv", "sm_90", dynamic_shared=None)], source)  # k<float, 32>
    assert (kernel.launched_block, kernel.dynamic_shared) == (block, shared)


def test_live_registers_follow_loops_and_sums():
    lines_and_counts = [
        ("v_mov_b32_e32 v1, 0", 3),
        ("v_mov_b32_e32 v9, 1", 4),  # Never read.
        (".LBB0_1:", 0),
        ("global_load_dwordx2 v[4:5], v[2:3], off", 5),
        ("v_fmac_f32_e32 v1, v4, v5", 5),
        ("s_cbranch_scc1 .LBB0_1", 3),
        ("v_mov_b32_e32 v0, 0", 2),
        ("global_store_dword v0, v1, s[0:1]", 2),
        ("s_endpgm", 0),
    ]
    lines, counts = zip(*lines_and_counts, strict=True)
    assert live_counts(list(lines)) == list(counts)


def test_a_launch_that_an_editor_has_spaced_out_gives_its_block(hlview, write):
    require(compilers.has_cuda(), "needs NVIDIA's tools: pip install '.[cuda]'")
    source = write("k.cu", "__global__ void k() {}\nvoid run() { k << <1, 96 >> >(); }\n")
    assert hlview("--resources", source, "--format=json").objects[0]["block"] == 96


def test_code_that_needs_the_usual_switches_is_not_dropped(hlview, write):
    require(compilers.has_cuda(), "needs NVIDIA's tools: pip install '.[cuda]'")
    source = """
        constexpr int twice(int x) { return 2 * x; }
        __host__ __device__ int both(int x) { return twice(x); }
        __global__ void k(int* p) { *p = both(*p); }
        template <class F> __global__ void each(F f) { f(); }
        void run(int* p) { each<<<1, 1>>>([=] __device__() { *p = 1; }); }
    """
    rows = hlview("--resources", write("k.cu", source), "--format=json").objects
    assert {row["name"]: row["global_stores"] for row in rows} == {"k": {"4": 1}, "each": {"4": 1}}


@pytest.mark.parametrize(
    "header",
    [
        "#define LAMBDA [=] __device__",
        "#ifndef __CUDACC_EXTENDED_LAMBDA__\n#error Use --expt-extended-lambda\n#endif\n#define LAMBDA [=] __device__",
    ],
)
def test_a_header_may_need_device_lambdas_and_linking(hlview, write, header):
    require(compilers.has_cuda(), "needs NVIDIA's tools: pip install '.[cuda]'")
    write("lambdas.h", header + "\n")
    source = """#include "lambdas.h"
        __device__ int elsewhere();
        template <class F> __global__ void each(F f) { f(); }
        void run(int* p) { each<<<1, 1>>>(LAMBDA() { *p = elsewhere(); }); }
    """
    rows = hlview("--resources", write("k.cu", source), "--format=json").objects
    assert [(row["name"], row["global_stores"]) for row in rows] == [("each", {"4": 1})]


def test_a_narrow_table_has_its_widths_of_loads_below(cuda):
    lines = cuda.run("--resources", "kernels.cu", "--terminal-width", "66").stdout.splitlines()
    assert max(map(len, lines)) <= 66 and "loads 72x4B, stores 72x4B" in map(str.strip, lines)
