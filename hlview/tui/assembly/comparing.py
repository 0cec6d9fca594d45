"""Compares the kernel on show with another, with itself for another architecture, or with itself before an edit."""

from collections.abc import Callable

from hlview.errors import InputError
from hlview.source.comparison import unified_diff
from hlview.structure.demangling import plain_name, short_name
from hlview.toolchain.code import FORMS, Kernel
from hlview.toolchain.comparing import essence
from hlview.toolchain.watch import Watch
from hlview.tui.assembly.lists import add_kernels, namesakes_first
from hlview.tui.assembly.showing import assembly_pane, compiled, in_background, listed, name_of, text_of
from hlview.tui.assembly.updating import counterpart, describe_changes
from hlview.tui.model.assembly import Assembly, Shown
from hlview.tui.model.picker import Choice, Picker
from hlview.tui.pager import Pager

_NVIDIA = ("sm_75", "sm_80", "sm_86", "sm_89", "sm_90", "sm_90a", "sm_100", "sm_120")
_AMD = ("gfx906", "gfx908", "gfx90a", "gfx942", "gfx1030", "gfx1100")
# Gives the two sides.
Pair = Callable[[Watch], tuple[Shown, Shown]]


def pick_comparison(pager: Pager) -> None:
    state = pager.state(Assembly)
    shown, earlier = state.shown, state.earlier
    if shown is None or shown.kernel is None or state.is_stale:
        raise InputError("there is no assembly to compare yet; a opens it")
    origin, kernel = shown.origin, shown.kernel

    def with_kernel(other: Kernel) -> Pair:
        return lambda watch: (shown, listed(origin, other, shown.form, watch))

    def with_arch(arch: str) -> Pair:
        def pair(watch: Watch) -> tuple[Shown, Shown]:
            there = compiled(origin.path, origin.settings, watch, arch)
            if (same := counterpart(kernel, there.build.kernels)) is None:
                raise InputError(f"{plain_name(kernel.symbol)} is not compiled for {arch}")
            return shown, listed(there, same, shown.form, watch)

        return pair

    def with_earlier(watch: Watch) -> tuple[Shown, Shown]:
        assert earlier and earlier.kernel
        return listed(earlier.origin, earlier.kernel, shown.form, watch), shown

    choices: list[Choice[Pair]] = []
    if earlier and earlier.kernel and counterpart(earlier.kernel, [kernel]):
        choices.append(Choice("before the last change", with_earlier, [("", "before the last change")]))
    if origin.build.source:
        archs = dict.fromkeys((*pager.settings.archs, *(_AMD if kernel.is_amd else _NVIDIA)))
        usable = [arch for arch in archs if arch != kernel.arch and arch.startswith("gfx") == kernel.is_amd]
        choices += [Choice(arch, with_arch(arch), [("", arch)]) for arch in usable]
    name = plain_name(kernel.symbol)
    others = namesakes_first([each for each in origin.build.kernels if each != kernel], name)
    if not (choices or others):
        raise InputError("there is nothing to compare it with")
    picker = pager.mode = Picker(f"Compare {name} with", choices, lambda pair: _compare(pager, pair))
    add_kernels(pager, picker, others, with_kernel)


def _labels(old: Shown, new: Shown) -> tuple[str, ...]:
    """What tells the two sides apart, where they are of one kernel."""
    assert old.kernel and new.kernel
    if old.kernel.arch != new.kernel.arch and short_name(old.kernel.symbol) == short_name(new.kernel.symbol):
        return old.kernel.arch, new.kernel.arch
    return ("before", "now") if old.origin is not new.origin else ()


def _compare(pager: Pager, pair: Pair) -> None:
    state = pager.state(Assembly)

    def work(watch: Watch) -> tuple[str, str, str]:
        old, new = pair(watch)
        labels = _labels(old, new)
        # The extension tells the diff its language.
        before, after = (f"{label.replace('/', ' ')}.{FORMS[old.form]}" for label in labels or map(name_of, (old, new)))
        diff = unified_diff(text_of(old.links.listing), text_of(new.links.listing), before, after, key=essence)
        title = f"{name_of(old)} · {' ⇄ '.join(labels)}" if labels else f"{name_of(old)} ⇄ {name_of(new)}"
        return diff, title, describe_changes(old, new)

    def then(found: tuple[str, str, str]) -> None:
        diff, title, changes = found
        if not diff:
            pager.say("the same instructions, but for addresses and register numbers")
        elif state.shown:
            buffer = pager.buffer_of(title, diff, language="diff")
            pager.focus(assembly_pane(pager, buffer))
            state.comparison = buffer
            pager.say(f"{changes} · a goes back")

    in_background(pager, "comparing", work, then)
