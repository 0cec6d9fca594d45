"""Compiles CUDA with nvcc, and PTX with ptxas."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Sequence
from functools import cached_property

from hlview.errors import InputError
from hlview.toolchain import store
from hlview.toolchain.build import Build, Rows
from hlview.toolchain.code import Kernel, Listing
from hlview.toolchain.elf import is_relocatable
from hlview.toolchain.request import Request
from hlview.toolchain.tools import host_compiler, nvidia_tool
from hlview.toolchain.watch import Watch

TYPE_CHECKING = False  # A cached answer needs none of the modules that compile and parse.
if TYPE_CHECKING:
    from hlview.toolchain.cubin import Cubin
    from hlview.toolchain.ptx import Module

_UNLINKED = "the device code is not linked yet, and calls to other files may add registers and stack"
# What nvcc runs or reads, from its own folder.
_HELPERS = ("ptxas", "nvcc.profile", "../nvvm/bin/cicc", "../nvvm/libdevice/libdevice.10.bc")
_OPTION = re.compile(
    r"-std=c\+\+\d\d|-O[0-3]|-maxrregcount=\d{1,3}|-rdc=(?:true|false)|--use_fast_math|--(?:expt|extended)-[a-z-]+"
)


class NvidiaBuild(Build):
    """`paths` turns each path in the line tables into the real one. Without a cubin, there is only PTX."""

    def __init__(
        self,
        identity: str,
        kernels: Rows,
        source: str,
        notes: list[str],
        paths: dict[str, str],
        ptx: str,
        cubin: bytes,
    ) -> None:
        super().__init__(identity, list(map(Kernel._make, kernels)), source, notes)
        self.forms = ("sass", "ptx") if cubin else ("ptx",)
        self._paths, self._ptx, self._cubin_data = paths, ptx, cubin

    @cached_property
    def _cubin(self) -> Cubin:
        from hlview.toolchain.cubin import Cubin

        return Cubin(self._cubin_data)

    @cached_property
    def _module(self) -> Module:
        from hlview.toolchain.ptx import Module

        return Module(self._ptx, self._real_path)

    def _real_path(self, path: str) -> str:
        return self._paths.get(path) or os.path.realpath(path)

    def _measured(self, kernels: Sequence[Kernel], watch: Watch) -> list[Kernel]:
        return self._cubin.measured(kernels, watch)

    def _listings(self, kernels: Sequence[Kernel], form: str, watch: Watch) -> list[Listing]:
        if form == "ptx":
            return [self._module.listing(kernel.symbol) for kernel in kernels]
        return self._cubin.listings([kernel.symbol for kernel in kernels], watch, self._real_path)

    def as_written(self) -> Listing:
        return self._module.as_written()

    def live_registers(self, kernel: Kernel, watch: Watch) -> dict[int, int]:
        key = self.identity, "live", kernel.symbol
        return store.remembered(key, lambda: self._cubin.live_registers(kernel.symbol, watch))


def compile_cuda(request: Request, watch: Watch, only_ptx: bool = False) -> NvidiaBuild:
    """With `only_ptx`, ptxas need not run."""
    tools = nvidia_tool("nvcc"), host_compiler()
    for stage in ("-cubin", "-ptx")[: 1 + only_ptx]:
        if kept := store.load((tools, stage, request)):
            return NvidiaBuild(*kept)
    from hlview.toolchain.failures import failure
    from hlview.toolchain.launches import with_launches
    from hlview.toolchain.ptx import Module
    from hlview.toolchain.running import workshop
    from hlview.toolchain.sass import with_resources
    from hlview.toolchain.wrapper import DEPENDENCIES, Wrapper

    nvcc, host = tools
    with workshop(watch) as shop:
        wrapper, start = Wrapper(request, shop, "hlview.cu"), time.time_ns()
        command = [nvcc, stage, f"-arch={request.arch}", "-lineinfo", "--keep", "-w", "-Xptxas", "-v"]
        command += [] if host.endswith("/g++") or "-ccbin" in "".join(request.user_flags) else ["-ccbin", host]
        # nvcc's own -MD would preprocess the file a second time.
        command += "-Xcompiler", f"-MD,-MF,{DEPENDENCIES}", *wrapper.arguments
        command += *filter(_OPTION.fullmatch, request.options), *request.user_flags, "hlview.cu"
        doing = f"compiling {os.path.basename(request.path)} for {request.arch}"
        outcome = shop.run(command, doing)
        if outcome.status and "Unresolved extern function" in outcome.messages:
            outcome = shop.run([*command, "-rdc=true"], doing)
        if outcome.status:
            raise failure(nvcc, request.arch, wrapper.with_real_names(outcome.output + outcome.messages))
        ptx, cubin = os.fsdecode(shop.read("hlview.ptx")), shop.read("hlview.cubin") if stage == "-cubin" else b""
        paths: dict[str, str] = {}
        module = Module(ptx, lambda path: paths.setdefault(path, wrapper.real_path(path)))
        kernels = with_resources(module.kernels(request.arch), outcome.output + outcome.messages)
        kernels = with_launches(kernels, shop.read("hlview.cpp1.ii").decode("latin-1"))
        helpers = [os.path.join(os.path.dirname(os.path.realpath(nvcc)), name) for name in _HELPERS]
        stamps = wrapper.stamps(start, [*tools, *helpers])
    rows = list(map(tuple, kernels))
    kept = store.digest(cubin or ptx.encode(errors="replace"), paths, rows), rows, os.path.realpath(request.path)
    kept += [_UNLINKED] * is_relocatable(cubin), paths, ptx, cubin
    if stamps:
        store.save((tools, stage, request), kept, stamps)
    return NvidiaBuild(*kept)


def read_ptx(ptx: str, folder: str) -> NvidiaBuild:
    """Needs no tool. Relative paths in its line tables start from `folder`."""
    from hlview.toolchain.ptx import Module

    paths: dict[str, str] = {}
    module = Module(ptx, lambda path: paths.setdefault(path, os.path.realpath(os.path.join(folder, path))))
    rows = list(map(tuple, module.kernels(module.target())))
    return NvidiaBuild(store.digest(ptx.encode(errors="replace"), paths), rows, "", [], paths, ptx, b"")


def assemble(read: NvidiaBuild, name: str, arch: str, watch: Watch, flags: Sequence[str] = ()) -> NvidiaBuild:
    """The machine code for PTX that was read, by default for its own target. `name` is for messages."""
    from hlview.toolchain.failures import failure
    from hlview.toolchain.running import workshop
    from hlview.toolchain.sass import with_resources

    ptxas, arch = nvidia_tool("ptxas"), arch or read._module.target()
    if not arch:
        raise InputError("it has no .target; name an architecture with --arch")
    key = read.identity, ptxas, store.stamp(ptxas), arch, tuple(flags)

    def run() -> tuple[str, bytes]:
        with workshop(watch) as shop:
            shop.write("hlview.ptx", read._ptx)
            lines = ["-lineinfo"] if read._paths and not re.search(r"\.target.*debug", read._ptx) else []
            command = [ptxas, f"-arch={arch}", "-v", *lines, *flags, "hlview.ptx", "-o", "hlview.cubin"]
            outcome = shop.run(command, f"assembling for {arch}")
            if outcome.status and "Unresolved extern" in outcome.messages:
                outcome = shop.run([*command, "-c"], f"assembling for {arch}")
            if outcome.status:
                messages = re.sub(r"ptxas hlview\.ptx, line (\d+); *", lambda at: f"{name}:{at[1]}: ", outcome.messages)
                raise failure(ptxas, arch, messages)
            return outcome.output + outcome.messages, shop.read("hlview.cubin")

    report, cubin = store.remembered(key, run)
    kernels = with_resources([kernel._replace(arch=arch) for kernel in read.kernels], report)
    notes = [_UNLINKED] * is_relocatable(cubin)
    return NvidiaBuild(store.digest(key), list(map(tuple, kernels)), "", notes, read._paths, read._ptx, cubin)
