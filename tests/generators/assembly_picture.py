"""Rewrites docs/assembly.svg from the real pager and nvcc: python -m tests.generators.assembly_picture"""

import re
import tempfile
from contextlib import closing

from hlview.render.export import svg_of_screen
from hlview.render.look import Look
from hlview.render.themes import load_theme
from tests.generators.screenshot import coloured
from tests.support import EXAMPLES, ROOT, clean_environment
from tests.support.terminal import Terminal

COLUMNS, ROWS = 160, 22
COMMAND = ["hlview", "--arch", "sm_90", "reduce.cu"]

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        env = clean_environment(home, home) | {"COLORTERM": "truecolor"}
        with closing(Terminal([*COMMAND, "-t", "dark"], env, EXAMPLES, (COLUMNS, ROWS))) as terminal:
            terminal.until("CUDA").send("30ga")
            terminal.until(lambda _: re.search(r"\d+i +\d+r", terminal.text) and "counting" not in terminal.text, 60)
            screen = terminal.screen.buffer
            ansi = "\n".join(coloured([screen[y][x] for x in range(COLUMNS)]) for y in range(ROWS))
    picture = svg_of_screen(ansi, " ".join(COMMAND), Look(load_theme("dark"), "truecolor"), COLUMNS)
    (ROOT / "docs" / "assembly.svg").write_text(picture, encoding="utf-8")
