"""Takes PTX as it is written, and assembles it with ptxas."""

import os
import re
from collections.abc import Sequence

from hlview.errors import InputError
from hlview.toolchain import store
from hlview.toolchain.failures import failure
from hlview.toolchain.nvidia import NvidiaBuild
from hlview.toolchain.ptx import Module
from hlview.toolchain.running import Workshop
from hlview.toolchain.sass import with_resources
from hlview.toolchain.tools import nvidia_tool
from hlview.toolchain.watch import Watch


def read_ptx(ptx: str, folder: str) -> NvidiaBuild:
    """Needs no tool. Relative paths in its line tables start from `folder`."""
    paths: dict[str, str] = {}
    module = Module(ptx, lambda path: paths.setdefault(path, os.path.realpath(os.path.join(folder, path))))
    rows = list(map(tuple, module.kernels(module.target())))
    return NvidiaBuild(store.digest(os.fsencode(ptx), paths), rows, "", paths, ptx, b"")


def assemble(read: NvidiaBuild, name: str, arch: str, watch: Watch, flags: Sequence[str] = ()) -> NvidiaBuild:
    """The machine code for PTX that was read, by default for its own target. `name` is for messages."""
    ptxas, arch = nvidia_tool("ptxas"), arch or read.module.target()
    if not arch:
        raise InputError("it has no .target; name an architecture with --arch")
    key = read.identity, ptxas, store.stamp(ptxas), arch, tuple(flags)

    def run_ptxas() -> tuple[str, bytes]:
        with Workshop(watch) as shop:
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
    return NvidiaBuild(store.digest(key), rows, "", read.paths, read.ptx, cubin)
