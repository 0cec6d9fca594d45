"""--asm: each kernel's instructions, under their source lines."""

from hlview.base.output import complain
from hlview.base.settings import Settings
from hlview.cli.compiling import Document, for_each_file, watched
from hlview.render.assembly import AssemblyRows, json_rows, short_path, working_folder
from hlview.toolchain import store
from hlview.toolchain.build import Build, chosen_kernels
from hlview.toolchain.code import Kernel
from hlview.toolchain.opening import builds_of, is_newer
from hlview.toolchain.summaries import distinct_names

# Kernels are disassembled so many at a time, so that a library's output starts soon and takes little memory.
_BATCH = 200


def run(subject: str, paths: list[str], settings: Settings) -> int:
    """`subject` is the form of the instructions. Without one, it is the machine's own."""

    def show(path: str, document: Document) -> None:
        with watched(settings) as watch:
            builds = builds_of(path, settings, watch, subject)
        notes = [note for build in builds for note in build.notes]
        for build, kernels in zip(builds, chosen_kernels(builds, settings.kernels), strict=True):
            for first in range(0, len(kernels), _BATCH):
                batch = kernels[first : first + _BATCH]
                text, more_notes = _written(path, build, batch, subject or build.forms[0], document, settings)
                document.add(["\n"] * (settings.format != "json" and not document.is_empty))
                document.add([text])  # On its own, since joining would copy megabytes.
                notes += more_notes
        for note in dict.fromkeys(notes):
            complain(f"{path}: {note}")

    return for_each_file("--asm", paths, settings, show)


def _written(
    path: str, build: Build, kernels: list[Kernel], form: str, document: Document, settings: Settings
) -> tuple[str, list[str]]:
    """The text, and notes for the user. It is cached, since colouring a large file takes tenths of a second."""
    look = document.markup.look
    theme = look.theme and look.theme.resolved(look.depth), look.depth, settings.words
    place = path, build.source, store.stamp(path), working_folder()
    key = build.identity, kernels, form, settings.format, settings.block, settings.encoding, theme, place
    if kept := store.load(key):
        return kept[0], kept[1]
    with watched(settings) as watch:
        listings = build.listings(kernels, form, watch)
    writer, names, texts, notes = AssemblyRows(form, document.markup, settings), distinct_names(kernels), [], []
    for kernel, listing in zip(kernels, listings, strict=True):
        source = build.source or listing.home()
        writer.stamps.setdefault(source, store.stamp(source))
        if settings.format == "json":
            texts.append("".join(json_rows(kernel, listing, source, path if build.source else source)))
        else:
            texts.append("".join(writer.rows(names[kernel.symbol], kernel, listing, build.source)))
        if not build.source and is_newer(source, path):
            notes.append(f"{short_path(source)} has changed since, so its lines may not match")
    notes += [f"cannot read its source, {short_path(source)}" for source in writer.unreadable[:1]]
    text = ("" if settings.format == "json" else "\n").join(texts)
    store.save(key, (text, notes), writer.stamps)
    return text, notes
