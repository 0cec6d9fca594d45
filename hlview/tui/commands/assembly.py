"""Source beside its assembly. The work is in `tui/assembly/`, which is not loaded until one of these keys needs it."""

from hlview.errors import InputError
from hlview.source.compiled import is_compiled
from hlview.structure.demangling import short_name
from hlview.tui.commands import files
from hlview.tui.features import Feature, bind
from hlview.tui.model.assembly import Assembly, KernelTable
from hlview.tui.model.buffer import Buffer
from hlview.tui.model.modes import Task
from hlview.tui.pager import Pager


def show_assembly(pager: Pager, _: int) -> Task:
    from hlview.tui.assembly.opening import open_or_switch

    return open_or_switch(pager)


def pick_kernel(pager: Pager, _: int) -> Task:
    from hlview.tui.assembly.opening import pick_another

    return pick_another(pager)


def compare(pager: Pager, _: int) -> None:
    from hlview.tui.assembly.comparing import pick_comparison

    pick_comparison(pager)


def go_to_source(pager: Pager, _: int) -> None:
    from hlview.tui.assembly.frames import pick_frame

    pick_frame(pager)


def reload_source(pager: Pager, _: int) -> Task:
    pane = pager.state(Assembly).source_pane
    if pane is None:
        raise InputError("only a file can be read again")
    return files.reload(pager, 0, buffer=pager.buffer_for(pane.buffer.path))


def _is_in_assembly(pager: Pager) -> bool:
    return pager.buffer is pager.state(Assembly).buffer


def _is_in_listing(pager: Pager) -> bool:
    return _is_in_assembly(pager) and not pager.document.is_file


def _is_in_comparison(pager: Pager) -> bool:
    return pager.buffer is pager.state(Assembly).comparison


def _is_in_table(pager: Pager) -> bool:
    return isinstance(pager.buffer.source, KernelTable)


def list_kernels(pager: Pager, _: int = 0) -> None:
    from hlview.tui.assembly.binaries import list_kernels

    list_kernels(pager, pager.buffer)


def _greet(pager: Pager, table: KernelTable) -> None:
    # A long name stands above its rows, and may have scrolled away.
    pager.buffer.describe = lambda index: [
        ("status.accent", short_name(kernel.symbol)) for kernel in table.kernels[index : index + 1] if kernel
    ]
    pager.say("enter disassembles the kernel at the cursor · i finds one by name")


def _keep_up(pager: Pager) -> None:
    state, document = pager.state(Assembly), pager.document
    if document is not state.seen and document.is_loaded:
        state.seen = document
        if isinstance(document.source, KernelTable):
            _greet(pager, document.source)
        elif not len(document.text) and is_compiled(pager.path):
            list_kernels(pager)
    if state.failure and not state.shown and state.failure.settings is not pager.settings:
        state.failure = state.failure._replace(settings=pager.settings)
        if any(pane.buffer is state.failure.errors for pane in pager.panes):
            state.failure.try_again()
    if state.origin:
        from hlview.tui.assembly.updating import keep_up

        keep_up(pager)


def _compile_again(pager: Pager, _: Buffer) -> None:
    state = pager.state(Assembly)
    if state.failure and not state.shown:
        state.failure.try_again()
    elif state.origin:
        from hlview.tui.assembly.updating import compile_again

        compile_again(pager)


FEATURE = Feature(
    "Assembly",
    [
        bind("a", "this kernel's assembly; again for PTX or SASS", show_assembly),
        bind("i", "another instantiation or kernel", pick_kernel),
        bind("~", "compare with another kernel or architecture", compare),
        bind("D ctrl+]", "in the assembly: where this was inlined from", go_to_source, when=_is_in_assembly),
        bind("a", "", show_assembly, when=_is_in_comparison),
        bind("R", "", reload_source, when=_is_in_listing),
        bind("R", "", list_kernels, when=_is_in_table),
        bind("enter", "", show_assembly, when=_is_in_table),
    ],
    on_update=_keep_up,
    on_reload=_compile_again,
)
