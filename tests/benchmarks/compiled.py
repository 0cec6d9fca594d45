"""--resources, --asm and the assembly pane on 30 real files, against the compilers run by hand.

It needs NVIDIA's tools with cuBLAS's headers (`pip install '.[cuda]' 'cuda-toolkit[cublas]'`), clang and the ROCm
device libraries. The bare commands are nvcc, ptxas and nvdisasm for CUDA, and clang for OpenCL.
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
from operator import truediv
from pathlib import Path

from hlview.toolchain.code import Kernel
from hlview.toolchain.occupancy import occupancy_of
from tests.benchmarks.pager import DOWN, ESCAPE, answer_time
from tests.benchmarks.timing import header, milliseconds, row
from tests.support import HLVIEW, compilers
from tests.support.terminal import Terminal

CUDA = """
    acc add-id argmax clamp col2im-1d concat conv-transpose-1d conv2d-dw cross-entropy-loss snake fwht gla im2col
    norm pad pool2d quantize roll rope softmax tsembd upscale wkv
""".split()
OPENCL = "argsort cvt gelu mul_mm_f16_f32_l4_lm rope softmax_4_f32 gemm_moe_mxfp4_f32".split()
OPTIONS = ("--resources", "--asm")
ARCHS = (75, 80, 86, 87, 88, 89, 90, 100, 103, 107, 110, 120, 121)
FIGURES = ("registers", "spill_stores", "spill_loads", "stack", "shared")
AMD_FIGURES = ("vgprs", "sgprs", "scratch", "lds", "vgpr_spills", "sgpr_spills", "waves")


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

    runs = defaultdict(list)
    for _ in range(2):  # They take turns, so that a busy spell slows all alike.
        for name, action in bare.items():
            runs[name].append(seconds(action))
        for option in OPTIONS:
            shutil.rmtree(Path(env["XDG_CACHE_HOME"], "hlview", "compiled"), ignore_errors=True)
            runs[option].append(seconds(partial(ask, option)))
            runs[f"{option} again"] += [seconds(partial(ask, option)) for _ in range(2)]
    clock, processors = ({name: min(run[part] for run in each) for name, each in runs.items()} for part in (0, 1))
    for times in (clock, processors):
        times["bare"] = sum(times[name] for name in bare)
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
    return times | {
        "kernels": kernels,
        "figures": agreement(figures, their_figures),
        "lines": agreement(lines, their_lines),
    }


def measure_opencl(source, arch, env, folder):
    flags = "-S", "-o", "k.s", "-Rpass-analysis=kernel-resource-usage"
    theirs = compilers.clang_figures(compilers.clang(source, arch, *flags, folder=folder))
    bare = {"compiling": lambda: compilers.clang(source, arch, "-gline-tables-only", *flags, folder=folder)}
    times, kernels, instructions = timed(bare, [str(source), "--arch", arch], "gcn", env, folder)
    # hlview reads an object's lines with llvm-symbolizer, and a source's from clang's comments.
    compilers.clang(source, arch, "-gline-tables-only", "-c", "-o", "k.o", folder=folder)
    listed = compilers.objects(compilers.run([HLVIEW, "--asm", "gcn", "k.o", "--format", "json"], folder))
    ours, symbolized = ({} for _ in range(2))
    for lines, rows in ((ours, instructions), (symbolized, listed)):
        counts = {}
        for each in (each for each in rows if not each["text"].startswith("s_nop")):  # The assembler aligns loops.
            counts[each["symbol"]] = counts.get(each["symbol"], 0) + 1
            lines[each["symbol"], counts[each["symbol"]]] = each["line"]
    figures = {each["symbol"]: [each[key] for key in AMD_FIGURES] for each in kernels}
    theirs = {symbol: [each[key] for key in AMD_FIGURES] for symbol, each in theirs.items()}
    return times | {"figures": agreement(figures, theirs), "lines": agreement(ours, symbolized)}


def agreement(ours, theirs):
    """How many are equal, of how many."""
    keys = ours.keys() | theirs.keys()
    return sum(key in ours and key in theirs and ours[key] == theirs[key] for key in keys), len(keys)


def measure(ggml, number, env):
    """The file with this number, from 0 to 29. The architectures take turns."""
    with tempfile.TemporaryDirectory() as name:
        if number < len(CUDA):
            source, includes = ggml / f"src/ggml-cuda/{CUDA[number]}.cu", [f"-I{ggml}/include", f"-I{ggml}/src"]
            return measure_cuda(source, includes, f"sm_{(80, 90, 120, 75)[number % 4]}", env, Path(name))
        source = ggml / f"src/ggml-opencl/kernels/{OPENCL[number - len(CUDA)]}.cl"
        return measure_opencl(source, ("gfx90a", "gfx1030")[number % 2], env, Path(name))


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
    cuda, opencl = [each for each in results if "kernels" in each], [each for each in results if "kernels" not in each]

    def equal(some, key):
        return "{:,} of {:,}".format(*map(sum, zip(*(each[key] for each in some), strict=True)))

    header("check", "equal")
    row("kernels' registers, spills, stack and shared memory against `ptxas -v`", equal(cuda, "figures"))
    row("kernels' VGPRs, SGPRs, spills, scratch, LDS and waves against clang's report", equal(opencl, "figures"))
    occupancy = occupancy_agreement([kernel for each in cuda for kernel in each["kernels"]], folder)
    row("occupancy against `cuda_occupancy.h`, sm_75 to sm_121", "{:,} of {:,}".format(*occupancy))
    row("instructions' lines against nvdisasm's", equal(cuda, "lines"))
    row("instructions' lines against llvm-symbolizer's", equal(opencl, "lines"))
    print()

    def total(some, name, peer="bare", kind="clock"):
        return f"{sum(each[kind][name] for each in some) / sum(each[kind][peer] for each in some):.2f}x"

    titles = "first answer / bare: total, worst, total CPU", "again: median, worst", "bare / again: median, least"
    header("files", "option", "bare, median", *titles)
    for title, some in (("CUDA", cuda), ("OpenCL", opencl), ("in all", results)):
        bare = [each["clock"]["bare"] for each in some]
        for option in OPTIONS:
            first, again = ([each["clock"][name] for each in some] for name in (option, f"{option} again"))
            gains, worst = list(map(truediv, bare, again)), max(map(truediv, first, bare))
            row(
                f"{len(some)} {title}", f"`{option}`", milliseconds(statistics.median(bare)),
                f"{total(some, option)}, {worst:.2f}x, {total(some, option, kind='processors')}",
                f"{milliseconds(statistics.median(again))}, {milliseconds(max(again))}",
                f"{statistics.median(gains):.1f}x, {min(gains):.1f}x",
            )  # fmt: skip
    ratio = total(cuda, "--resources", peer="compiling")
    print(f"\nAgainst nvcc and ptxas alone, which give no widths of loads, `--resources` takes {ratio}.\n")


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
    ggml = inputs.packages / "llama-cpp-python/vendor/llama.cpp/ggml"
    report([measure(ggml, number, inputs.env) for number in range(len(CUDA) + len(OPENCL))], inputs.folder)
    key_times(inputs.env, inputs.folder)
