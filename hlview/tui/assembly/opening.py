"""Decides which kernel to show, and what must be compiled for that."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from hlview.errors import InputError
from hlview.source.reader import Input
from hlview.source.short_paths import short_path
from hlview.structure.demangling import plain_name
from hlview.structure.symbols import Symbol
from hlview.toolchain.choosing import HEADERS, instantiations, kernels_at, sources_including
from hlview.toolchain.code import Kernel
from hlview.toolchain.failures import CompileError, MissingPackage
from hlview.toolchain.links import Links
from hlview.toolchain.opening import NoKernels
from hlview.toolchain.ptxas import read_ptx
from hlview.toolchain.watch import Watch
from hlview.tui.assembly.following import pane_showing
from hlview.tui.assembly.lists import namesakes_first, pick_kernel
from hlview.tui.assembly.marking import unmark_sources
from hlview.tui.assembly.showing import COUNTING, compiled, in_background, listed, open_kernel, open_source, show
from hlview.tui.assembly.updating import compile_again
from hlview.tui.commands import files
from hlview.tui.model.assembly import Assembly, KernelTable, Origin, Shown
from hlview.tui.model.modes import Task
from hlview.tui.model.picker import Choice, Picker
from hlview.tui.pager import Pager

_LARGEST_COMPARED = 1 << 23


class _Cursor(NamedTuple):
    """All that a thread needs to know of where `a` was pressed. `path` is the real one."""

    path: str
    number: int
    text: str
    function: Symbol | None


def _cursor(pager: Pager) -> _Cursor:
    document, index = pager.document, pager.view.cursor[0]
    text = document.text[index] if index < len(document.text) else ""
    path = os.path.realpath(pager.buffer.source.path)
    return _Cursor(path, index + 1, text[:2000], document.facts.function_at(index + 1))


def open_or_switch(pager: Pager) -> Iterator[None]:
    """The kernel at the cursor. If that is on show already, its other form."""
    state, source = pager.state(Assembly), pager.buffer.source
    if not _is_at_work(state) and _has_changed_on_disk(pager):  # The compiler would see other lines than the user.
        yield from files.reload(pager, 0)
        if _is_at_work(state):
            return
    yield from pager.until(lambda: pager.document.is_scanned)
    shown = state.shown
    if _is_at_work(state):
        pager.background.append(_switch_afterwards(pager))
    elif isinstance(source, KernelTable):
        _open_from_table(pager, source, next(filter(None, source.kernels[pager.view.cursor[0] :] + source.kernels)))
    elif shown and state.is_stale and (not pager.document.is_file or _cursor(pager).path in shown.links.costs):
        compile_again(pager)
    elif shown and shown.kernel and (pager.buffer in (state.buffer, state.comparison) or _is_still_meant(pager, shown)):
        _switch(pager, shown, shown.kernel)
    elif state.failure and pager.buffer is state.failure.errors:
        state.failure.try_again()
    elif not pager.document.is_file:
        raise InputError("only a file can be compiled")
    elif pager.document.scan.traits.toolkit.is_assembly and pager.buffer is not state.buffer:
        _link_ptx(pager)
    else:
        _compile(pager, _cursor(pager))


def _has_changed_on_disk(pager: Pager) -> bool:
    document, source = pager.document, pager.buffer.source
    if not (document.is_file and document.is_loaded and document.text.size < _LARGEST_COMPARED):
        return False
    return "".join(Input(source.path, source.encoding).chunks()) != "".join(document.text.chunks)


def _open_from_table(pager: Pager, table: KernelTable, kernel: Kernel) -> None:
    open_kernel(pager, Origin(table.name, pager.settings, table.builds[kernel]), kernel)


def _is_at_work(state: Assembly) -> bool:
    return bool(state.job and state.job.is_running and state.job.label != COUNTING)


def _switch_afterwards(pager: Pager) -> Iterator[None]:
    """For a second `a` that was typed ahead. Other keys need not wait for it."""
    state = pager.state(Assembly)
    before = state.buffer
    while _is_at_work(state):
        yield
    if state.buffer is not before and state.shown and state.shown.kernel and len(state.shown.origin.build.forms) > 1:
        _switch(pager, state.shown, state.shown.kernel)


def _is_still_meant(pager: Pager, shown: Shown) -> bool:
    """Whether the cursor has not gone on to another kernel."""
    path, number, text, function = _cursor(pager)
    if shown.kernel is None or path not in shown.links.costs:
        return False
    if function and function.kind == "kernel":
        return shown.kernel in instantiations(shown.origin.build.kernels, path, function)
    if function and function.kind != "host":
        return any(function.start <= line <= (function.end or number) for line in shown.links.costs[path])
    return plain_name(shown.kernel.symbol) in text or "<<<" not in text.replace(" ", "")


def _switch(pager: Pager, shown: Shown, kernel: Kernel) -> None:
    forms = shown.origin.build.forms
    if pane_showing(pager, pager.state(Assembly).comparison):
        open_kernel(pager, shown.origin, kernel, shown.form)
    elif len(forms) == 1:
        pager.say(f"there is only {forms[0].upper()} for it; i picks another kernel, and c closes a pane")
    else:
        open_kernel(pager, shown.origin, kernel, forms[forms.index(shown.form) - 1])


def _link_ptx(pager: Pager) -> None:
    state, buffer, pane, settings = pager.state(Assembly), pager.buffer, pager.pane, pager.settings
    chunks, path = list(buffer.document.text.chunks), buffer.source.path

    def work(watch: Watch) -> Shown:
        build = read_ptx("".join(chunks), os.path.dirname(os.path.abspath(path)))
        return Shown(Origin(path, settings, build), None, "ptx", Links(build.module.as_written()))

    def then(shown: Shown) -> None:
        unmark_sources(state)
        state.origin, state.shown, state.buffer, state.settings = shown.origin, shown, buffer, settings
        pager.say(" · ".join([*open_source(pager, pane, shown), "a again assembles the kernel at the cursor"]))

    in_background(pager, "reading the line tables", work, then)


def _compile(pager: Pager, cursor: _Cursor, through: str = "") -> None:
    """A header's templates are instantiated by some source: `through`, or else the one that was compiled last."""
    state, spot, own = pager.state(Assembly), pager.spot(), pager.buffer.source.path
    is_header = own.lower().endswith(HEADERS)
    last = state.origin.path if state.origin and state.origin.build.source else ""
    paths = [through] if through else list(dict.fromkeys(filter(None, (last * is_header, own))))
    form = state.shown.form if state.shown and state.shown.kernel else ""
    # Beside a binary's instructions, its source's other kernels are the binary's too.
    is_beside_binary = (
        state.shown and form and not state.shown.origin.build.source and cursor.path in state.shown.links.costs
    )
    binary = state.shown.origin if state.shown and is_beside_binary else None

    def work(watch: Watch) -> tuple[Origin, list[Kernel], Shown | None] | list[str]:
        if binary and (kernels := kernels_at(binary.build, *cursor, watch)):
            return binary, kernels, listed(binary, kernels[0], form, watch) if len(kernels) == 1 else None
        problem: InputError = InputError(f"{short_path(paths[-1])} does not instantiate it")
        for path in paths:
            try:
                origin = compiled(path, pager.settings, watch)  # After errors, it may be tried with new flags.
            except (NoKernels, CompileError) as error:
                problem = error
                continue
            kernels = kernels_at(origin.build, *cursor, watch)
            is_specific = cursor.function and cursor.function.kind != "host"
            if kernels or not is_header or (path == paths[-1] and not is_specific):
                only = kernels or ([] if is_specific else origin.build.kernels)
                return origin, kernels, listed(origin, only[0], form, watch) if len(only) == 1 else None
        # Whichever source includes the header would lack the package too.
        if isinstance(problem, CompileError if through else MissingPackage):
            raise problem
        watch.report("looking for a source that includes it")
        if is_header and (sources := [each for each in sources_including(cursor.path, watch) if each != through]):
            return sources
        raise problem

    def then(found: tuple[Origin, list[Kernel], Shown | None] | list[str]) -> Iterator[None]:
        while pager.mode:  # The user is typing something.
            yield
        if isinstance(found, list):
            choices = [Choice(short_path(path), path, [("", short_path(path))], shrinks=0) for path in found]
            title = f"{os.path.basename(through)} does not instantiate it; try" if through else "Compile it through"
            pager.mode = Picker(title, choices, lambda path: _compile(pager, cursor, path))
            return
        origin, kernels, shown = found
        if shown:
            show(pager, shown)
        elif kernels and pager.spot() != spot:  # Keys meant for the text must not go to a list that has just opened.
            open_kernel(pager, origin, kernels[0], remark=f"i lists all {len(kernels)}")
        else:
            unmark_sources(state)
            state.origin, state.settings, state.is_stale = origin, origin.settings, state.is_stale and bool(state.shown)
            title = _title_of_list(cursor.function, bool(kernels))
            pick_kernel(pager, title, kernels or origin.build.kernels, lambda each: open_kernel(pager, origin, each))

    in_background(pager, "disassembling" if binary else "compiling", work, then)


def _title_of_list(function: Symbol | None, was_compiled: bool) -> str:
    if function is None or function.kind == "host":
        return "Kernels"
    if not was_compiled:
        return f"{function.name} was not compiled; these were"
    return f"{'Instantiations of' if function.kind == 'kernel' else 'Kernels that use'} {function.name}"


def pick_another(pager: Pager) -> Task:
    """Of the same build, the current kernel's other instantiations first."""
    state, source = pager.state(Assembly), pager.buffer.source
    if isinstance(source, KernelTable):
        pick_kernel(pager, "Kernels", list(source.builds), lambda kernel: _open_from_table(pager, source, kernel))
        return None
    origin = state.origin
    if origin is None or state.is_stale or all(each.registers is None for each in origin.build.kernels):
        return open_or_switch(pager)
    current = state.shown.kernel if state.shown else None
    name = plain_name(current.symbol) if current else ""
    kernels = namesakes_first(origin.build.kernels, name)
    picker = pick_kernel(pager, "Kernels", kernels, lambda kernel: open_kernel(pager, origin, kernel))
    picker.move_to(kernels.index(current) if current in kernels else 0)
    return None
