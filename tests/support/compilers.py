"""The compilers run by hand, as the authority on what hlview should say, and kernels to try them on."""

import json
import os
import re
import subprocess
from contextlib import suppress
from pathlib import Path

from hlview.errors import InputError
from hlview.toolchain import tools

HEADER = """\
#pragma once
__device__ __forceinline__ float squared(float x) {
    return x * x + BIAS;
}
"""
KERNELS = """\
#define BIAS 1
#include "inlined.cuh"

__device__ __noinline__ float picked(const float* p, int i) {
    float kept[20];
    for (int j = 0; j < 20; ++j) kept[j] = p[j];
    return kept[i] / p[3];
}

__global__ void __launch_bounds__(1024) crowded(float* p, int n) {
    float a[72];
    #pragma unroll
    for (int i = 0; i < 72; ++i) a[i] = p[i * n + threadIdx.x];
    for (int k = 0; k < n; ++k)
        #pragma unroll
        for (int i = 0; i < 72; ++i) a[i] = a[i] * a[(i + 7) % 72] + 1;
    #pragma unroll
    for (int i = 0; i < 72; ++i) p[i * n + threadIdx.x] = a[i];
}

namespace tiles {
template <typename T, int N>
__global__ void scale(const float4* in, T* out) {
    __shared__ float tile[N];
    const float4 v = in[threadIdx.x];
    tile[threadIdx.x] = squared(v.x + v.y + v.z + v.w);
    __syncthreads();
    out[threadIdx.x] = tile[N - 1 - threadIdx.x];
}
}

__global__ void staged(float* p, int n) {
    extern __shared__ float stage[];
    stage[n] = picked(p, n);
    __syncthreads();
    p[0] = stage[1];
}

void launch(const float4* in, float* out, double* wide, int bytes) {
    constexpr int threads = 64;
    tiles::scale<float, 64><<<1, threads>>>(in, out);
    tiles::scale<double, 8192><<<1, dim3(16, 8)>>>(in, wide);
    staged<<<1, 128, bytes>>>(out, 1);
}
"""


def is_installed(find, name):
    try:
        return bool(find(name))
    except InputError:
        return False


def has_cuda():
    return all(is_installed(tools.nvidia_tool, name) for name in ("nvcc", "nvdisasm", "cuobjdump"))


def has_rocm():
    return is_installed(lambda name: tools.device_libraries(tools.llvm_tool(name)) and tools.hip_root(), "clang")


def run(command, folder, stdin=None):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, input=stdin)
    assert done.returncode == 0, done.stderr[-2000:]
    return done.stdout + done.stderr


def nvidia(name, *arguments, folder):
    return run([tools.nvidia_tool(name), *map(str, arguments)], folder)


def clang(source, arch, *arguments, folder):
    compiler = tools.llvm_tool("clang")
    if str(source).endswith(".cl"):
        flags = ["-x", "cl", "-cl-std=CL2.0", "-target", "amdgcn-amd-amdhsa", f"-mcpu={arch}"]
    else:
        flags = ["-x", "hip", "-std=c++17", f"--offload-arch={arch}", f"--rocm-path={tools.hip_root()}"]
    libraries = f"--rocm-device-lib-path={tools.device_libraries(compiler)}"
    return run([compiler, *flags, libraries, "-O3", *map(str, arguments), str(source)], folder)


def ptxas_figures(report):
    """By symbol, from `ptxas -v`."""
    figures = {}
    for symbol, text in re.findall(r"entry function '(\S+)'(.*?Used [^\n]*)", report, re.S):
        names = {"registers": "registers", "spill_stores": "bytes spill stores", "spill_loads": "bytes spill loads"}
        names |= {"stack": "bytes stack frame", "shared": "bytes smem"}
        figures[symbol] = {key: int([*re.findall(rf"(\d+) {words}", text), 0][0]) for key, words in names.items()}
    return figures


def clang_figures(report):
    """By symbol, from `-Rpass-analysis=kernel-resource-usage`."""
    names = {"sgprs": "SGPRs", "scratch": "ScratchSize", "sgpr_spills": "SGPRs Spill", "vgpr_spills": "VGPRs Spill"}
    names |= {"lds": "LDS Size", "vgprs": "VGPRs", "agprs": "AGPRs", "waves": "Occupancy"}
    figures = {}
    for part in report.split("Function Name: ")[1:]:
        found = {key: re.search(rf" {words}(?: \[.*?\])?: (\d+)", part) for key, words in names.items()}
        if found["lds"]:  # Only kernels have it.
            figures[part.split()[0]] = {key: int(number[1]) if number else 0 for key, number in found.items()}
    return figures


def nvdisasm_lines(listing, source):
    """By symbol and offset, the innermost line in `source` that `nvdisasm -gi` gives."""
    lines, symbol, group, is_fresh = {}, None, [], True
    for row in listing.splitlines():
        if found := re.match(r"\s*\.section\s+\.text\.([^,]+)", row):
            symbol, group = found[1], []
        elif found := re.match(r'\s*//## File "([^"]+)", line (\d+)', row):
            group, is_fresh = [*([] if is_fresh else group), (found[1], int(found[2]))], False
        elif row.startswith("$"):
            group = []
        elif found := re.match(r"\s*/\*([0-9a-f]+)\*/\s+(.*)", row):
            inside = [line for path, line in group if Path(path).name == source.name and source.samefile(path)]
            lines[symbol, int(found[1], 16)], is_fresh = (inside[0] if inside else None, found[2]), True
    # What follows a kernel's last real instruction has no line.
    is_padding = False
    for (symbol, offset), (line, text) in reversed(lines.items()):
        is_padding = is_padding or (symbol, offset + 16) not in lines
        is_padding = is_padding and bool(re.fullmatch(r"NOP;|BRA `\(\S+\);", text))
        lines[symbol, offset] = None if is_padding else line
    return lines


def occupancy_oracle(folder):
    """A function from (sm, registers, shared, barriers, block) tuples to resident blocks and the most warps."""
    root = Path(tools.nvidia_tool("nvcc")).resolve().parents[1]
    source = Path(__file__).with_name("occupancy_oracle.cpp")
    includes = [f"-I{root / 'include'}", f"-I{root / 'include' / 'cccl'}"]
    libraries = [f"-L{root / 'lib'}", f"-L{root / 'lib64'}", "-lcudart_static", "-ldl", "-lpthread"]
    run(["g++", "-std=c++17", *includes, str(source), "-o", "oracle", *libraries], folder)

    def answers(cases):
        text = run([str(folder / "oracle")], folder, "".join(" ".join(map(str, case)) + "\n" for case in cases))
        return [tuple(map(int, line.split())) for line in text.splitlines()]

    return answers


def objects(text):
    return [json.loads(line) for line in text.splitlines()]


def working_in(temporary):
    """The processes that work in a folder below `temporary`, or that were given one."""
    found = []
    for pid in filter(str.isdecimal, os.listdir("/proc")):
        with suppress(OSError):
            places = os.readlink(f"/proc/{pid}/cwd") + Path(f"/proc/{pid}/cmdline").read_text(errors="replace")
            found += [pid] * (f"{temporary}/hlview-" in places)
    return found
