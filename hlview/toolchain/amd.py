"""Compiles OpenCL C and HIP with clang, for AMD's architectures."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Sequence
from functools import cached_property

from hlview.structure.demangling import demangled
from hlview.toolchain import gcn, store
from hlview.toolchain.build import Build, Rows
from hlview.toolchain.code import Kernel, Listing
from hlview.toolchain.request import Request
from hlview.toolchain.tools import device_libraries, hip_root, llvm_tool
from hlview.toolchain.watch import Watch

_OPTIONS = {"hip": r"-std=c\+\+\d\d|-O[0-3]|-mwavefrontsize64", "opencl": r"-cl-std=CL\d\.\d|-O[0-3]|-mwavefrontsize64"}
_FAST_MATH = {"hip": "-ffast-math", "opencl": "-cl-fast-relaxed-math"}


class AmdBuild(Build):
    """`paths` turns each path in the line tables into the real one."""

    forms = ("gcn",)

    def __init__(self, identity: str, kernels: Rows, source: str, paths: dict[str, str], assembly: str) -> None:
        super().__init__(identity, list(map(Kernel._make, kernels)), source)
        self._paths, self._assembly = paths, assembly

    @cached_property
    def _module(self) -> gcn.Module:
        return gcn.Module(self._assembly, self._paths.__getitem__)

    def measured(self, kernels: Sequence[Kernel], watch: Watch) -> list[Kernel]:
        return list(kernels)

    def _listings(self, kernels: Sequence[Kernel], form: str, watch: Watch) -> list[Listing]:
        return [self._module.listing(kernel.symbol) for kernel in kernels]


def compile_for_amd(request: Request, watch: Watch) -> AmdBuild:
    clang = llvm_tool("clang")
    command = [clang, *_target_flags(request), f"--rocm-device-lib-path={(libraries := device_libraries(clang))}"]
    if kept := store.load((command, request)):
        return AmdBuild(*kept)
    from hlview.toolchain.failures import CompileError, failure
    from hlview.toolchain.launches import with_launches, without_comments
    from hlview.toolchain.running import workshop
    from hlview.toolchain.wrapper import DEPENDENCIES, Wrapper

    with workshop(watch) as shop:
        wrapper, start = Wrapper(request, shop, "hlview.in"), time.time_ns()
        # In the other order, -gdwarf-4 would ask for all debugging information, and that changes the code.
        flags = ["-S", "-O3", "-gdwarf-4", "-gline-tables-only", "-w", "-fno-crash-diagnostics"]
        flags += "-MD", "-MF", DEPENDENCIES, "-o", "hlview.s", *wrapper.arguments
        flags += [option for option in request.options if re.fullmatch(_OPTIONS[request.language], option)]
        flags += [_FAST_MATH[request.language]] * ("--use_fast_math" in request.options)
        doing = f"compiling {os.path.basename(request.path)} for {request.arch}"
        outcome = shop.run([*command, *flags, *request.user_flags, "hlview.in"], doing)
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
    with open(request.path, encoding="latin-1") as file:
        source = without_comments(file.read()) if request.language == "hip" else ""
    declares_dynamic_shared = bool(re.search(r"extern\s+__shared__|HIP_DYNAMIC_SHARED", source))
    kernels = with_launches(module.kernels(request.language, declares_dynamic_shared), source)
    rows = list(map(tuple, kernels))
    kept = store.digest(os.fsencode(assembly), paths), rows, os.path.realpath(request.path), paths, assembly
    if stamps:
        store.save((command, request), kept, stamps)
    return AmdBuild(*kept)


def _target_flags(request: Request) -> list[str]:
    if request.language == "opencl":
        return ["-x", "cl", "-cl-std=CL2.0", "-target", "amdgcn-amd-amdhsa", f"-mcpu={request.arch}"]
    root = hip_root()
    flags = ["-x", "hip", "-std=c++17", "--cuda-device-only", f"--offload-arch={request.arch}", f"--rocm-path={root}"]
    # As with nvcc, a file need not include the runtime's header itself.
    return [*flags, "-include", "hip/hip_runtime.h"] if request.path.lower().endswith((".cu", ".cuh")) else flags
