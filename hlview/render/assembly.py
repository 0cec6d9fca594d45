"""Instructions under their source lines, for people and as JSON."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from hlview.base.settings import Settings
from hlview.base.stand_ins import one_line
from hlview.errors import InputError
from hlview.render.gutter import PRINTED_DIGITS
from hlview.render.markup import Markup
from hlview.source.reader import Input
from hlview.source.short_paths import short_path
from hlview.syntax.languages.detection import language_by_name
from hlview.syntax.languages.registry import language_named
from hlview.toolchain.build import Build, is_newer
from hlview.toolchain.code import FORMS, Chain, Frame, Kernel, Listing, frame_in, is_label, shown_frame
from hlview.toolchain.store import Stamp, stamp
from hlview.toolchain.summaries import distinct_names, summary

_LARGEST_SOURCE = 1 << 25
# The language of a source whose name does not tell it.
_USUAL_SOURCE = {"ptx": "cuda", "sass": "cuda", "gcn": "hip"}


class AssemblyRows:
    """Writes the listings of the file that the user called `path`."""

    def __init__(self, path: str, markup: Markup, settings: Settings) -> None:
        self._path, self._markup, self._settings = path, markup, settings
        self._encoded: dict[str, str] = {}
        self._source_lines = cache(self._read_source)
        self._source_row = cache(self._make_source_row)
        self._has_written = False
        # Each source that has been read, with its stamp from before that.
        self.stamps: dict[str, Stamp] = {}
        self.notes: list[str] = []

    def prepare(self, form: str, source: str) -> None:
        """Does what needs no instructions yet: colours the source, and loads the scanner."""
        if self._settings.format == "json":
            __import__("json")
        else:
            self._source_lines(os.path.realpath(source), form)
            self._encode(FORMS[form], ["label:\n"])

    def rows(self, build: Build, kernels: list[Kernel], listings: Sequence[Listing], form: str) -> Iterator[str]:
        names = distinct_names(kernels)
        for kernel, listing in zip(kernels, listings, strict=True):
            source = build.source or listing.home()
            self.stamps.setdefault(source, stamp(source))
            if not build.source and is_newer(source, self._path):
                self.notes.append(f"{short_path(source)} has changed since, so its lines may not match")
            if self._settings.format == "json":
                yield from _json_rows(kernel, listing, source, self._path if build.source else source)
            else:
                yield from ["\n"] * self._has_written
                yield from self._kernel_rows(names[kernel.symbol], kernel, listing, build.source, form)
                self._has_written = True

    def _encode(self, language: str, chunks: Iterable[str]) -> list[str]:
        if self._markup.look.theme is None:
            return self._markup.escape("".join(chunks)).split("\n")
        blocks = language_named(language).stream(chunks, self._settings.words)
        return "".join(map(self._markup.encoder.encode, blocks)).split("\n")

    def _read_source(self, path: str, form: str) -> list[str]:
        """A line table can name anything, so only a regular file of a source's size is read."""
        by_name = language_by_name(path, self._settings.languages)
        is_telling = by_name and (by_name.lexer or not by_name.is_default)  # `.h` does not tell the dialect.
        language = by_name.name if by_name and is_telling else _USUAL_SOURCE[form]
        self.stamps.setdefault(path, stamp(path))
        try:
            if os.path.isfile(path) and 0 < os.path.getsize(path) <= _LARGEST_SOURCE:
                return self._encode(language, Input(path, self._settings.encoding).chunks())
        except (InputError, OSError):
            pass
        if not self.notes:
            self.notes.append(f"cannot read its source, {short_path(path)}")
        return []

    def _kernel_rows(self, name: str, kernel: Kernel, listing: Listing, source: str, form: str) -> Iterator[str]:
        """`source` is the file whose lines are preferred."""
        styled, lines = self._markup.styled, listing.lines[: listing.size]
        figures = [kernel.arch, f"instructions {listing.instruction_count()}", *summary(kernel, self._settings.block)]
        yield f"{styled('gpu.kernel', one_line(name))}  {styled('gutter', one_line(' · '.join(figures)))}\n"
        # Most lines repeat, within a kernel and between a template's instantiations.
        new = [line for line in dict.fromkeys(lines) if line not in self._encoded]
        self._encoded.update(zip(new, self._encode(FORMS[form], ["\n".join(new) + "\n"]), strict=False))
        opener, closer = self._markup.wrappers("gutter")
        margin, spills = " " * (PRINTED_DIGITS + 2), set(listing.spills)
        spill_mark = "  " + styled("removed.sign", "spill")
        # A dot says that an instruction does not belong to the line above it.
        stray = styled("gutter", "·".rjust(PRINTED_DIGITS)) + "  " if listing.home() else margin
        frame_of = cache(lambda chain: shown_frame(chain, source))
        last: Frame = (source, 0)
        for index, (line, chain, offset) in enumerate(zip(lines, listing.chains, listing.offsets, strict=False)):
            if is_label(line):
                yield f"{margin}{self._encoded[line]}\n"
                continue
            frame = frame_of(chain)
            if frame and frame != last:
                yield self._source_row(frame, form, frame[0] != last[0])
                last = frame
            address = f"{opener}{offset:04x}{closer}  " if offset >= 0 else ""
            yield f"{margin if frame else stray}    {address}{self._encoded[line]}{spill_mark * (index in spills)}\n"

    def _make_source_row(self, frame: Frame, form: str, names_file: bool) -> str:
        path, number = frame
        text = "".join(self._source_lines(path, form)[number - 1 : number]).lstrip()
        title = self._markup.styled("header", one_line(short_path(path))) + "\n" if names_file else ""
        return f"{title}{self._markup.styled('gutter.current', f'{number:>{PRINTED_DIGITS}}')}  {text}".rstrip() + "\n"


def _json_rows(kernel: Kernel, listing: Listing, source: str, source_name: str) -> Iterator[str]:
    """`file` and `line` are of the innermost frame in `source`, which is called `source_name`."""
    import json

    @cache
    def place(chain: Chain) -> str:
        frame = frame_in(chain, source)
        entry = {"file": source_name or None, "line": frame and frame[1], "arch": kernel.arch, "frames": chain}
        return json.dumps(entry)[1:-1]

    symbol, spills, quoted = json.dumps(kernel.symbol), set(listing.spills), json.encoder.encode_basestring_ascii
    for index, (line, chain, offset) in enumerate(zip(listing.lines, listing.chains, listing.offsets, strict=True)):
        if not is_label(line):
            more = f'"offset": {offset if offset >= 0 else "null"}, "spill": {"true" if index in spills else "false"}'
            yield f'{{"symbol": {symbol}, "text": {quoted(line)}, {place(chain)}, {more}}}\n'
