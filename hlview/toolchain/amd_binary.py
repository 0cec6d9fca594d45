"""AMD's device code: a code object, or clang's bundles of them in an object, a library or a program."""

import json
import os
import re
import struct
from collections.abc import Iterator, Sequence
from functools import cache
from mmap import mmap

from hlview.errors import InputError
from hlview.syntax.languages.registry import OWN_LANGUAGES
from hlview.toolchain import elf, gcn
from hlview.toolchain.build import Binary, Rows
from hlview.toolchain.code import Chain, Kernel, Listing
from hlview.toolchain.liveness import live_counts
from hlview.toolchain.running import Workshop
from hlview.toolchain.tools import llvm_tool
from hlview.toolchain.watch import Watch

BUNDLE = b"__CLANG_OFFLOAD_BUNDLE__"
_LINE = re.compile(r"(?m)^(?:\t(.*?) *// ([0-9A-F]{1,16}):|[0-9a-f ]*<(L\d+)>:)")
_MOST_BUNDLED = 200
_UNBOUNDED = {language.toolkit.most_threads for language in OWN_LANGUAGES}


def code_objects(data: mmap) -> Iterator[tuple[int, int]]:
    """Where each starts, and its size. The layout is that of clang's "Clang Offload Bundler" page."""
    if elf.machine_of(data) == elf.AMDGPU:
        yield 0, len(data)
        return
    start = -1
    while (start := data.find(BUNDLE, start + 1)) >= 0:
        offset = start + len(BUNDLE) + 8
        count = int.from_bytes(data[offset - 8 : offset], "little")
        for _ in range(count if count <= _MOST_BUNDLED else 0):
            if offset + 24 > len(data):
                break
            inner, size, name_size = struct.unpack_from("<QQQ", data, offset)
            offset += 24 + name_size
            if size and elf.machine_of(data[start + inner : start + inner + 20]) == elf.AMDGPU:
                yield start + inner, min(size, len(data))


class AmdBinary(Binary):
    forms = ("gcn",)

    def __init__(self, path: str, parts: list[tuple[int, int]], watch: Watch) -> None:
        self._parts = parts
        super().__init__(path, lambda: (self._survey(watch), parts))

    def _take_out(self, part: int, shop: Workshop) -> bytes:
        start, size = self._parts[part]
        with open(self._path, "rb") as file:
            data = os.pread(file.fileno(), size, start)
        shop.write("code.o", data)
        return data

    def _survey(self, watch: Watch) -> Rows:
        kernels: Rows = []
        with Workshop(watch) as shop:
            for part in range(len(self._parts)):
                self._take_out(part, shop)
                doing = f"reading {os.path.basename(self._path)}, {part + 1}/{len(self._parts)}"
                notes = shop.output_of([llvm_tool("llvm-readelf"), "--notes", "code.o"], doing)
                kernels += (tuple(kernel._replace(part=part)) for kernel in gcn.described_kernels(notes, _UNBOUNDED))
        return kernels

    def _measured(self, kernels: Sequence[Kernel], watch: Watch) -> list[Kernel]:
        return [
            kernel._replace(accesses=gcn.accesses("\t".join(("", *listing.lines))))
            for kernel, listing in zip(kernels, self.listings(kernels, "gcn", watch), strict=True)
        ]

    def _live_registers(self, kernel: Kernel, listing: Listing, watch: Watch) -> list[int]:
        return live_counts(listing.lines)

    def _listings(self, kernels: Sequence[Kernel], form: str, watch: Watch) -> list[Listing]:
        with Workshop(watch) as shop:
            return [self._listing(kernel, shop) for kernel in kernels]

    def _listing(self, kernel: Kernel, shop: Workshop) -> Listing:
        code = elf.Elf(self._take_out(kernel.part, shop))
        if (function := code.functions.get(kernel.symbol)) is None:
            raise InputError(f"cannot find the code of {kernel.symbol[:100]}")
        # Asking by symbol would stop at the first label.
        command = [
            llvm_tool("llvm-objdump"), "-d", "--symbolize-operands", f"--section={code.section_name(function)}",
            f"--start-address={function.address}", f"--stop-address={function.address + function.size}",
        ]  # fmt: skip
        lines = []
        for text, address, label in _LINE.findall(shop.output_of([*command, "code.o"], "disassembling")):
            lines.append((f".{label}:", -1) if label else (re.sub(r" (L\d+)$", r" .\1", text), int(address, 16)))
        # Before linking, each section's addresses start at 0, and the symbolizer cannot tell them apart.
        is_ambiguous = code.is_relocatable and len({each.section for each in code.functions.values()}) > 1
        has_lines = ".debug_line" in code.sections and not is_ambiguous
        chains = self._chains([address for _, address in lines if address >= 0], shop) if has_lines else {}
        listing = Listing.empty(kernel.symbol)
        for text, address in lines:
            listing.add(text, chains.get(address, ()), address - function.address if address >= 0 else -1)
        return listing

    def _chains(self, addresses: list[int], shop: Workshop) -> dict[int, Chain]:
        real_path = cache(self._real_path)
        command = [llvm_tool("llvm-symbolizer"), "--obj=code.o", "--inlines", "--output-style=JSON"]
        answers = shop.output_of(command, "finding the lines", "".join(f"{address:#x}\n" for address in addresses))
        return {
            address: tuple((real_path(each["FileName"]), each["Line"]) for each in frames if each["Line"])
            for address, answer in zip(addresses, answers.split("\n"), strict=False)
            if (frames := json.loads(answer or "{}").get("Symbol"))
        }
