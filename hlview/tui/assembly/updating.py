"""Compiles again after an edit or a change of flags, and says what that changed."""

from collections.abc import Iterator

from hlview.structure.demangling import demangled, plain_name, short_name
from hlview.toolchain import summaries
from hlview.toolchain.code import Kernel
from hlview.toolchain.watch import Watch
from hlview.tui.assembly.following import follow
from hlview.tui.assembly.lists import pick_kernel
from hlview.tui.assembly.marking import unmark_sources
from hlview.tui.assembly.showing import compiled, in_background, listed, open_kernel, show
from hlview.tui.model.assembly import Assembly, Origin, Shown
from hlview.tui.pager import Pager

_FLAGS = ("arch", "defines", "undefines", "include", "compile_commands", "compiler_flags")


def counterpart(kernel: Kernel, others: list[Kernel]) -> Kernel | None:
    """The same kernel in another build. An edit may have changed its parameters, and with them its symbol."""
    for key in (demangled, short_name, plain_name):
        same = [other for other in others if key(other.symbol) == key(kernel.symbol)]
        if len(same) == 1:
            return same[0]
    return None


def compile_again(pager: Pager) -> None:
    """After an edit or a change of flags. Until that is done, nothing is marked, since lines may have moved."""
    state, settings = pager.state(Assembly), pager.settings
    old = state.shown
    origin = old.origin if old else state.origin
    state.settings = settings
    if origin is None or not (origin.build.source or origin.path.lower().endswith(".ptx")):
        return
    unmark_sources(state)
    if old is None or old.kernel is None:
        state.origin = state.shown = state.buffer = None
        return
    state.is_stale, kernel = True, old.kernel
    if state.buffer:
        state.buffer.title = state.buffer.title.removesuffix(" (out of date)") + " (out of date)"

    def work(watch: Watch) -> tuple[Origin, Shown | None]:
        fresh = compiled(origin.path, settings, watch)
        same = counterpart(kernel, fresh.build.kernels)
        return fresh, same and listed(fresh, same, old.form, watch)

    def then(found: tuple[Origin, Shown | None]) -> Iterator[None]:
        fresh, new = found
        if state.shown is None:  # The pane was closed meanwhile.
            state.origin, state.is_stale = fresh, False
        elif new and new.kernel:
            differences = " · ".join([*_others_that_now_spill(old, new), describe_changes(old, new)])
            state.earlier = old if old.links.listing.lines != new.links.listing.lines else state.earlier
            show(pager, new, message=differences)
        else:
            while pager.mode:
                yield
            title = f"{plain_name(kernel.symbol)} is gone; there are"
            pick_kernel(pager, title, fresh.build.kernels, lambda each: open_kernel(pager, fresh, each))

    in_background(pager, "compiling", work, then)


def _others_that_now_spill(old: Shown, new: Shown) -> list[str]:
    """An edit to a template changes all its instantiations, and only one of them is on show."""
    did_not = {each.symbol for each in old.origin.build.kernels if not summaries.has_spills(each)}
    others = [each for each in new.origin.build.kernels if each != new.kernel and each.symbol in did_not]
    count = sum(map(summaries.has_spills, others))
    return [f"{count} others now spill (i)" if count > 1 else "another now spills (i)"] * bool(count)


def describe_changes(old: Shown, new: Shown) -> str:
    assert old.kernel and new.kernel
    before = old.links.listing
    after = new.links.listing
    changes = summaries.changes(old.kernel, new.kernel, new.origin.settings.block)
    if (counts := (before.instruction_count(), after.instruction_count()))[0] != counts[1]:
        changes.append(f"instructions {counts[0]} → {counts[1]}")
    if not changes:
        changes = ["the same code" if before.lines == after.lines else "the same resources, other instructions"]
    return " · ".join([f"{old.kernel.arch} → {new.kernel.arch}"] * (old.kernel.arch != new.kernel.arch) + changes)


def keep_up(pager: Pager) -> None:
    earlier = pager.state(Assembly).settings
    if earlier is not pager.settings and any(
        getattr(earlier, name, None) != getattr(pager.settings, name) for name in _FLAGS
    ):
        compile_again(pager)
    follow(pager)
