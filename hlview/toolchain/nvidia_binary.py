"""NVIDIA's device code in a cubin, a fatbin, an object, a library or a program."""

import os
import re
from collections.abc import Sequence
from itertools import groupby

from hlview.errors import InputError
from hlview.toolchain import store
from hlview.toolchain.build import Build, Rows
from hlview.toolchain.code import Kernel, Listing
from hlview.toolchain.cubin import Cubin, own_shared
from hlview.toolchain.running import Workshop, workshop
from hlview.toolchain.tools import nvidia_tool
from hlview.toolchain.watch import Watch

_LISTED = re.compile(r"(?m)^(?:ELF|PTX) file +\d+: (.*)")
_FUNCTION = re.compile(r" Function (.*):\n +REG:(\d{1,9}) STACK:(\w{1,18}) SHARED:(\d{1,18})(.*)")
# Up to this size, taking every cubin out at once is quicker than asking for each.
_SMALL = 1 << 26


class NvidiaBinary(Build):
    forms = ("sass",)

    def __init__(self, path: str, is_cubin: bool, watch: Watch) -> None:
        self._path, self._is_cubin = path, is_cubin
        identity = store.digest(os.path.realpath(path), store.stamp(path))
        self._names, rows = store.remembered(identity, lambda: self._survey(watch))
        super().__init__(identity, list(map(Kernel._make, rows)))

    def _dump(self, shop: Workshop, *arguments: str) -> str:
        if not os.path.lexists(shop.path("input")):
            shop.link("input", self._path)
        command = [nvidia_tool("cuobjdump"), *arguments, "input"]
        outcome = shop.run(command, f"reading {os.path.basename(self._path)}")
        if outcome.status and "does not contain device code" not in outcome.messages:
            raise InputError("its device code is damaged, or newer than this cuobjdump")
        return outcome.output

    def _survey(self, watch: Watch) -> tuple[list[str], Rows]:
        """The name of each cubin, and the kernels."""
        with workshop(watch) as shop:
            shop.link("input", self._path)
            listed, usage = watch.at_once(lambda option: self._dump(shop, option), ("-lelf", "-res-usage"))
            names, reports, kernels = _names_in(listed), usage.split("Resource usage:")[1:], []
            is_small = os.path.getsize(self._path) <= _SMALL
            if names and is_small and not self._is_cubin:
                self._dump(shop, "-xelf", "all")
            for part, (name, report) in enumerate(zip(names, reports, strict=False)):
                found = _reported_kernels(report, name, part)
                kernels += self._read(shop, name).described(found) if found and is_small else found
        return names, list(map(tuple, kernels))

    def _read(self, shop: Workshop, name: str) -> Cubin:
        if self._is_cubin:
            with open(self._path, "rb") as file:
                return Cubin(file.read())
        if not os.path.exists(shop.path(name)):
            # The option's value is a list, and is matched as part of a name.
            self._dump(shop, f"-xelf={name.rpartition(',')[2]}")
        return Cubin(shop.read(name))

    def _by_cubin(self, kernels: Sequence[Kernel], watch: Watch) -> list[tuple[Cubin, list[Kernel]]]:
        with workshop(watch) as shop:
            parts = groupby(kernels, key=lambda kernel: kernel.part)
            return [(self._read(shop, self._names[part]), list(inside)) for part, inside in parts]

    def _measured(self, kernels: Sequence[Kernel], watch: Watch) -> list[Kernel]:
        groups = self._by_cubin(kernels, watch)
        measured = watch.at_once(lambda group: group[0].measured(group[0].described(group[1]), watch), groups)
        return [kernel for each in measured for kernel in each]

    def _listings(self, kernels: Sequence[Kernel], form: str, watch: Watch) -> list[Listing]:
        def real_path(path: str) -> str:
            return os.path.realpath(os.path.join(os.path.dirname(self._path), path))

        return [
            listing
            for cubin, inside in self._by_cubin(kernels, watch)
            for listing in cubin.listings([kernel.symbol for kernel in inside], watch, real_path)
        ]

    def _live_registers(self, kernel: Kernel, listing: Listing, watch: Watch) -> list[int]:
        return self._by_cubin([kernel], watch)[0][0].live_registers(listing, watch)

    def embedded_ptx(self, watch: Watch) -> list[str]:
        with workshop(watch) as shop:
            names = [] if self._is_cubin else _names_in(self._dump(shop, "-lptx"))
            if names:
                self._dump(shop, "-xptx", "all")
            return [os.fsdecode(shop.read(name)) for name in names]


def _names_in(listed: str) -> list[str]:
    names = _LISTED.findall(listed)
    # The file chooses these names, and cuobjdump writes to them.
    if any("/" in name for name in names):
        raise InputError("its device code has a folder in its name, so it is not taken out")
    return names


def _reported_kernels(report: str, name: str, part: int) -> list[Kernel]:
    """From one cubin's part of `cuobjdump -res-usage`. Only a kernel has parameters, which are in CONSTANT[0]."""
    arch = next(reversed(re.findall(r"\.(sm_\w+)\.", name)), "sm")
    return [
        Kernel(
            symbol, arch, int(registers), stack=int(stack) if stack.isdecimal() else None,
            spill_stores=0 if stack == "0" else None, spill_loads=0 if stack == "0" else None,
            shared=own_shared(int(shared), arch), part=part,
        )
        for symbol, registers, stack, shared, rest in _FUNCTION.findall(report)
        if "CONSTANT[0]" in rest
    ]  # fmt: skip
