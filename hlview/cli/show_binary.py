"""A file that is already compiled: its kernels in the pager or as a table, or with -k their instructions."""

import os

from hlview.base import terminal
from hlview.base.settings import Settings
from hlview.cli import print_assembly, print_resources
from hlview.cli.destination import deliver
from hlview.cli.watching import Watched
from hlview.errors import InputError
from hlview.render.resource_table import resource_rows
from hlview.source.places import Place
from hlview.syntax.engine import kinds
from hlview.toolchain.opening import builds_of

_KINDS = {"gpu.kernel": kinds.DECLARED_KERNEL, "gutter": kinds.COMMENT}


def run(subject: str, paths: list[str], settings: Settings) -> int:
    if settings.kernels:
        return print_assembly.run("", paths, settings)
    if settings.outline or settings.pager or not os.isatty(terminal.STDOUT):
        return print_resources.run("", paths, settings)
    return deliver(settings, lambda *_: print_resources.run("", paths, settings), lambda: _page(paths[0], settings))


def _page(path: str, settings: Settings) -> int:
    try:
        with Watched(settings) as watch:
            builds = builds_of(path, [], settings, watch)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    from hlview.tui.launch import run_pager
    from hlview.tui.model.assembly import KernelTable
    from hlview.tui.model.text import Findings

    kernels = {kernel: build for build in builds for kernel in build.kernels}
    rows = list(resource_rows(list(kernels), settings.block, terminal.size()[0] - 8))
    text = "".join("".join(text for _, text in pieces) + "\n" for _, pieces in rows)
    painted = "".join(
        "".join(_KINDS.get(style, kinds.TEXT) * len(text) for style, text in pieces) + "\n" for _, pieces in rows
    )
    table = KernelTable(path, text, findings=Findings(painted))
    table.builds, table.kernels = kernels, [kernel for kernel, _ in rows]
    return run_pager([Place(path)], [table], settings)
