"""A file that is already compiled: its kernels in the pager or as a table, or with -k their instructions."""

import os

from hlview.base import terminal
from hlview.base.settings import Settings
from hlview.cli import print_assembly, print_resources
from hlview.cli.compiling import Document, for_each_file, watched
from hlview.render.resource_table import resource_rows
from hlview.source.places import Place
from hlview.syntax.engine import kinds
from hlview.toolchain.opening import builds_of

_KINDS = {"gpu.kernel": kinds.DECLARED_KERNEL, "gutter": kinds.COMMENT}


def run(subject: str, paths: list[str], settings: Settings) -> int:
    may_page = settings.interactive or (settings.paging != "never" and not settings.pager and not terminal.is_dumb())
    if settings.kernels:
        return print_assembly.run("", paths, settings)
    if not (may_page and os.isatty(terminal.STDOUT) and settings.format == "ansi") or settings.outline:
        return print_resources.run("", paths, settings)
    statuses = []

    def page(path: str, _: Document) -> None:
        statuses.append(_page(path, settings))

    return for_each_file("", paths, settings, page) or max(statuses)


def _page(path: str, settings: Settings) -> int:
    with watched(settings) as watch:
        builds = builds_of(path, settings, watch)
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
