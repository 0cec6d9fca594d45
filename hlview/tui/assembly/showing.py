"""Runs the tools in the background, and puts what they give in the assembly pane."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from hlview.base.settings import Settings
from hlview.errors import InputError
from hlview.source.short_paths import short_path, with_short_paths
from hlview.structure.demangling import short_name
from hlview.toolchain import summaries
from hlview.toolchain.build import is_newer
from hlview.toolchain.code import FORMS, Kernel, Listing, is_label
from hlview.toolchain.failures import CompileError, MissingHeader
from hlview.toolchain.links import Links
from hlview.toolchain.opening import builds_of
from hlview.toolchain.request import requests_for
from hlview.toolchain.watch import Watch
from hlview.tui.assembly.following import buffer_at, follow, pane_showing, show_frame, source_pane
from hlview.tui.assembly.lists import LONGEST_NAME, tightened
from hlview.tui.assembly.marking import mark_instructions, unmark_sources
from hlview.tui.commands.locations import show_locations
from hlview.tui.model.assembly import Assembly, Failure, KernelTable, Origin, Shown
from hlview.tui.model.buffer import Buffer
from hlview.tui.model.jobs import Job
from hlview.tui.model.modes import Task
from hlview.tui.model.pane import Pane
from hlview.tui.pager import Pager

T = TypeVar("T")
ROLE = "assembly"
COUNTING = "counting live registers"
# For very long straight code, nvdisasm takes minutes.
_SECONDS_TO_COUNT = 30
_NICENESS = 5


def in_background(pager: Pager, label: str, work: Callable[[Watch], T], then: Callable[[T], Task]) -> None:
    """One thing at a time: this ends what was started before. Keys go on working meanwhile."""
    state, seconds = pager.state(Assembly), pager.settings.compile_timeout

    def run(job: Job[Any]) -> T | CompileError:
        watch = Watch(seconds, lambda doing: job.report(doing.removeprefix(label).strip() * (label != COUNTING)))
        watch.niceness = _NICENESS
        job.on_cancel(watch.cancel)
        try:
            return work(watch)
        except CompileError as error:
            return error

    def finish(result: T | CompileError) -> Iterator[None]:
        if state.failure and label != COUNTING:
            if pane := pane_showing(pager, state.failure.errors):
                pager.show(state.failure.source, pane)
            state.failure = None
        if not isinstance(result, CompileError):
            yield from then(result) or ()
            return
        if result.messages:
            while pager.mode:  # The user is typing something.
                yield
            if state.source_pane and pager.pane.role == ROLE:
                pager.focus(state.source_pane)
            source = pager.buffer
            show_locations(pager, "compile errors", with_short_paths(result.messages))
            state.failure = Failure(
                pager.buffer, source, pager.settings, lambda: in_background(pager, label, work, then)
            )
            raise InputError(f"{result} · v edits · A adds flags")
        if isinstance(result, MissingHeader) and str(result).endswith("-I"):
            raise InputError(f"{result}, which A takes")
        raise result

    if state.job:
        state.job.cancel()
    if label != COUNTING:
        pager.say("")  # A message would hide the progress.
    state.job = pager.start(label, run, finish)


def compiled(path: str, settings: Settings, watch: Watch, arch: str = "") -> Origin:
    """For one architecture: `arch`, or else the one whose branches are live, if that suits the file."""
    chosen = settings.but(archs=(arch,), arch=arch) if arch else settings.but(archs=())
    return Origin(path, settings, builds_of(path, requests_for(path, chosen)[:1], chosen, watch)[0])


def listed(origin: Origin, kernel: Kernel, form: str, watch: Watch) -> Shown:
    form = form if form in origin.build.forms else origin.build.forms[0]
    return Shown(origin, kernel, form, Links(origin.build.listings([kernel], form, watch)[0]))


def text_of(listing: Listing) -> str:
    return "".join([f"{line}\n" if is_label(line) else f"  {line}\n" for line in listing.lines[: listing.size]])


def name_of(shown: Shown) -> str:
    assert shown.kernel is not None
    name = tightened(short_name(shown.kernel.symbol))
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"


def summary_of(shown: Shown) -> str:
    assert shown.kernel is not None
    figures = summaries.summary(shown.kernel, shown.origin.settings.block)
    return " · ".join([*figures, f"instructions {shown.links.listing.instruction_count()}"])


def open_kernel(pager: Pager, origin: Origin, kernel: Kernel, form: str = "", remark: str = "") -> None:
    earlier = pager.state(Assembly).shown
    form = form or (earlier.form if earlier and earlier.kernel else "")
    in_background(
        pager,
        "disassembling",
        lambda watch: listed(origin, kernel, form, watch),
        lambda shown: show(pager, shown, remark),
    )


def assembly_pane(pager: Pager, buffer: Buffer) -> Pane:
    state = pager.state(Assembly)
    if pane := pane_showing(pager, state.buffer, state.comparison):
        pager.show(buffer, pane)
        return pane
    return pager.beside(buffer, ROLE)


def show(pager: Pager, shown: Shown, remark: str = "", message: str = "") -> None:
    """`message` stands in for the kernel's figures, and `remark` follows them."""
    state, links = pager.state(Assembly), shown.links
    assert shown.kernel is not None
    title = f"{name_of(shown)} · {shown.kernel.arch} {shown.form.upper()} · {summaries.brief([shown.kernel])}"
    buffer = pager.buffer_of(title, text_of(links.listing), language=FORMS[shown.form])
    mark_instructions(buffer, shown, lambda: state.preferred)
    left = state.shown and pager.buffer is state.buffer and state.shown.links.chain_at(pager.view.cursor[0])
    pane = assembly_pane(pager, buffer)
    unmark_sources(state)
    state.origin, state.shown, state.buffer, state.comparison = shown.origin, shown, buffer, None
    state.is_stale, state.settings = False, pager.settings
    if left and (indexes := next(filter(None, map(links.indexes_of, left)), None)):
        pane.aim((indexes[0], 0))
    notes = list(shown.origin.build.notes[:1])
    if not shown.origin.build.source:
        notes += open_source(pager, pane, shown)
    follow(pager)
    pager.say(" · ".join(filter(None, (message or summary_of(shown), remark, *notes))))
    _count_live_registers(pager, shown, buffer)


def open_source(pager: Pager, pane: Pane, shown: Shown) -> list[str]:
    """For code that was found compiled: shows its source in another pane. Returns what the user should know."""
    state, links = pager.state(Assembly), shown.links
    indexes = range(pane.view.cursor[0], len(links.listing.lines)) if links.costs else ()
    frame = next(filter(None, map(links.frame_at, indexes)), None)
    other = source_pane(pager) or next((each for each in pager.panes if each is not pane), None)
    if frame is None:
        pager.focus(pane)
        home = links.listing.home()
        return [f"its source is not here: {short_path(home)}" if home else "no line tables"]
    if other and isinstance(other.buffer.source, KernelTable):
        pager.focus(other)
        pager.remember()
    state.source_pane = other or pager.beside(buffer_at(pager, frame[0]))
    show_frame(pager, state.source_pane, frame)
    pager.focus(pane)
    return [f"{short_path(frame[0])} has changed since"] * is_newer(frame[0], shown.origin.path)


def _count_live_registers(pager: Pager, shown: Shown, buffer: Buffer) -> None:
    """It takes a second run of the disassembler, which the instructions need not wait for."""
    state, kernel = pager.state(Assembly), shown.kernel
    if shown.form == "ptx" or kernel is None:
        return

    def work(watch: Watch) -> Links:
        watch.time_limit = min(watch.time_limit, _SECONDS_TO_COUNT)
        try:
            return Links(shown.links.listing, shown.origin.build.live_registers(kernel, shown.links.listing, watch))
        except InputError:
            return shown.links

    def then(links: Links) -> None:
        if state.shown is shown and not state.is_stale:
            state.shown = shown._replace(links=links)
            mark_instructions(buffer, state.shown, lambda: state.preferred)
            unmark_sources(state)
            follow(pager, moves=False)

    in_background(pager, COUNTING, work, then)
