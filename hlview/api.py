"""hlview as a library. This module and the Pygments plug-in are the only public ones."""

import io
from collections.abc import Iterator
from itertools import groupby, pairwise

from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import Segment
from rich.style import Style

from hlview.base import terminal
from hlview.base.settings import Settings
from hlview.project.reading import highlighter_for
from hlview.render import layout
from hlview.render.gutter import Gutter, LineNumbers
from hlview.render.look import Look
from hlview.render.themes import load_theme
from hlview.syntax.engine.kinds import class_of
from hlview.syntax.engine.spans import runs

__all__ = ["Code", "spans"]


def _lines(text: str, language: str | None, file_name: str) -> Iterator[tuple[str, str]]:
    """Each line, and the kind of each of its characters."""
    text = io.StringIO(text.removeprefix("\ufeff"), newline=None).read()
    for block in highlighter_for(file_name, Settings(language=language)).spans([text]):
        if lines := block.text():
            yield from zip(lines.removesuffix("\n").split("\n"), block.painted().split("\n"), strict=False)


def spans(text: str, language: str | None = None, file_name: str = "") -> list[list[tuple[str, str]]]:
    """For each line, (class, text) pairs that join back into it. With no `language`, it is detected."""
    return [
        [
            (name, "".join(piece for _, piece in same))
            for name, same in groupby(runs(*line), lambda run: class_of(run[0]))
        ]
        for line in _lines(text, language, file_name)
    ]


class Code:
    """Highlighted source, for `Console.print`, panels and tables."""

    def __init__(
        self,
        text: str,
        language: str | None = None,
        file_name: str = "",
        theme: str = "neutral",
        line_numbers: bool = False,
    ) -> None:
        self._lines = list(_lines(text, language, file_name))
        self._theme = load_theme(theme)
        self._line_numbers = line_numbers

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        depth = (
            console.color_system
            if console.color_system in (terminal.SIXTEEN, terminal.INDEXED)
            else terminal.TRUE_COLOUR
        )
        look = Look(self._theme, depth)
        gutter = Gutter([LineNumbers(len(str(len(self._lines))))] if self._line_numbers else [])
        for number, (line, painted) in enumerate(self._lines, 1):
            shown, kinds = layout.displayed(line, painted, layout.TAB_WIDTH)
            starts = layout.row_starts(shown, max(2, options.max_width - gutter.width))
            for start, end in pairwise((*starts, len(shown))):
                for style, piece in gutter.blank() if start else gutter.pieces(number):
                    yield Segment(piece, look.styles[style])
                for kind, piece in runs(shown[start:end], kinds[start:end]):
                    yield Segment(piece, Style.combine(map(look.styles.__getitem__, look.names_for(kind))))
                yield Segment.line()
