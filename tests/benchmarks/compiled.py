"""--resources, --asm and the assembly pane on real files, against the compilers run by hand.

It needs NVIDIA's tools with cuBLAS's headers (`pip install '.[cuda]' 'cuda-toolkit[cublas]'`), clang and the ROCm
device libraries. The bare commands are clang for OpenCL and HIP; and for CUDA
nvcc and ptxas, with nvdisasm for --asm.
"""

import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from contextlib import closing
from functools import partial
from itertools import cycle, product
from operator import truediv
from pathlib import Path
from typing import NamedTuple

from hlview.toolchain import sass
from hlview.toolchain.code import Kernel
from hlview.toolchain.occupancy import occupancy_of
from tests.benchmarks.inputs import CACHE
from tests.benchmarks.pager import DOWN, ESCAPE, answer_time
from tests.benchmarks.timing import header, milliseconds, row
from tests.support import HLVIEW, compilers
from tests.support.terminal import Terminal

GGML = "llama-cpp-python/vendor/llama.cpp/ggml"
CUTLASS = "nvidia-cutlass/cutlass_library/source"
# Each project's folder, its include folders and its files.
CUDA = (
    (
        f"{GGML}/src/ggml-cuda", [f"{GGML}/include", f"{GGML}/src"],
        "acc argmax concat cross-entropy-loss fwht im2col norm quantize pad softmax",
    ),
    (
        "flashinfer-python/flashinfer/data/csrc", [],
        "alphamoe_nvfp4_c368_finalize alphamoe_router/small kda/flashkda_decode_d128_t2_precomputed",
    ),
    (f"{CUTLASS}/examples", [f"{CUTLASS}/include", f"{CUTLASS}/tools/util/include"], "04_tile_iterator/tile_iterator"),
)  # fmt: skip
OPENCL = (
    (f"{GGML}/src/ggml-opencl/kernels", [], "argsort cvt gelu mul_mm_f16_f32_l4_lm rope softmax_4_f32"),
    ("silx/silx/resources/opencl", [], "bitonic convolution backproj linalg proj"),
)
# rocPRIM's kernels are templates, so each is reached by a call.
HIP = {
    "reduce": "reduce(room, size, in, out, count)",
    "scan": "inclusive_scan(room, size, in, out, count)",
    "histogram": "histogram_even(room, size, in, count, bins, 257, 0.f, 1.f)",
    "binary_search": "lower_bound(room, size, in, in, bins, count, count)",
    "adjacent_difference": "adjacent_difference(room, size, in, out, count)",
}
OPTIONS = ("--resources", "--asm")
ARCHS = (75, 80, 86, 87, 88, 89, 90, 100, 103, 107, 110, 120, 121)
FIGURES = ("registers", "spill_stores", "spill_loads", "stack", "shared")
AMD_FIGURES = ("vgprs", "sgprs", "scratch", "lds", "vgpr_spills", "sgpr_spills", "waves")


class Sample(NamedTuple):
    language: str
    source: Path
    includes: list[str]
    arch: str


def rocprim():
    """Debian's package of its headers, unpacked."""
    if not (target := CACHE / "rocprim").exists():
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            subprocess.run(["apt-get", "download", "-qq", "librocprim-dev"], cwd=scratch, check=True)
            subprocess.run(["dpkg", "-x", next(Path(scratch).glob("*.deb")), "unpacked"], cwd=scratch, check=True)
            Path(scratch, "unpacked").rename(target)
    return target


def samples(packages):
    """The architectures take turns."""
    nvidia, amd = cycle(("sm_80", "sm_90", "sm_120", "sm_100")), cycle(("gfx90a", "gfx1030"))
    for language, suffix, archs, projects in (("CUDA", ".cu", nvidia, CUDA), ("OpenCL", ".cl", amd, OPENCL)):
        for folder, includes, names in projects:
            for name in names.split():
                flags = [f"-I{packages / each}" for each in includes]
                yield Sample(language, packages / folder / (name + suffix), flags, next(archs))
    for name, call in HIP.items():
        if not (source := rocprim() / f"{name}.hip").exists():
            parameters = "void* room, size_t size, float* in, float* out, unsigned* bins, unsigned count"
            source.write_text(f"#include <rocprim/rocprim.hpp>\nvoid f({parameters}) {{ (void)rocprim::{call}; }}\n")
        yield Sample("HIP", source, [f"-I{rocprim()}/usr/include"], next(amd))


def seconds(action):
    """On the clock, and of the processors."""
    start, before = time.perf_counter(), sum(os.times()[2:4])
    action()
    return time.perf_counter() - start, sum(os.times()[2:4]) - before


def timed(bare, arguments, form, env, folder):
    """The least times of the bare commands and of each option's first and later answers; and the answers as JSON."""

    def ask(option, *more):
        command = [HLVIEW, option, *[form] * (option == "--asm"), *arguments, *more]
        return subprocess.run(command, env=env, cwd=folder, capture_output=True, check=True).stdout.decode()

    runs, start = defaultdict(list), time.monotonic()
    # They take turns, so that a busy spell slows all alike. A quick file gets more rounds.
    while len(runs[OPTIONS[0]]) < 2 or time.monotonic() - start < 4:
        for name, action in bare.items():
            runs[name].append(seconds(action))
        for option in OPTIONS:
            shutil.rmtree(Path(env["XDG_CACHE_HOME"], "hlview", "compiled"), ignore_errors=True)
            runs[option].append(seconds(partial(ask, option)))
            runs[f"{option} again"] += [seconds(partial(ask, option)) for _ in range(2)]
    clock, processors = ({name: min(run[part] for run in each) for name, each in runs.items()} for part in (0, 1))
    for times in (clock, processors):
        times |= {"--resources bare": times["compiling"], "--asm bare": sum(times[name] for name in bare)}
    answers = (compilers.objects(ask(option, "--format", "json")) for option in OPTIONS)
    return {"clock": clock, "processors": processors}, *answers


def measure_cuda(source, includes, arch, env, folder):
    said = {}

    def compile_bare():
        flags = f"-arch={arch}", "-lineinfo"
        compilers.nvidia("nvcc", *flags, *includes, "-ptx", source, "-o", "k.ptx", folder=folder)
        said["ptxas"] = compilers.nvidia("ptxas", *flags, "-v", "k.ptx", "-o", "k.cubin", folder=folder)

    def disassemble():
        said["nvdisasm"] = compilers.nvidia("nvdisasm", "-c", "-gi", "k.cubin", folder=folder)

    bare = {"compiling": compile_bare, "disassembling": disassemble}
    times, kernels, instructions = timed(bare, [str(source), *includes, "--arch", arch], "sass", env, folder)
    report, listing = said["ptxas"], said["nvdisasm"]

    def comparable(symbol):
        """An anonymous namespace is named after the file that was compiled."""
        return re.sub(r"\d+_(?:GLOBAL__N__|INTERNAL_)[\da-f]{8}_\d+_\w+?_cu_\w{8}", "", symbol)

    figures = {comparable(each["symbol"]): {key: each[key] for key in FIGURES} for each in kernels}
    lines = {(comparable(each["symbol"]), each["offset"]): each["line"] for each in instructions}
    their_figures = {comparable(symbol): each for symbol, each in compilers.ptxas_figures(report).items()}
    their_lines = {(comparable(key[0]), key[1]): n for key, n in compilers.nvdisasm_lines(listing, source).items()}
    widths = {comparable(each["symbol"]): [each["global_loads"], each["global_stores"]] for each in kernels}
    their_widths = {
        comparable(symbol): [{str(width): count for width, count in each.items()} for each in sass.accesses(text)]
        for symbol, text in sass.sections(listing)
        if comparable(symbol) in their_figures
    }
    return times | {
        "kernels": kernels,
        "widths": agreement(widths, their_widths),
        "figures": agreement(figures, their_figures),
        "lines": agreement(lines, their_lines),
    }


def measure_amd(source, includes, arch, env, folder):
    def clang(*flags):
        device_only = ["--cuda-device-only"] * (source.suffix == ".hip")
        return compilers.clang(source, arch, *device_only, *includes, *flags, folder=folder)

    theirs = compilers.clang_figures(clang("-S", "-o", "k.s", "-Rpass-analysis=kernel-resource-usage"))
    bare = {"compiling": partial(clang, "-gline-tables-only", "-S", "-o", "k.s")}
    times, kernels, instructions = timed(bare, [str(source), *includes, "--arch", arch], "gcn", env, folder)
    # hlview reads an object's lines with llvm-symbolizer, and a source's from clang's comments.
    clang("-gline-tables-only", "-c", "-o", "k.o")
    listed = compilers.objects(compilers.run([HLVIEW, "--asm", "gcn", "k.o", "--format", "json"], folder))
    ours, symbolized = ({} for _ in range(2))
    for lines, rows in ((ours, instructions), (symbolized, listed)):
        counts = {}
        for each in (each for each in rows if not each["text"].startswith("s_nop")):  # The assembler aligns loops.
            counts[each["symbol"]] = counts.get(each["symbol"], 0) + 1
            lines[each["symbol"], counts[each["symbol"]]] = each["frames"]
    # A source's listing goes on into the functions that a kernel calls, and an object's ends with the kernel.
    callers = {each["symbol"] for each in listed if each["text"].startswith("s_swappc")}
    ours = {key: frames for key, frames in ours.items() if key in symbolized or key[0] not in callers}
    figures = {each["symbol"]: [each[key] for key in AMD_FIGURES] for each in kernels}
    theirs = {symbol: [each[key] for key in AMD_FIGURES] for symbol, each in theirs.items()}
    return times | {"figures": agreement(figures, theirs), "lines": agreement(ours, symbolized)}


def agreement(ours, theirs):
    """How many are equal, of how many."""
    keys = ours.keys() | theirs.keys()
    return sum(key in ours and key in theirs and ours[key] == theirs[key] for key in keys), len(keys)


def measure(sample, env):
    with tempfile.TemporaryDirectory() as folder:
        measured = (measure_cuda if sample.language == "CUDA" else measure_amd)(*sample[1:], env, Path(folder))
    return measured | {"language": sample.language, "name": sample.source.name}


def occupancy_agreement(kernels, folder):
    """Each kernel as it was reported, and with its resources on every other architecture and at three more sizes."""
    cases, ours = [], []
    for each in kernels:
        shared = each["shared"] + (each["dynamic_shared"] or 0)
        cases.append((each["arch"][3:], each["registers"], shared, each["barriers"], each["block"]))
        ours.append(each["blocks"])
        for sm in ARCHS:
            for block in (each["block"], 32, 384, 1024):
                kernel = Kernel("", f"sm_{sm}", each["registers"], shared=shared, barriers=each["barriers"])
                cases.append((sm, each["registers"], shared, each["barriers"], block))
                ours.append(occupancy_of(kernel, block).resident)
    theirs = [blocks for blocks, _ in compilers.occupancy_oracle(folder)(cases)]
    return agreement(dict(enumerate(ours)), dict(enumerate(theirs)))


def report(results, folder):
    groups = {name: [each for each in results if each["language"] == name] for name in ("CUDA", "OpenCL", "HIP")}
    cuda, amd = groups["CUDA"], groups["OpenCL"] + groups["HIP"]

    def equal(some, key):
        return "{:,} of {:,}".format(*map(sum, zip(*(each[key] for each in some), strict=True)))

    header("check", "equal")
    row("kernels' registers, spills, stack and shared memory against `ptxas -v`", equal(cuda, "figures"))
    row("kernels' VGPRs, SGPRs, spills, scratch, LDS and waves against clang's report", equal(amd, "figures"))
    occupancy = occupancy_agreement([kernel for each in cuda for kernel in each["kernels"]], folder)
    row("occupancy against `cuda_occupancy.h`, sm_75 to sm_121", "{:,} of {:,}".format(*occupancy))
    row("kernels' widths of loads and stores against nvdisasm's", equal(cuda, "widths"))
    row("instructions' lines against nvdisasm's", equal(cuda, "lines"))
    row("instructions' inline chains against llvm-symbolizer's", equal(amd, "lines"))
    print()

    def times(some, option, what, kind="clock"):
        return [each[kind][f"{option} {what}".strip()] for each in some]

    titles = "first answer / bare: total, worst, total CPU", "again: median, worst", "bare / again: median, least"
    header("files", "option", "bare, median", *titles)
    for title, some in (groups | {"in all": results}).items():
        for option in OPTIONS:
            bare, first, again = (times(some, option, what) for what in ("bare", "", "again"))
            cpu = sum(times(some, option, "", "processors")) / sum(times(some, option, "bare", "processors"))
            gains, worst = list(map(truediv, bare, again)), max(map(truediv, first, bare))
            row(
                f"{len(some)} {title}", f"`{option}`", milliseconds(statistics.median(bare)),
                f"{sum(first) / sum(bare):.2f}x, {worst:.2f}x, {cpu:.2f}x",
                f"{milliseconds(statistics.median(again))}, {milliseconds(max(again))}",
                f"{statistics.median(gains):.1f}x, {min(gains):.1f}x",
            )  # fmt: skip
    print()
    header("misses a floor", "option", "bare", "first answer / bare", "bare / again")
    for each, option in product(results, OPTIONS):
        bare, first, again = (times([each], option, what)[0] for what in ("bare", "", "again"))
        if first > 1.15 * bare or again > min(0.15, bare / 5):
            row(each["name"], f"`{option}`", milliseconds(bare), f"{first / bare:.2f}x", f"{bare / again:.1f}x")
    print()


def long_kernel():
    """About 50,000 instructions, from 1,000 lines."""
    lines = "".join(f"    x = steps(x, y); y = y * x + {number}.5f;\n" for number in range(1000))
    steps = "__device__ __forceinline__ float steps(float x, float y) {\n" + "    x = x * x + y;\n" * 49
    kernel = f"__global__ void k(float* p) {{\n    float x = p[0], y = p[1];\n{lines}    *p = y;\n}}\n"
    return f"{steps}    return x;\n}}\n{kernel}"


def key_times(env, folder):
    def percentile(times):
        return milliseconds(sorted(times)[int(0.95 * len(times))]) + f" ({len(times)} keys)"

    (folder / "long.cu").write_text(long_kernel())
    shutil.rmtree(Path(env["XDG_CACHE_HOME"], "hlview", "compiled"), ignore_errors=True)
    with closing(Terminal([HLVIEW, "long.cu"], env, folder, (160, 50), background="0/0/0")) as terminal:
        terminal.until("CUDA").send("100ga")
        working, seen = [], 0
        while not re.search(rb"50i", terminal.output[seen:]):
            seen = len(terminal.output)
            working.append(answer_time(terminal, "jk"[len(working) // 20 % 2]))
        terminal.send(ESCAPE)  # nvdisasm takes minutes to count live registers in code as straight as this.
        while terminal.read(0.5):
            pass
        keys = [DOWN, "j", "j", " ", "k", "d"] * 10
        in_source = [answer_time(terminal, key) for key in keys[:40]]
        answer_time(terminal, "\t")
        in_assembly = [answer_time(terminal, key) for key in keys]
        count = re.search(r"\d+/(\d+) ", terminal.lines[-1])[1]
    header("keys, at 160x50", "95th percentile")
    row("while compiling, disassembling and linking", percentile(working))
    row(f"in the source, with {int(count):,} lines of instructions linked", percentile(in_source))
    row("in those instructions", percentile(in_assembly))


def run(inputs):
    report([measure(sample, inputs.env) for sample in samples(inputs.packages)], inputs.folder)
    key_times(inputs.env, inputs.folder)
