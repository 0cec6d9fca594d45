"""NVIDIA's device code in a cubin, a fatbin, an object, a library or a program."""

import os
import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import groupby
from mmap import ACCESS_READ, mmap

from hlview.errors import InputError
from hlview.toolchain import store
from hlview.toolchain.build import Build, Rows
from hlview.toolchain.code import Kernel, Listing
from hlview.toolchain.cubin import Cubin, own_shared
from hlview.toolchain.running import Workshop
from hlview.toolchain.tools import nvidia_tool
from hlview.toolchain.watch import Watch

_LISTED = re.compile(r"(?m)^(?:ELF|PTX) file +\d+: (.*)")
_FUNCTION = re.compile(r" Function (.*):\n +REG:(\d{1,9}) STACK:(\w{1,18}) SHARED:(\d{1,18})(.*)")
# The magic number, version 1 and a header of 16 bytes. The size of the rest follows.
_FATBIN_HEADER = b"\x50\xed\x55\xba\x01\x00\x10\x00"
# Up to this size, every cubin is taken out, for the launch bounds and barriers of its kernels.
_SMALL = 1 << 26


class NvidiaBinary(Build):
    forms = ("sass",)

    def __init__(self, path: str, is_cubin: bool, watch: Watch) -> None:
        self._path, self._is_cubin = path, is_cubin
        stamps = store.stamps_before(time.time_ns(), [path])
        identity = store.digest(os.path.realpath(path), store.stamp(path))
        self._names, rows = store.remembered(identity, lambda: self._survey(watch))
        super().__init__(identity, list(map(Kernel._make, rows)))
        self.stamps = stamps

    @contextmanager
    def _workshop(self, watch: Watch) -> Iterator[Workshop]:
        with Workshop(watch) as shop:
            shop.link("input", self._path)
            yield shop

    def _dump(self, shop: Workshop, option: str, file: str = "input") -> str:
        outcome = shop.run([nvidia_tool("cuobjdump"), option, file], f"reading {os.path.basename(self._path)}")
        if outcome.status and "does not contain device code" not in outcome.messages:
            raise InputError("its device code is damaged, or newer than this cuobjdump")
        return outcome.output

    def _survey(self, watch: Watch) -> tuple[list[str], Rows]:
        """The name of each cubin, and the kernels."""
        with self._workshop(watch) as shop:
            listed, usage = watch.at_once(lambda option: self._dump(shop, option), ("-lelf", "-res-usage"))
            names, reports = _names_in(listed), usage.split("Resource usage:")[1:]
            found = [_reported_kernels(*each) for each in zip(reports, names, range(len(names)), strict=False)]
            if any(found) and os.path.getsize(self._path) <= _SMALL:
                cubins = self._taken_out(shop, "-xelf", names, range(len(found)))
                found = [Cubin(data).described(kernels) for data, kernels in zip(cubins, found, strict=True)]
        return names, [tuple(kernel) for kernels in found for kernel in kernels]

    def _taken_out(self, shop: Workshop, option: str, names: list[str], parts: Sequence[int]) -> Iterator[bytes]:
        """The contents of some of the files that cuobjdump listed."""
        if self._is_cubin:
            yield shop.read("input")
            return
        # The option's value is a list, and each entry is matched as a part of a name.
        wanted = "all" if len(parts) == len(names) else ",".join(names[part].rpartition(",")[2] for part in parts)
        self._dump(shop, f"{option}={wanted}")
        counts, namesakes = Counter(names), cache(lambda name: list(self._namesakes(shop, option, name)))
        for part in parts:
            name = names[part]
            if counts[name] > 1 and len(namesakes(name)) != counts[name]:
                raise InputError(f"it holds {counts[name]} files called {name}, and they cannot be told apart")
            yield namesakes(name)[names[:part].count(name)] if counts[name] > 1 else shop.read(name)

    def _namesakes(self, shop: Workshop, option: str, name: str) -> Iterator[bytes]:
        """Two sources of one name give files of one name, which overwrite each other. So each fatbin goes alone."""
        with open(self._path, "rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as data:
            end = 0
            while (start := data.find(_FATBIN_HEADER, end)) >= 0:
                end = min(len(data), start + 16 + int.from_bytes(data[start + 8 : start + 16], "little"))
                if data.find(os.fsencode(name.partition(".")[0]), start, end) >= 0:
                    shop.write("alone", data[start:end])
                    if f": {name}" in self._dump(shop, f"{option}={name.rpartition(',')[2]}", "alone"):
                        yield shop.read(name)

    def _by_cubin(self, kernels: Sequence[Kernel], watch: Watch) -> list[tuple[Cubin, list[Kernel]]]:
        groups = [list(inside) for _, inside in groupby(kernels, key=lambda kernel: kernel.part)]
        with self._workshop(watch) as shop:
            cubins = self._taken_out(shop, "-xelf", self._names, [group[0].part for group in groups])
            return list(zip(map(Cubin, cubins), groups, strict=True))

    def _measured(self, kernels: Sequence[Kernel], watch: Watch) -> list[Kernel]:
        groups = self._by_cubin(kernels, watch)
        measured = watch.at_once(
            lambda group: group[0].measured(group[0].described(group[1]), watch, is_found=True), groups
        )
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
        with self._workshop(watch) as shop:
            names = [] if self._is_cubin else _names_in(self._dump(shop, "-lptx"))
            return list(map(os.fsdecode, self._taken_out(shop, "-xptx", names, range(len(names))))) if names else []


def _names_in(listed: str) -> list[str]:
    names = _LISTED.findall(listed)
    # The file chooses these names, and cuobjdump writes to them.
    if any("/" in name or not name.endswith((".cubin", ".ptx")) for name in names):
        raise InputError("its device code has a name that is no plain file's, so it is not taken out")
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
