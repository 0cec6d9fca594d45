"""--resources: each kernel's registers, spills, memory and occupancy."""

import os

from hlview.base import terminal
from hlview.base.settings import Settings
from hlview.cli.compiling import Answer, Question

# Disassembling all of a library takes minutes.
_MOST_DISASSEMBLED = 40


def run(subject: str, paths: list[str], settings: Settings) -> int:
    return question(settings).answer(paths, settings)


def question(settings: Settings) -> Question:
    columns = settings.terminal_width or (terminal.size()[0] if os.isatty(terminal.STDOUT) else None)
    return Question("--resources", columns, "", lambda answer: _work_out(answer, columns, settings))


def _work_out(answer: Answer, columns: int | None, settings: Settings) -> None:
    from hlview.cli.watching import Watched
    from hlview.toolchain.build import chosen_kernels
    from hlview.toolchain.opening import builds_of

    with Watched(settings) as watch:
        watch.load_meanwhile("hlview.render.resource_table", *["json"] * (settings.format == "json"))
        builds = builds_of(answer.path, answer.requests, settings, watch)
        answer.depends_on(build.stamps for build in builds)
        answer.notes += [note for build in builds for note in build.notes]
        chosen = chosen_kernels(builds, settings.kernels)
        if not answer.requests and sum(map(len, chosen)) > _MOST_DISASSEMBLED:
            answer.notes.append(f"? needs disassembling; pick up to {_MOST_DISASSEMBLED} kernels with -k and --arch")
        else:
            pairs = list(zip(builds, chosen, strict=True))
            chosen = watch.at_once(lambda pair: pair[0].measured(pair[1], watch), pairs)
    from hlview.render.resource_table import resource_json, resource_table

    kernels = [kernel for each in chosen for kernel in each]
    if settings.format == "json":
        answer.add_rows(resource_json(kernels, settings.block, answer.path))
    else:
        answer.add_rows(resource_table(kernels, settings.block, answer.markup, columns))
