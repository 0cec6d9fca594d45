"""--resources: each kernel's registers, spills, memory and occupancy."""

import os

from hlview.base import terminal
from hlview.base.output import complain
from hlview.base.settings import Settings
from hlview.base.stand_ins import one_line
from hlview.cli.compiling import Document, for_each_file, watched
from hlview.render.resource_table import resource_table
from hlview.source.compiled import is_compiled
from hlview.toolchain.build import chosen_kernels
from hlview.toolchain.opening import builds_of
from hlview.toolchain.summaries import as_json

# Disassembling all of a library takes minutes.
_MOST_DISASSEMBLED = 40


def run(subject: str, paths: list[str], settings: Settings) -> int:
    columns = settings.terminal_width or (terminal.size()[0] if os.isatty(terminal.STDOUT) else None)

    def show(path: str, document: Document) -> None:
        with watched(settings) as watch:
            builds = builds_of(path, settings, watch)
            chosen = chosen_kernels(builds, settings.kernels)
            notes = [note for build in builds for note in build.notes]
            if is_compiled(path) and sum(map(len, chosen)) > _MOST_DISASSEMBLED:
                notes.append(f"? needs disassembling; pick up to {_MOST_DISASSEMBLED} kernels with -k and --arch")
            else:
                pairs = list(zip(builds, chosen, strict=True))
                chosen = watch.at_once(lambda pair: pair[0].measured(pair[1], watch), pairs)
        kernels = [kernel for each in chosen for kernel in each]
        if settings.format == "json":
            import json

            document.add(json.dumps(as_json(kernel, settings.block) | {"file": path}) + "\n" for kernel in kernels)
        else:
            if len(paths) > 1:
                document.add(["\n" * (not document.is_empty), document.markup.styled("header", one_line(path)), "\n"])
            document.add(resource_table(kernels, settings.block, document.markup, columns))
        for note in dict.fromkeys(notes):
            complain(f"{path}: {note}")

    return for_each_file("--resources", paths, settings, show)
