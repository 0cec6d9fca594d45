"""Rewrites docs/screenshot.svg from the real pager in a pseudo-terminal: python -m tests.generators.screenshot"""

import tempfile
from contextlib import closing
from itertools import groupby

from rich.color import ColorSystem
from rich.style import Style

from hlview.render.export import svg_of_screen
from hlview.render.look import Look
from hlview.render.themes import load_theme
from tests.support import EXAMPLES, ROOT, clean_environment
from tests.support.terminal import Terminal

COLUMNS, ROWS = 140, 25


def coloured(cells):
    def style_of(cell):
        colour, background = (None if name == "default" else f"#{name}" for name in (cell.fg, cell.bg))
        return Style(color=colour, bgcolor=background, bold=cell.bold, italic=cell.italics, underline=cell.underscore)

    runs = groupby(cells, style_of)
    return "".join(
        style.render("".join(cell.data for cell in run), color_system=ColorSystem.TRUECOLOR) for style, run in runs
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        env = clean_environment(home, home) | {"COLORTERM": "truecolor"}
        with closing(Terminal(["hlview", "-t", "dark", "reduce.cu"], env, EXAMPLES, (COLUMNS, ROWS))) as terminal:
            terminal.until("CUDA").send("20g/__syncthreads\r\x1bo").until("1 barrier")
            screen = terminal.screen.buffer
            ansi = "\n".join(coloured([screen[y][x] for x in range(COLUMNS)]) for y in range(ROWS))
    picture = svg_of_screen(ansi, "hlview reduce.cu", Look(load_theme("dark"), "truecolor"), COLUMNS)
    (ROOT / "docs" / "screenshot.svg").write_text(picture, encoding="utf-8")
