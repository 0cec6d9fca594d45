"""NVIDIA's device code in a cubin, a fatbin, an object, a library or a program."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from hlview.errors import InputError
from hlview.toolchain import fatbin
from hlview.toolchain.build import Binary, Rows
from hlview.toolchain.code import Kernel, Listing
from hlview.toolchain.cubin import Cubin, own_shared
from hlview.toolchain.running import Workshop
from hlview.toolchain.tools import nvidia_tool
from hlview.toolchain.watch import Watch

_LISTED = re.compile(r"(?m)^(?:ELF|PTX) file +\d+: (.*)")
_ARCH = re.compile(r"\narch = (sm_\w+)|\.(sm_\w+)\.cubin$")
_FUNCTION = re.compile(r" Function (.*):\n +REG:(\d{1,9}) STACK:(\w{1,18}) SHARED:(\d{1,18})(.*)")
_DAMAGED = "its device code is damaged, or newer than this cuobjdump"
# Up to this size, every cubin is taken out, for the launch bounds and barriers of its kernels.
_SMALL = 1 << 26


class NvidiaBinary(Binary):
    """A kernel's `part` is the index of its cubin."""

    forms = ("sass",)
    _parts: dict[int, list[fatbin.Entry]]

    def __init__(self, path: str, is_cubin: bool, watch: Watch) -> None:
        self._is_cubin = is_cubin
        super().__init__(path, lambda: self._survey(watch))

    @property
    def has_code(self) -> bool:
        return self._is_cubin or any(self._parts.values())

    def _survey(self, watch: Watch) -> tuple[Rows, dict[int, list[fatbin.Entry]]]:
        """The kernels, and the entries of its fat binaries."""
        if self._is_cubin:
            with Workshop(watch) as shop:
                name = self._dump(shop, "-lelf", shop.link("input", self._path)).strip()
                kernels = _reported_kernels(name, self._dump(shop, "-res-usage", "input"), 0)
                return list(map(tuple, Cubin(shop.read("input")).described(kernels))), {}
        self._parts = fatbin.entries_in(self._path, watch)
        batches = watch.at_once(lambda parts: self._kernels_of(parts, watch), list(fatbin.batches(self._cubins)))
        return [tuple(kernel) for batch in batches for kernel in batch], self._parts

    @property
    def _cubins(self) -> list[fatbin.Entry]:
        return self._parts[fatbin.ELF]

    def _kernels_of(self, parts: range, watch: Watch) -> list[Kernel]:
        entries = self._cubins[parts.start : parts.stop]
        with Workshop(watch) as shop:
            shop.write("input", fatbin.packed(self._path, entries))
            share = f", {100 * parts.start // len(self._cubins)}%"
            reports = self._dump(shop, "-res-usage", "input", share).split("Fatbin elf code:")[1:]
        if len(reports) != len(parts):
            raise InputError(_DAMAGED)
        found = [_reported_kernels(report, report, part) for report, part in zip(reports, parts, strict=True)]
        if any(found) and os.path.getsize(self._path) <= _SMALL:
            cubins = self._taken_out("elf", entries, watch)
            found = [Cubin(data).described(kernels) for data, kernels in zip(cubins, found, strict=True) if kernels]
        return [kernel for kernels in found for kernel in kernels]

    def _dump(self, shop: Workshop, option: str, file: str, progress: str = "") -> str:
        outcome = shop.run(
            [nvidia_tool("cuobjdump"), option, file], f"reading {os.path.basename(self._path)}{progress}"
        )
        if outcome.status:
            raise InputError(_DAMAGED)
        return outcome.output

    def _taken_out(self, kind: str, entries: list[fatbin.Entry], watch: Watch) -> Iterator[bytes]:
        """Their contents, unpacked. `kind` is cuobjdump's word for them."""
        with Workshop(watch) as shop:
            shop.write("input", fatbin.packed(self._path, entries))
            names = _names_in(self._dump(shop, f"-l{kind}", "input"))
            if len(names) != len(entries):
                raise InputError(_DAMAGED)
            if len(set(names)) == len(names):
                self._dump(shop, f"-x{kind}=all", "input")
                yield from map(shop.read, names)
                return
        # Two sources of one name give files of one name, which would overwrite each other.
        for half in (entries[: len(entries) // 2], entries[len(entries) // 2 :]):
            yield from self._taken_out(kind, half, watch)

    def _by_cubin(self, kernels: Sequence[Kernel], watch: Watch) -> list[tuple[Cubin, list[Kernel]]]:
        if self._is_cubin:
            with open(self._path, "rb") as file:
                return [(Cubin(file.read()), list(kernels))]
        groups = [list(inside) for _, inside in groupby(kernels, key=lambda kernel: kernel.part)]
        cubins = self._taken_out("elf", [self._cubins[group[0].part] for group in groups], watch)
        return list(zip(map(Cubin, cubins), groups, strict=True))

    def _measured(self, kernels: Sequence[Kernel], watch: Watch) -> list[Kernel]:
        groups = self._by_cubin(kernels, watch)
        measured = watch.at_once(
            lambda group: group[0].measured(group[0].described(group[1]), watch, is_found=True), groups
        )
        return [kernel for each in measured for kernel in each]

    def _listings(self, kernels: Sequence[Kernel], form: str, watch: Watch) -> list[Listing]:
        listings = watch.at_once(
            lambda group: group[0].listings([kernel.symbol for kernel in group[1]], watch, self._real_path),
            self._by_cubin(kernels, watch),
        )
        return [listing for each in listings for listing in each]

    def _live_registers(self, kernel: Kernel, listing: Listing, watch: Watch) -> list[int]:
        return self._by_cubin([kernel], watch)[0][0].live_registers(listing, watch)

    def embedded_ptx(self, watch: Watch) -> list[str]:
        entries = self._parts.get(fatbin.PTX)
        return list(map(os.fsdecode, self._taken_out("ptx", entries, watch))) if entries else []


def _names_in(listed: str) -> list[str]:
    names = _LISTED.findall(listed)
    # The file chooses these names, and cuobjdump writes to them.
    if any("/" in name or not name.endswith((".cubin", ".ptx")) for name in names):
        raise InputError("its device code has a name that is no plain file's, so it is not taken out")
    return names


def _reported_kernels(title: str, report: str, part: int) -> list[Kernel]:
    """From one cubin's part of `cuobjdump -res-usage`. Only a kernel has parameters, which are in CONSTANT[0]."""
    named = _ARCH.search(title)
    arch = named[1] or named[2] if named else "sm"
    return [
        Kernel(
            symbol, arch, int(registers), stack=int(stack) if stack.isdecimal() else None,
            spill_stores=0 if stack == "0" else None, spill_loads=0 if stack == "0" else None,
            shared=own_shared(int(shared), arch), part=part,
        )
        for symbol, registers, stack, shared, rest in _FUNCTION.findall(report)
        if "CONSTANT[0]" in rest
    ]  # fmt: skip
