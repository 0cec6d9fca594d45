"""Compiles CUDA with nvcc."""

from __future__ import annotations

import os
import time

from hlview.base.patterns import pattern
from hlview.toolchain import store
from hlview.toolchain.code import Kernel
from hlview.toolchain.failures import failure
from hlview.toolchain.request import Request
from hlview.toolchain.running import Suspicion, Workshop
from hlview.toolchain.watch import Watch
from hlview.toolchain.wrapper import DEPENDENCIES, Wrapper

# What nvcc runs or reads, from its own folder.
_HELPERS = ("ptxas", "nvcc.profile", "../nvvm/bin/cicc", "../nvvm/libdevice/libdevice.10.bc")
_PREPROCESSOR_KIB = 1 << 20
_OPTION = (
    r"-std=c\+\+\d\d|-O[0-3]|-maxrregcount=\d{1,3}|-rdc=(?:true|false)|--use_fast_math|--(?:expt|extended)-[a-z-]+"
)
# It loads more headers, which adds a quarter to a short file's time. So only code that needs it gets it.
_LAMBDAS = "--extended-lambda"
_DEVICE_LAMBDA = r"[=&*\w[] \] \s*+ __(?:host|device)__ \b | EXTENDED_LAMBDA"
# What nvcc may say, in the order of its stages, and the switch that answers it.
_REMEDIES = {r"(?i: extended [-_ ] lambda )": _LAMBDAS, r"Unresolved [ ] extern [ ] function": "-rdc=true"}
_READERS = ("hlview.toolchain.ptx", "hlview.toolchain.launches", "hlview.toolchain.cubin", "concurrent.futures.thread")


def run(request: Request, watch: Watch, if_slow: Suspicion, only_ptx: bool) -> store.Result:
    """Gives the arguments of a `NvidiaBuild`."""
    nvcc, host = request.tools
    watch.load_meanwhile(*_READERS, "pycxxfilt")
    with Workshop(watch) as shop:
        wrapper, start = Wrapper(request, shop, "hlview.cu"), time.time_ns()
        # nvcc's own -MD would preprocess the file a second time.
        command = [
            nvcc, "-ptx" if only_ptx else "-cubin", f"-arch={request.arch}", "-lineinfo", "--keep", "-w",
            "-Xptxas", "-v", "-Xcompiler", f"-MD,-MF,{DEPENDENCIES}", *wrapper.arguments,
            *_host_flags(host, request, shop),
            *filter(pattern(_OPTION).fullmatch, request.options), *request.user_flags, "hlview.cu",
            *[_LAMBDAS] * _shows_device_lambda(request.path),
        ]  # fmt: skip
        doing = f"compiling {os.path.basename(request.path)} for {request.arch}"
        outcome = shop.run(command, doing, if_slow=if_slow)
        for complaint, switch in _REMEDIES.items():
            if outcome.status and switch not in command and pattern(complaint).search(outcome.messages):
                command.append(switch)
                outcome = shop.run(command, doing, if_slow=if_slow)
        if outcome.status:
            raise failure(nvcc, request.arch, wrapper.with_real_names(outcome.output + outcome.messages))
        ptx, cubin = os.fsdecode(shop.read("hlview.ptx")), b"" if only_ptx else shop.read("hlview.cubin")
        rows = list(map(tuple, _kernels_in(ptx, outcome.output + outcome.messages, request.arch, wrapper, shop)))
        helpers = [os.path.join(os.path.dirname(os.path.realpath(nvcc)), name) for name in _HELPERS]
        stamps = wrapper.stamps(start, [nvcc, host, *helpers])
    identity = store.digest(cubin, os.fsencode(ptx), wrapper.paths, rows)
    return (identity, rows, os.path.realpath(request.path), wrapper.paths, ptx, cubin), stamps


def _shows_device_lambda(path: str) -> bool:
    """Spares a first try that would fail. One in a header shows only by failing."""
    with open(path, encoding="latin-1") as file:
        return any(map(pattern(_DEVICE_LAMBDA).search, file))


def _kernels_in(ptx: str, report: str, arch: str, wrapper: Wrapper, shop: Workshop) -> list[Kernel]:
    from hlview.toolchain.launches import with_launches
    from hlview.toolchain.ptx import Module
    from hlview.toolchain.sass import with_resources

    kernels = with_resources(Module(ptx, wrapper.real_path).kernels(arch), report)
    return with_launches(kernels, shop.read("hlview.cpp1.ii").decode("latin-1"))


def _host_flags(host: str, request: Request, shop: Workshop) -> list[str]:
    if any(flag.startswith(("-ccbin", "--compiler-bindir")) for flag in request.user_flags):
        return []
    if "clang" in os.path.basename(os.path.realpath(host)):
        return ["-ccbin", host]
    # gcc reads an include of /dev/zero for as long as it has memory. Preprocessing needs far less than compiling.
    shop.write("limited", f'ulimit -d {_PREPROCESSOR_KIB} 2> /dev/null\nexec "$@"\n')
    # And it would follow a cycle of includes down every branch, long after it has said that they nest too deeply.
    return ["-Xcompiler", r"-wrapper,/bin/sh\,limited,-fmax-errors=20"]
