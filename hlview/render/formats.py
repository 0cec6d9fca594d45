"""The output formats. Each turns a file's excerpts into text, a piece at a time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import count

from hlview.base.patterns import pattern
from hlview.base.settings import Settings
from hlview.base.stand_ins import CONTROLS, has_controls, one_line
from hlview.render.encoder import Encoder
from hlview.render.listing import Listing
from hlview.render.markup import Markup
from hlview.structure.excerpts import Excerpt
from hlview.syntax.engine.kinds import class_of


class Format:
    is_stateless = False  # Whether any lines can be rendered with no knowledge of those before.

    def start(self, title: str) -> str:
        return ""

    def file(self, name: str, excerpts: Iterable[Excerpt], changes: Mapping[int, str]) -> Iterator[str]:
        raise NotImplementedError

    def finish(self) -> str:
        return ""


class ListingFormat(Format):
    """Lines for people to read. `on_terminal`, a prompt or another file must not follow on the same line."""

    def __init__(
        self, markup: Markup, settings: Settings, columns: int | None, has_headers: bool, on_terminal: bool
    ) -> None:
        self.markup = markup
        self._settings = settings
        self._columns = columns
        self._has_headers = has_headers
        self.is_stateless = not has_headers
        self._ends_lines = (
            on_terminal or has_headers or settings.shows("numbers") or bool(settings.only or settings.kernels)
        )
        self._files = 0

    def file(self, name: str, excerpts: Iterable[Excerpt], changes: Mapping[int, str]) -> Iterator[str]:
        listing = Listing(self.markup, self._settings, self._columns, changes)
        header = "\n" * bool(self._files) + self.markup.styled("header", one_line(name)) + "\n"
        header *= self._has_headers
        last = "\n"
        for excerpt in excerpts:
            if type(listing) is Listing and hasattr(excerpt.spans, "covering"):
                from hlview.render.noted_listing import NotedListing

                listing = NotedListing(self.markup, self._settings, self._columns, changes)
            if text := listing.render(excerpt):
                yield header + text
                header, last, self._files = "", text, self._files + 1
        if not last.endswith("\n") and self._ends_lines:
            yield "\n"


def json_escaped(text: str) -> str:
    """The inside of a JSON string, but with line ends kept. No character that a terminal obeys is left raw."""
    text = text.replace("\\", "\\\\").replace('"', '\\"').replace("\t", "\\t")
    return pattern(CONTROLS).sub(lambda control: f"\\u{ord(control[0]):04x}", text) if has_controls(text) else text


def _json_wrappers(kind: str) -> tuple[str, str]:
    name = class_of(kind)
    return ("", "") if name == "text" else (f'"], ["{name}", "', '"], ["text", "')


class JsonFormat(Format):
    """Every line is written as one text span that the others interrupt. The empty remains are then removed."""

    is_stateless = True

    def __init__(self, names_files: bool) -> None:
        self._names_files = names_files
        self._encoder = Encoder(_json_wrappers, json_escaped)

    def file(self, name: str, excerpts: Iterable[Excerpt], changes: Mapping[int, str]) -> Iterator[str]:
        for excerpt in excerpts:
            lines = self._encoder.encode(excerpt.spans).split("\n")
            if not lines[-1]:
                lines.pop()
            extras = {"file": name if self._names_files else None, "function": excerpt.function}
            more = "".join(f', "{key}": "{json_escaped(value)}"' for key, value in extras.items() if value is not None)
            more = more.replace("\n", "\\n")
            rests = [more] * len(lines)
            if hasattr(excerpt.spans, "covering"):
                from hlview.render.noted_json import with_notes

                lines, rests = with_notes(excerpt, lines, more)
            text = "".join(
                [
                    f'{{"line": {number}, "spans": [["text", "{line}"]]{rest}}}\n'
                    for number, line, rest in zip(count(excerpt.number), lines, rests)
                ]
            )
            yield text.replace('["text", ""], ', "").replace(', ["text", ""]', "").replace('["text", ""]', "")
