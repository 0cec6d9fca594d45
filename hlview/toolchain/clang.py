"""Compiles OpenCL C and HIP with clang, for AMD's architectures."""

from __future__ import annotations

import os
import time

from hlview.base.patterns import pattern
from hlview.toolchain import store
from hlview.toolchain.code import Kernel
from hlview.toolchain.failures import CompileError, failure
from hlview.toolchain.request import Request
from hlview.toolchain.running import Suspicion, Workshop
from hlview.toolchain.watch import Watch
from hlview.toolchain.wrapper import DEPENDENCIES, Wrapper

# Huge pages and longer free lists spare clang 5 to 10% of its time. Only glibc reads these.
_MALLOC = ("hugetlb=1", "top_pad=16777216", "mmap_threshold=33554432", "tcache_count=30000")
_VARIABLES = {"GLIBC_TUNABLES": ":".join(f"glibc.malloc.{setting}" for setting in _MALLOC)}
# Without templates, only a runaway macro takes more.
_MOST_MEMORY_FOR_C = 1 << 31


def run(request: Request, watch: Watch, if_slow: Suspicion) -> store.Result:
    """Gives the arguments of an `AmdBuild`."""
    clang, libraries = request.tools[:2]
    watch.load_meanwhile("hlview.toolchain.gcn", *["hlview.toolchain.launches"] * request.toolkit.is_hosted)
    with Workshop(watch, 0 if request.toolkit.is_hosted else _MOST_MEMORY_FOR_C, _VARIABLES) as shop:
        wrapper, start = Wrapper(request, shop, "hlview.in"), time.time_ns()
        # In the other order, -gdwarf-4 would ask for all debugging information, and that changes the code.
        command = [
            clang, *_target_flags(request), f"--rocm-device-lib-path={libraries}", "-S", "-O3",
            "-gdwarf-4", "-gline-tables-only", "-w", "-fno-crash-diagnostics", "-MD", "-MF", DEPENDENCIES,
            *filter(pattern(request.toolkit.clang_options).fullmatch, request.options),
            *[request.toolkit.fast_math] * ("--use_fast_math" in request.options),
            *wrapper.arguments, *request.user_flags, "hlview.in", "-o", "hlview.s",
        ]  # fmt: skip
        doing = f"compiling {os.path.basename(request.path)} for {request.arch}"
        outcome = shop.run(command, doing, if_slow=if_slow)
        if outcome.status:
            raise failure(clang, request.arch, wrapper.with_real_names(outcome.messages))
        assembly = os.fsdecode(shop.read("hlview.s"))
        rows = list(map(tuple, _kernels_in(assembly, request, wrapper)))
        stamps = wrapper.stamps(start, [clang, *(os.path.join(libraries, name) for name in os.listdir(libraries))])
    identity = store.digest(os.fsencode(assembly), wrapper.paths)
    return (identity, rows, os.path.realpath(request.path), wrapper.paths, assembly), stamps


def _target_flags(request: Request) -> list[str]:
    flags = request.toolkit.clang_flags.format(arch=request.arch).split()
    if not request.toolkit.is_hosted:
        return flags
    # As with nvcc, a CUDA file need not include the runtime's header itself.
    is_cuda = request.path.lower().endswith((".cu", ".cuh"))
    return [*flags, f"--rocm-path={request.tools[2]}", *["-include", "hip/hip_runtime.h"] * is_cuda]


def _kernels_in(assembly: str, request: Request, wrapper: Wrapper) -> list[Kernel]:
    from hlview.toolchain.gcn import Module

    module = Module(assembly, wrapper.real_path)
    if undefined := module.undefined_callees():
        from hlview.structure.demangling import demangled

        names = ", ".join(map(demangled, undefined[:3])) + ", …" * (len(undefined) > 3)
        raise CompileError(
            f"calls to {names} were left in the code, so its numbers would be false; "
            "define them, or install the ROCm device libraries that go with this clang"
        )
    if not request.toolkit.is_hosted:
        return module.kernels(request.toolkit.most_threads)
    from hlview.toolchain.launches import with_launches, without_comments

    with open(request.path, encoding="latin-1") as file:
        source = without_comments(file.read())
    declares_dynamic_shared = bool(pattern(r"extern\s+__shared__|HIP_DYNAMIC_SHARED").search(source))
    return with_launches(module.kernels(request.toolkit.most_threads, declares_dynamic_shared), source)
