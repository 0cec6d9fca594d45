"""The assembly that clang made for one of AMD's architectures."""

from __future__ import annotations

from collections.abc import Sequence

from hlview.toolchain.build import Build, Rows
from hlview.toolchain.code import Kernel, Listing
from hlview.toolchain.watch import Watch


class AmdBuild(Build):
    """`paths` turns each path in the line tables into the real one."""

    forms = ("gcn",)

    def __init__(self, identity: str, kernels: Rows, source: str, paths: dict[str, str], assembly: str) -> None:
        super().__init__(identity, list(map(Kernel._make, kernels)), source)
        self._paths, self._assembly = paths, assembly

    def measured(self, kernels: Sequence[Kernel], watch: Watch) -> list[Kernel]:
        return list(kernels)

    def _live_registers(self, kernel: Kernel, listing: Listing, watch: Watch) -> list[int]:
        from hlview.toolchain.liveness import live_counts

        return live_counts(listing.lines)

    def listings(self, kernels: Sequence[Kernel], form: str, watch: Watch) -> list[Listing]:
        """These need no tool, so they are not kept."""
        from hlview.toolchain.gcn import Module

        module = Module(self._assembly, self._paths.__getitem__)
        return [module.listing(kernel.symbol) for kernel in kernels]
