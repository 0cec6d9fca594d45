"""Compiles OpenCL C and HIP with clang, for AMD's architectures."""

from __future__ import annotations

import os
import re
import time

from hlview.structure.demangling import demangled
from hlview.toolchain import gcn, store
from hlview.toolchain.code import Kernel
from hlview.toolchain.failures import CompileError, failure
from hlview.toolchain.request import Request
from hlview.toolchain.running import workshop
from hlview.toolchain.tools import hip_root
from hlview.toolchain.watch import Watch
from hlview.toolchain.wrapper import DEPENDENCIES, Wrapper

_OPTIONS = {"hip": r"-std=c\+\+\d\d|-O[0-3]|-mwavefrontsize64", "opencl": r"-cl-std=CL\d\.\d|-O[0-3]|-mwavefrontsize64"}
_FAST_MATH = {"hip": "-ffast-math", "opencl": "-cl-fast-relaxed-math"}


def run(request: Request, clang: str, libraries: str, watch: Watch) -> store.Result:
    """Gives the arguments of an `AmdBuild`."""
    with workshop(watch) as shop:
        wrapper, start = Wrapper(request, shop, "hlview.in"), time.time_ns()
        # In the other order, -gdwarf-4 would ask for all debugging information, and that changes the code.
        command = [
            clang, *_target_flags(request), f"--rocm-device-lib-path={libraries}", "-S", "-O3",
            "-gdwarf-4", "-gline-tables-only", "-w", "-fno-crash-diagnostics", "-MD", "-MF", DEPENDENCIES,
            *(option for option in request.options if re.fullmatch(_OPTIONS[request.language], option)),
            *[_FAST_MATH[request.language]] * ("--use_fast_math" in request.options),
            *wrapper.arguments, *request.user_flags, "hlview.in", "-o", "hlview.s",
        ]  # fmt: skip
        outcome = shop.run(command, f"compiling {os.path.basename(request.path)} for {request.arch}")
        if outcome.status:
            raise failure(clang, request.arch, wrapper.with_real_names(outcome.messages))
        assembly = os.fsdecode(shop.read("hlview.s"))
        paths: dict[str, str] = {}
        module = gcn.Module(assembly, lambda path: paths.setdefault(path, wrapper.real_path(path)))
        stamps = wrapper.stamps(start, [clang, *(os.path.join(libraries, name) for name in os.listdir(libraries))])
    if undefined := module.undefined_callees():
        names = ", ".join(map(demangled, undefined[:3])) + ", …" * (len(undefined) > 3)
        raise CompileError(
            f"calls to {names} were left in the code, so its numbers would be false; "
            "define them, or install the ROCm device libraries that go with this clang"
        )
    kernels = _hip_kernels(module, request.path) if request.language == "hip" else module.kernels("opencl", False)
    rows = list(map(tuple, kernels))
    return (store.digest(os.fsencode(assembly), paths), rows, os.path.realpath(request.path), paths, assembly), stamps


def _hip_kernels(module: gcn.Module, path: str) -> list[Kernel]:
    from hlview.toolchain.launches import with_launches, without_comments

    with open(path, encoding="latin-1") as file:
        source = without_comments(file.read())
    declares_dynamic_shared = bool(re.search(r"extern\s+__shared__|HIP_DYNAMIC_SHARED", source))
    return with_launches(module.kernels("hip", declares_dynamic_shared), source)


def _target_flags(request: Request) -> list[str]:
    if request.language == "opencl":
        return ["-x", "cl", "-cl-std=CL2.0", "-target", "amdgcn-amd-amdhsa", f"-mcpu={request.arch}"]
    flags = ["-x", "hip", "-std=c++17", "--cuda-device-only", f"--offload-arch={request.arch}"]
    # As with nvcc, a CUDA file need not include the runtime's header itself.
    is_cuda = request.path.lower().endswith((".cu", ".cuh"))
    return [*flags, f"--rocm-path={hip_root()}", *["-include", "hip/hip_runtime.h"] * is_cuda]
