"""Compiles CUDA with nvcc, and PTX with ptxas."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Sequence

from hlview.errors import InputError
from hlview.toolchain import store
from hlview.toolchain.elf import is_relocatable
from hlview.toolchain.failures import failure
from hlview.toolchain.launches import with_launches
from hlview.toolchain.nvidia import NvidiaBuild
from hlview.toolchain.ptx import Module
from hlview.toolchain.request import Request
from hlview.toolchain.running import Workshop, workshop
from hlview.toolchain.sass import with_resources
from hlview.toolchain.tools import nvidia_tool
from hlview.toolchain.watch import Watch
from hlview.toolchain.wrapper import DEPENDENCIES, Wrapper

_UNLINKED = "the device code is not linked yet, and calls to other files may add registers and stack"
# What nvcc runs or reads, from its own folder.
_HELPERS = ("ptxas", "nvcc.profile", "../nvvm/bin/cicc", "../nvvm/libdevice/libdevice.10.bc")
_PREPROCESSOR_KIB = 1 << 20
_OPTION = re.compile(
    r"-std=c\+\+\d\d|-O[0-3]|-maxrregcount=\d{1,3}|-rdc=(?:true|false)|--use_fast_math|--(?:expt|extended)-[a-z-]+"
)


def run(request: Request, nvcc: str, host: str, only_ptx: bool, watch: Watch) -> store.Result:
    """Gives the arguments of a `NvidiaBuild`."""
    with workshop(watch) as shop:
        wrapper, start = Wrapper(request, shop, "hlview.cu"), time.time_ns()
        # nvcc's own -MD would preprocess the file a second time.
        command = [
            nvcc, "-ptx" if only_ptx else "-cubin", f"-arch={request.arch}", "-lineinfo", "--keep", "-w",
            "-Xptxas", "-v", "-Xcompiler", f"-MD,-MF,{DEPENDENCIES}", *wrapper.arguments,
            *_host_flags(host, request, shop),
            *filter(_OPTION.fullmatch, request.options), *request.user_flags, "hlview.cu",
        ]  # fmt: skip
        doing = f"compiling {os.path.basename(request.path)} for {request.arch}"
        outcome = shop.run(command, doing)
        if outcome.status and "Unresolved extern function" in outcome.messages:
            outcome = shop.run([*command, "-rdc=true"], doing)
        if outcome.status:
            raise failure(nvcc, request.arch, wrapper.with_real_names(outcome.output + outcome.messages))
        ptx, cubin = os.fsdecode(shop.read("hlview.ptx")), b"" if only_ptx else shop.read("hlview.cubin")
        paths: dict[str, str] = {}
        module = Module(ptx, lambda path: paths.setdefault(path, wrapper.real_path(path)))
        kernels = with_resources(module.kernels(request.arch), outcome.output + outcome.messages)
        rows = list(map(tuple, with_launches(kernels, shop.read("hlview.cpp1.ii").decode("latin-1"))))
        helpers = [os.path.join(os.path.dirname(os.path.realpath(nvcc)), name) for name in _HELPERS]
        stamps = wrapper.stamps(start, [nvcc, host, *helpers])
    identity, notes = store.digest(cubin, os.fsencode(ptx), paths, rows), [_UNLINKED] * is_relocatable(cubin)
    return (identity, rows, os.path.realpath(request.path), notes, paths, ptx, cubin), stamps


def _host_flags(host: str, request: Request, shop: Workshop) -> list[str]:
    if any(flag.startswith(("-ccbin", "--compiler-bindir")) for flag in request.user_flags):
        return []
    if "clang" in os.path.basename(os.path.realpath(host)):
        return ["-ccbin", host]
    # gcc reads an include of /dev/zero for as long as it has memory. Preprocessing needs far less than compiling.
    shop.write("limited", f'ulimit -d {_PREPROCESSOR_KIB} 2> /dev/null\nexec "$@"\n')
    return ["-Xcompiler", r"-wrapper,/bin/sh\,limited"]


def read_ptx(ptx: str, folder: str) -> NvidiaBuild:
    """Needs no tool. Relative paths in its line tables start from `folder`."""
    paths: dict[str, str] = {}
    module = Module(ptx, lambda path: paths.setdefault(path, os.path.realpath(os.path.join(folder, path))))
    rows = list(map(tuple, module.kernels(module.target())))
    return NvidiaBuild(store.digest(os.fsencode(ptx), paths), rows, "", [], paths, ptx, b"")


def assemble(read: NvidiaBuild, name: str, arch: str, watch: Watch, flags: Sequence[str] = ()) -> NvidiaBuild:
    """The machine code for PTX that was read, by default for its own target. `name` is for messages."""
    ptxas, arch = nvidia_tool("ptxas"), arch or read.module.target()
    if not arch:
        raise InputError("it has no .target; name an architecture with --arch")
    key = read.identity, ptxas, store.stamp(ptxas), arch, tuple(flags)

    def run_ptxas() -> tuple[str, bytes]:
        with workshop(watch) as shop:
            shop.write("hlview.ptx", read.ptx)
            lines = ["-lineinfo"] if read.paths and not re.search(r"\.target.*debug", read.ptx) else []
            command = [ptxas, f"-arch={arch}", "-v", *lines, *flags, "hlview.ptx", "-o", "hlview.cubin"]
            outcome = shop.run(command, f"assembling for {arch}")
            if outcome.status and "Unresolved extern" in outcome.messages:
                outcome = shop.run([*command, "-c"], f"assembling for {arch}")
            if outcome.status:
                messages = re.sub(r"ptxas hlview\.ptx, line (\d+); *", lambda at: f"{name}:{at[1]}: ", outcome.messages)
                raise failure(ptxas, arch, messages)
            return outcome.output + outcome.messages, shop.read("hlview.cubin")

    report, cubin = store.remembered(key, run_ptxas)
    rows = list(map(tuple, with_resources([kernel._replace(arch=arch) for kernel in read.kernels], report)))
    return NvidiaBuild(store.digest(key), rows, "", [_UNLINKED] * is_relocatable(cubin), read.paths, read.ptx, cubin)
