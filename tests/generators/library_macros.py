"""Lists the macros that compilers and their libraries define outside the reserved names.

    python -m tests.generators.library_macros NVCC

It needs gcc, g++, clang-16 and the HIP headers.
"""

import re
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

from hlview.project.libraries import LISTED_HEADERS
from hlview.structure import preprocessor

CUDA_HEADERS = """
    cuda cuda_runtime cuda_fp16 cuda_bf16 cuda_fp8 cuda_fp4 cuda_pipeline cuda_awbarrier cuda_profiler_api cudaTypedefs
    cuComplex mma math_constants cooperative_groups
""".split()
HIP_HEADERS = ["hip/hip_runtime", "hip/hip_fp16", "hip/hip_complex", "hip/hip_cooperative_groups", "hip/hip_bfloat16"]


def defined_by(command, headers=()):
    source = "".join(f"#if __has_include(<{name}.h>)\n#include <{name}.h>\n#endif\n" for name in headers)
    with tempfile.NamedTemporaryFile("w") as file:
        print(source, file=file, flush=True)
        output = subprocess.run([*command, "-dM", "-E", file.name], capture_output=True, text=True, check=True)
    return set(re.findall(r"^#define (\w+)", output.stdout, re.MULTILINE))


def write(family, sources, names):
    path = Path(preprocessor.__file__).with_name(f"library-macros-{family}.txt")
    heading = f"# Defined by {sources}. Made by tests/generators/library_macros.py.\n"
    path.write_text(heading + textwrap.fill(" ".join(sorted(names)), 120) + "\n")


def main(nvcc):
    for_cuda = [nvcc, "-x", "cu", "-arch=sm_90", "-Xcompiler"]
    for_hip = ["clang-16", "-xhip", "--cuda-device-only", "--offload-arch=gfx90a", "-nogpulib", "--rocm-path=/usr"]
    names = defined_by(["gcc", "-xc", "-D_GNU_SOURCE", "-O2"], LISTED_HEADERS)
    names |= defined_by(for_cuda, CUDA_HEADERS)
    names |= defined_by([*for_hip, "-std=c++17"], HIP_HEADERS)
    write("c", "gcc, glibc, CUDA and HIP", {name for name in names if not re.match("_[_A-Z]", name)})
    names = set()
    for target in (["amdgcn-amd-amdhsa", "-mcpu=gfx90a", "-nogpulib"], ["spir64"], ["x86_64-linux-gnu"]):
        for standard in ("CL1.2", "CL2.0", "CL3.0"):
            names |= defined_by(["clang-16", "-xcl", f"-cl-std={standard}", "-target", *target])
    write("opencl", "clang for OpenCL C", {name for name in names if not re.match("__|cl_|CL_|CLK_", name)})


if __name__ == "__main__":
    main(*sys.argv[1:] or sys.exit(__doc__))
