"""Lists of kernels to pick from."""

from collections.abc import Callable

from hlview.structure.demangling import plain_name
from hlview.toolchain import summaries
from hlview.toolchain.code import Kernel
from hlview.toolchain.occupancy import occupancy_of
from hlview.tui.model.modes import Task
from hlview.tui.model.picker import Choice, Picker
from hlview.tui.pager import Pager


def namesakes_first(kernels: list[Kernel], name: str) -> list[Kernel]:
    """The first test spares demangling all of a library."""
    return sorted(kernels, key=lambda kernel: not (name in kernel.symbol and plain_name(kernel.symbol) == name))


def kernel_choices(kernels: list[Kernel], block: int | None) -> list[Choice[Kernel]]:
    names, has_archs = summaries.distinct_names(kernels), len({kernel.arch for kernel in kernels}) > 1
    choices = []
    for kernel in kernels:
        name, arch = names[kernel.symbol], f"{kernel.arch:<8}" * has_archs
        occupancy = summaries.percentage(kernel, occupancy_of(kernel, block))
        figures = [("gutter", f"{arch}{summaries.figure(kernel.registers):>3} regs {occupancy:>5}  ")]
        spills = [("removed.sign", "  spills")] * summaries.has_spills(kernel)
        styled = [*figures, ("gpu.kernel", name), *spills]
        choices.append(Choice(f"{name.replace('/', ' ')} {arch}", kernel, styled, shrinks=1))
    return choices


def pick_kernel(pager: Pager, title: str, kernels: list[Kernel], on_enter: Callable[[Kernel], Task]) -> Picker[Kernel]:
    picker = pager.mode = Picker(title, kernel_choices(kernels, pager.settings.block), on_enter)
    picker.hint = "type to filter · enter shows its assembly"
    return picker
