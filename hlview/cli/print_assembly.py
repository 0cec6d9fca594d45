"""--asm: each kernel's instructions, under their source lines."""

from hlview.base.output import complain
from hlview.base.settings import Settings
from hlview.cli.compiling import Document, for_each_file, watched
from hlview.render.assembly import AssemblyRows, json_rows, short_path
from hlview.toolchain.build import chosen_kernels
from hlview.toolchain.opening import builds_of, is_newer
from hlview.toolchain.summaries import distinct_names

# Kernels are disassembled so many at a time, so that a library's output starts soon and takes little memory.
_BATCH = 200


def run(subject: str, paths: list[str], settings: Settings) -> int:
    """`subject` is the form of the instructions. Without one, it is the machine's own."""

    def show(path: str, document: Document) -> None:
        with watched(settings) as watch:
            builds = builds_of(path, settings, watch, subject)
        form = subject or builds[0].forms[0]
        writer = AssemblyRows(form, document.markup, settings)
        notes = [note for build in builds for note in build.notes]
        for build, kernels in zip(builds, chosen_kernels(builds, settings.kernels), strict=True):
            names = distinct_names(kernels)
            for first in range(0, len(kernels), _BATCH):
                batch = kernels[first : first + _BATCH]
                with watched(settings) as watch:
                    listings = build.listings(batch, form, watch)
                for kernel, listing in zip(batch, listings, strict=True):
                    source = build.source or listing.home()
                    if settings.format == "json":
                        document.add(json_rows(kernel, listing, source, path if build.source else source))
                    else:
                        rows = writer.rows(names[kernel.symbol], kernel, listing, build.source)
                        document.add(["\n" * (not document.is_empty), *rows])
                    if not build.source and is_newer(source, path):
                        notes.append(f"{short_path(source)} has changed since, so its lines may not match")
        notes += [f"cannot read its source, {short_path(source)}" for source in list(writer.unreadable)[:1]]
        for note in dict.fromkeys(notes):
            complain(f"{path}: {note}")

    return for_each_file("--asm", paths, settings, show)
