"""Lists of kernels to pick from."""

import re
from collections.abc import Callable, Iterator
from typing import TypeVar

from hlview.structure.demangling import plain_name
from hlview.toolchain import summaries
from hlview.toolchain.code import Kernel
from hlview.toolchain.occupancy import occupancy_of
from hlview.tui.model.modes import Task
from hlview.tui.model.picker import Choice, Picker
from hlview.tui.model.text import Styled
from hlview.tui.pager import Pager

T = TypeVar("T")
LONGEST_NAME = 36
_AT_ONCE = 400
_CAST = re.compile(r"\([\w: ]+\)(?=-?\d)")


def tightened(name: str) -> str:
    """A long name without the casts and blanks of its template arguments, so that more of those show."""
    return _CAST.sub("", name).replace(", ", ",") if len(name) > LONGEST_NAME else _CAST.sub("", name)


def namesakes_first(kernels: list[Kernel], name: str) -> list[Kernel]:
    """The first test spares demangling all of a library."""
    return sorted(kernels, key=lambda kernel: not (name in kernel.symbol and plain_name(kernel.symbol) == name))


def _rows(kernels: list[Kernel], block: int | None, has_archs: bool) -> Iterator[tuple[Kernel, str, Styled]]:
    """Each with what typing filters on, and what shows."""
    names = summaries.distinct_names(kernels)
    for kernel in kernels:
        name, arch = names[kernel.symbol], f"{kernel.arch:<8}" * has_archs
        found = occupancy_of(kernel, block)
        occupancy = summaries.percentage(kernel, found) + ("*" if found.block_from == "default" else " ")
        figures = [("gutter", f"{arch}{summaries.figure(kernel.registers):>3} regs {occupancy:>6} ")]
        spills = [("removed.sign", "  spills")] * summaries.has_spills(kernel)
        yield kernel, f"{name.replace('/', ' ')} {arch}", [*figures, ("gpu.kernel", tightened(name)), *spills]


def add_kernels(pager: Pager, picker: Picker[T], kernels: list[Kernel], value_of: Callable[[Kernel], T]) -> None:
    """A library's thousands take a second to demangle, so all but the first come from a thread."""
    block, has_archs = pager.settings.block, len({kernel.arch for kernel in kernels}) > 1

    def choices(some: list[Kernel]) -> list[Choice[T]]:
        return [Choice(label, value_of(each), styled, 1) for each, label, styled in _rows(some, block, has_archs)]

    def add_the_rest(rest: list[Choice[T]]) -> None:
        picker.add(rest)
        picker.is_filling = picker.is_stale = False

    picker.add(choices(kernels[:_AT_ONCE]))
    if rest := kernels[_AT_ONCE:]:
        picker.job = pager.start("naming the kernels", lambda _: choices(rest), add_the_rest)
        picker.is_filling = picker.is_stale = True


def pick_kernel(pager: Pager, title: str, kernels: list[Kernel], on_enter: Callable[[Kernel], Task]) -> Picker[Kernel]:
    picker = pager.mode = Picker[Kernel](title, (), on_enter)
    picker.hint = "type to filter · enter shows its assembly · * occupancy at an assumed block"
    add_kernels(pager, picker, kernels, lambda kernel: kernel)
    return picker
