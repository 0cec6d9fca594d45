"""The text that a binary shows as: a row for each of its kernels."""

from hlview.render.resource_table import resource_rows
from hlview.syntax.engine import kinds
from hlview.toolchain.build import Build
from hlview.tui.model.assembly import KernelTable
from hlview.tui.model.text import Findings

_KINDS = {"gpu.kernel": kinds.DECLARED_KERNEL, "gutter": kinds.COMMENT}


def kernel_table(path: str, builds: list[Build], block: int | None, columns: int) -> KernelTable:
    kernels = {kernel: build for build in builds for kernel in build.kernels}
    rows = list(resource_rows(list(kernels), block, columns))
    text = "".join("".join([text for _, text in pieces]) + "\n" for _, pieces in rows)
    painted = "".join(
        "".join([_KINDS.get(style, kinds.TEXT) * len(text) for style, text in pieces]) + "\n" for _, pieces in rows
    )
    table = KernelTable(path, text, findings=Findings(painted))
    table.builds, table.kernels = kernels, [kernel for kernel, _ in rows]
    return table
