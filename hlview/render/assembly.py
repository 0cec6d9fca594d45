"""Instructions under their source lines, for people and as JSON."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cache

from hlview.base.settings import Settings
from hlview.base.stand_ins import one_line
from hlview.errors import InputError
from hlview.render.gutter import PRINTED_DIGITS
from hlview.render.markup import Markup
from hlview.source.reader import Input
from hlview.syntax.languages.detection import language_by_name
from hlview.syntax.languages.registry import language_named
from hlview.toolchain.code import FORMS, Chain, Frame, Kernel, Listing, frame_in, is_label, shown_frame
from hlview.toolchain.store import Stamp, stamp
from hlview.toolchain.summaries import summary

_LARGEST_SOURCE = 1 << 25


def working_folder() -> str:
    """With a slash at its end. Nothing if it has been removed."""
    try:
        return os.path.join(os.getcwd(), "")
    except OSError:
        return ""


def short_path(path: str) -> str:
    return path.removeprefix(working_folder())


def with_short_paths(messages: str) -> str:
    folder = working_folder()
    return re.sub(rf'(?<![^\s"]){re.escape(folder)}', "", messages) if len(folder) > 1 else messages


class AssemblyRows:
    """Writes listings in one form."""

    def __init__(self, form: str, markup: Markup, settings: Settings) -> None:
        self._form, self._markup, self._settings = form, markup, settings
        self._encoded: dict[str, str] = {}
        self._source_lines = cache(self._read_source)
        self._source_row = cache(self._make_source_row)
        # Each source that has been quoted, with its stamp from before it was read.
        self.stamps: dict[str, Stamp] = {}
        self.unreadable: list[str] = []

    def _encode(self, language: str, chunks: Iterable[str]) -> list[str]:
        blocks = language_named(language).stream(chunks, self._settings.words)
        return "".join(map(self._markup.encoder.encode, blocks)).split("\n")

    def _read_source(self, path: str) -> list[str]:
        """A line table can name anything, so only a regular file of a source's size is read."""
        by_name = language_by_name(path, self._settings.languages)
        is_telling = by_name and (by_name.lexer or not by_name.is_default)  # `.h` does not tell the dialect.
        language = by_name.name if by_name and is_telling else "hip" if self._form == "gcn" else "cuda"
        self.stamps[path] = stamp(path)
        try:
            if os.path.isfile(path) and 0 < os.path.getsize(path) <= _LARGEST_SOURCE:
                return self._encode(language, Input(path, self._settings.encoding).chunks())
        except (InputError, OSError):
            pass
        self.unreadable.append(path)
        return []

    def rows(self, name: str, kernel: Kernel, listing: Listing, source: str) -> Iterator[str]:
        """`source` is the file whose lines are preferred."""
        styled, lines = self._markup.styled, listing.lines[: listing.size]
        figures = [kernel.arch, f"instructions {listing.instruction_count()}", *summary(kernel, self._settings.block)]
        yield f"{styled('gpu.kernel', one_line(name))}  {styled('gutter', one_line(' · '.join(figures)))}\n"
        # Most lines repeat, within a kernel and between a template's instantiations.
        new = [line for line in dict.fromkeys(lines) if line not in self._encoded]
        self._encoded.update(zip(new, self._encode(FORMS[self._form], ["\n".join(new) + "\n"]), strict=False))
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
                yield self._source_row(frame, names_file=frame[0] != last[0])
                last = frame
            address = f"{opener}{offset:04x}{closer}  " if offset >= 0 else ""
            yield f"{margin if frame else stray}    {address}{self._encoded[line]}{spill_mark * (index in spills)}\n"

    def _make_source_row(self, frame: Frame, names_file: bool) -> str:
        path, number = frame
        text = "".join(self._source_lines(path)[number - 1 : number]).lstrip()
        title = self._markup.styled("header", one_line(short_path(path))) + "\n" if names_file else ""
        return f"{title}{self._markup.styled('gutter.current', f'{number:>{PRINTED_DIGITS}}')}  {text}".rstrip() + "\n"


def json_rows(kernel: Kernel, listing: Listing, source: str, source_name: str) -> Iterator[str]:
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
