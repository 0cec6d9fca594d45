"""Asks nvdisasm about a cubin, and reads the attributes that it keeps for the driver."""

import os
import re
import struct
from collections.abc import Iterator, Sequence
from functools import cache
from math import prod

from hlview.errors import InputError
from hlview.toolchain import machine_code, sass
from hlview.toolchain.code import Kernel, Listing
from hlview.toolchain.elf import Elf
from hlview.toolchain.line_tables import Resolve
from hlview.toolchain.occupancy import nvidia_number
from hlview.toolchain.running import Workshop
from hlview.toolchain.tools import nvidia_tool
from hlview.toolchain.watch import MOST_AT_ONCE, Watch

# nvdisasm takes 0.3 s to start, which is what this much code costs it.
_WORTH_A_PROCESS = 100_000
# The numbers of the attributes that `cuobjdump -elf` calls EIATTR_…; a test compares what they give with ptxas.
_MAX_THREADS, _REQNTID, _FRAME_SIZE, _CUDA_API_VERSION, _NUM_BARRIERS, _ANNOTATIONS = 0x05, 0x10, 0x11, 0x37, 0x4C, 0x55
_SIZED = 4
_MARKS_SPILLS_FROM = 130
_RESERVED_SHARED = 1024


class Cubin:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._elf = Elf(data)

    def _sections(self, symbols: Sequence[str], flags: str, watch: Watch) -> dict[str, str]:
        """nvdisasm's text of each function."""
        functions = self._elf.functions
        if missing := [symbol for symbol in symbols if symbol not in functions]:
            raise InputError(f"cannot find the code of {missing[0][:100]}")
        largest_first = sorted((functions[symbol] for symbol in symbols), key=lambda function: -function.size)
        count = min(MOST_AT_ONCE, len(symbols), 1 + sum(each.size for each in largest_first) // _WORTH_A_PROCESS)
        shares = [",".join(str(each.number) for each in largest_first[first::count]) for first in range(count)]
        tool = nvidia_tool("nvdisasm")
        with Workshop(watch) as shop:
            shop.write("code.cubin", self._data)
            texts = watch.at_once(
                lambda share: shop.output_of(
                    [tool, "-c", *flags.split(), "-fun", share, "code.cubin"], "disassembling"
                ),
                shares,
            )
        sections = dict(section for text in texts for section in sass.sections(text))
        return {symbol: sections.get(symbol, "") for symbol in symbols}

    def listings(self, symbols: Sequence[str], watch: Watch, resolve: Resolve = os.path.realpath) -> list[Listing]:
        resolve = cache(resolve)
        return [sass.listing(symbol, text, resolve) for symbol, text in self._sections(symbols, "-gi", watch).items()]

    def live_registers(self, listing: Listing, watch: Watch) -> list[int]:
        by_offset = sass.live_registers(self._sections([listing.symbol], "-lrm count", watch)[listing.symbol])
        return [by_offset.get(offset, 0) for offset in listing.offsets]

    def with_accesses(self, kernels: Sequence[Kernel], watch: Watch) -> list[Kernel]:
        """For kernels of which ptxas has told all the rest."""
        counts = [machine_code.accesses(self._elf.content(f".text.{each.symbol}"), each.arch) for each in kernels]
        if None in counts:
            return self.measured(kernels, watch)
        return [kernel._replace(accesses=count) for kernel, count in zip(kernels, counts, strict=True)]

    def measured(self, kernels: Sequence[Kernel], watch: Watch, is_found: bool = False) -> list[Kernel]:
        """For code that `is_found` compiled, only its instructions hint at dynamic shared memory."""
        # Spills are marked only by the slower analysis.
        flags = "" if any(kernel.spill_stores is None for kernel in kernels) else "-ndf"
        sections = self._sections([kernel.symbol for kernel in kernels], flags, watch)

        def filled(kernel: Kernel) -> Kernel:
            text = sections[kernel.symbol]
            if kernel.spill_stores is None:
                stores, loads = sass.spilled_bytes(text.split("\n"))
                if stores or loads or not re.search(r"\bSTL\b", text):
                    kernel = kernel._replace(spill_stores=stores, spill_loads=loads)
            if is_found and not kernel.shared and re.search(r" (?:LDS|STS)\b", text):
                kernel = kernel._replace(dynamic_shared=None)
            return kernel._replace(accesses=sass.accesses(text))

        return list(map(filled, kernels))

    def described(self, kernels: Sequence[Kernel]) -> list[Kernel]:
        """Adds what `cuobjdump -res-usage` leaves out."""
        frames = {words[0]: words[-1] for kind, words in self._attributes(".nv.info") if kind == _FRAME_SIZE and words}

        def filled(kernel: Kernel) -> Kernel:
            if (function := self._elf.functions.get(kernel.symbol)) is None:
                return kernel
            own = dict(self._attributes(f".nv.info.{kernel.symbol}"))
            # Before linking, only the frame is known.
            stack = kernel.stack or frames.get(function.number, 0)
            marks_spills = max(own.get(_CUDA_API_VERSION, ()), default=0) >= _MARKS_SPILLS_FROM
            spills = 0 if not stack or (marks_spills and _ANNOTATIONS not in own) else None
            section = self._elf.sections.get(f".nv.shared.{kernel.symbol}")
            return kernel._replace(
                stack=stack,
                spill_stores=spills,
                spill_loads=spills,
                shared=section.size if section and self._elf.is_relocatable else kernel.shared,
                barriers=max(own.get(_NUM_BARRIERS, ()), default=0),
                bounds=prod((own.get(_REQNTID) or own.get(_MAX_THREADS) or (0,))[:3]),
            )

        return list(map(filled, kernels))

    def _attributes(self, section: str) -> Iterator[tuple[int, tuple[int, ...]]]:
        data, offset = self._elf.content(section), 0
        while offset + 4 <= len(data):
            layout, kind, value = struct.unpack_from("<BBH", data, offset)
            offset += 4
            if layout == _SIZED:
                yield kind, struct.unpack_from(f"<{min(value, len(data) - offset) // 4}I", data, offset)
                offset = min(len(data), offset + value)
            else:
                yield kind, (value,)


def own_shared(reported: int, arch: str) -> int:
    """From sm_90 on, a linked kernel's shared memory includes what the driver keeps. ptxas does not count that."""
    return reported - _RESERVED_SHARED if nvidia_number(arch) >= 90 and reported >= _RESERVED_SHARED else reported
