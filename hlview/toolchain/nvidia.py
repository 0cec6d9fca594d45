"""PTX and the cubin that was made from it."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cached_property

from hlview.toolchain.build import Build, Rows
from hlview.toolchain.code import Kernel, Listing
from hlview.toolchain.elf import is_relocatable
from hlview.toolchain.watch import Watch

TYPE_CHECKING = False  # The modules that parse are loaded while nvcc runs.
if TYPE_CHECKING:
    from hlview.toolchain.cubin import Cubin
    from hlview.toolchain.ptx import Module

_UNLINKED = "the device code is not linked yet, and calls to other files may add registers and stack"


class NvidiaBuild(Build):
    """`paths` turns each path in the line tables into the real one. Without a cubin, there is only PTX."""

    def __init__(
        self, identity: str, kernels: Rows, source: str, paths: dict[str, str], ptx: str, cubin: bytes
    ) -> None:
        super().__init__(identity, list(map(Kernel._make, kernels)), source, [_UNLINKED] * is_relocatable(cubin))
        self.forms = ("sass", "ptx") if cubin else ("ptx",)
        self.paths, self.ptx, self._cubin_data = paths, ptx, cubin

    @cached_property
    def _cubin(self) -> Cubin:
        from hlview.toolchain.cubin import Cubin

        return Cubin(self._cubin_data)

    @cached_property
    def module(self) -> Module:
        from hlview.toolchain.ptx import Module

        return Module(self.ptx, self._real_path)

    def _real_path(self, path: str) -> str:
        return self.paths.get(path) or os.path.realpath(path)

    def _measured(self, kernels: Sequence[Kernel], watch: Watch) -> list[Kernel]:
        return self._cubin.with_accesses(kernels, watch)

    def _listings(self, kernels: Sequence[Kernel], form: str, watch: Watch) -> list[Listing]:
        if form == "ptx":
            return [self.module.listing(kernel.symbol) for kernel in kernels]
        return self._cubin.listings([kernel.symbol for kernel in kernels], watch, self._real_path)

    def _live_registers(self, kernel: Kernel, listing: Listing, watch: Watch) -> list[int]:
        return self._cubin.live_registers(listing, watch)
