"""--asm: each kernel's instructions, under their source lines."""

from __future__ import annotations

from functools import cache

from hlview.base.settings import Settings
from hlview.cli.compiling import Answer, Question

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hlview.render.assembly import AssemblyRows

# Kernels are disassembled so many at a time, so that a library's output starts soon and takes little memory.
_BATCH = 200


def run(subject: str, paths: list[str], settings: Settings) -> int:
    """`subject` is the form of the instructions. Without one, it is the machine's own."""
    return Question("--asm", None, subject, lambda answer: _work_out(answer, subject, settings)).answer(paths, settings)


def _work_out(answer: Answer, form: str, settings: Settings) -> None:
    from hlview.cli.watching import Watched
    from hlview.toolchain.build import chosen_kernels
    from hlview.toolchain.opening import builds_of

    @cache
    def writer() -> AssemblyRows:
        from hlview.render.assembly import AssemblyRows

        return AssemblyRows(answer.path, answer.markup, settings)

    with Watched(settings) as watch:
        if answer.requests:
            watch.meanwhile(lambda: writer().prepare(form, answer.requests[0].path))
        builds = builds_of(answer.path, answer.requests, settings, watch, form)
    answer.depends_on(build.stamps for build in builds)
    for build, kernels in zip(builds, chosen_kernels(builds, settings.kernels), strict=True):
        shown = form or build.forms[0]
        for first in range(0, len(kernels), _BATCH):
            batch = kernels[first : first + _BATCH]
            with Watched(settings) as watch:
                listings = build.listings(batch, shown, watch)
            answer.add_rows(writer().rows(build, batch, listings, shown))
    answer.depends_on([writer().stamps])
    answer.notes += [*(note for build in builds for note in build.notes), *writer().notes]
