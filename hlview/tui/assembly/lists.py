"""Lists of kernels to pick from."""

import re
from collections.abc import Callable

from hlview.structure.demangling import plain_name
from hlview.toolchain import summaries
from hlview.toolchain.code import Kernel
from hlview.toolchain.occupancy import occupancy_of
from hlview.tui.model.modes import Task
from hlview.tui.model.picker import Choice, Picker
from hlview.tui.pager import Pager

LONGEST_NAME = 36
_CAST = re.compile(r"\([\w: ]+\)(?=-?\d)")


def tightened(name: str) -> str:
    """A long name without the casts and blanks of its template arguments, so that more of those show."""
    return _CAST.sub("", name).replace(", ", ",") if len(name) > LONGEST_NAME else _CAST.sub("", name)


def namesakes_first(kernels: list[Kernel], name: str) -> list[Kernel]:
    """The first test spares demangling all of a library."""
    return sorted(kernels, key=lambda kernel: not (name in kernel.symbol and plain_name(kernel.symbol) == name))


def kernel_choices(kernels: list[Kernel], block: int | None) -> list[Choice[Kernel]]:
    names, has_archs = summaries.distinct_names(kernels), len({kernel.arch for kernel in kernels}) > 1
    choices = []
    for kernel in kernels:
        name, arch = names[kernel.symbol], f"{kernel.arch:<8}" * has_archs
        found = occupancy_of(kernel, block)
        occupancy = summaries.percentage(kernel, found) + ("*" if found.block_from == "default" else " ")
        figures = [("gutter", f"{arch}{summaries.figure(kernel.registers):>3} regs {occupancy:>6} ")]
        spills = [("removed.sign", "  spills")] * summaries.has_spills(kernel)
        styled = [*figures, ("gpu.kernel", tightened(name)), *spills]
        choices.append(Choice(f"{name.replace('/', ' ')} {arch}", kernel, styled, shrinks=1))
    return choices


def pick_kernel(pager: Pager, title: str, kernels: list[Kernel], on_enter: Callable[[Kernel], Task]) -> Picker[Kernel]:
    picker = pager.mode = Picker(title, kernel_choices(kernels, pager.settings.block), on_enter)
    picker.hint = "type to filter · enter shows its assembly · * occupancy at an assumed block"
    return picker
