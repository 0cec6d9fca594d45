"""Coverage-guided fuzzing. Needs `pip install atheris`. Keep what it finds as a small test.

python -m tests.fuzz scanner|conditions|diff|theme -max_total_time=60
"""

import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["hlview"]):
    from hlview.base.settings import Settings
    from hlview.base.stand_ins import has_controls
    from hlview.errors import UsageError
    from hlview.project.reading import highlighter_for
    from hlview.render.listing import Listing, Markup
    from hlview.render.look import Look
    from hlview.render.themes import load_theme
    from hlview.structure.excerpts import Excerpt
    from hlview.structure.outline import outline_of
    from hlview.structure.preprocessor.conditions import evaluate
    from hlview.syntax.engine.spans import Spans

from tests.support.fragments import FRAGMENTS

CONDITION_WORDS = (
    "( ) ? : ! ~ - + * / % << >> < == && || 0 1 9u 0x 0b 077 'a' A B defined , ' 18446744073709551615".split()
)
THEME_WORDS = [
    *('inherits = "dark"\n', 'inherits = "fuzz.toml"\n', "[palette]\n", "[styles]\n", "[interface]\n", "appearance = "),
    *('keyword = "', 'a = "', "a = [", "gpu.", "canvas", '"\n', '"', ",", "]", "=", " ", "\n", "\\u001b", "1979-05-27"),
    *("bold", "on", "not", "red", "a", "#123456", "color(", "rgb(", "1", "999", ")", "default", "none"),
]


def spelt(data, words):
    """Low bytes stand for themselves, and high ones for words that the reader knows."""
    return "".join(words[byte % len(words)] if byte > 127 else chr(byte) for byte in data).replace("\r", "")


def check_spans(text, language):
    settings = Settings(language=language, defines=("A=B",), style=frozenset({"numbers"}), wrap="character")
    blocks = list(highlighter_for("", settings).spans([text]))
    whole = Spans.join(blocks)
    assert whole.text() == text
    assert not has_controls(Listing(Markup(Look(None, "256")), settings, 20, {}).render(Excerpt(1, whole)))
    return blocks


def scanner(data):
    for language in ("cuda", "opencl", "ptx"):
        for symbol in outline_of(check_spans(spelt(data, FRAGMENTS), language)):
            symbol.as_json()


def diff(data):
    words = [*FRAGMENTS, *("\n+", "\n-", "\n ") * 9, "\n@@@ -1 -1 +1,9 @@@\n", "\n+++ a.py\n", "\n@@ -0,0 +1 @@"]
    check_spans("--- a.cu\n+++ a.cu\n@@ -1,9 +1,9 @@\n" + spelt(data, words), "diff")


def conditions(data):
    assert evaluate(spelt(data, CONDITION_WORDS), {"A": "B + A", "B": None}) in (True, False, None)


def theme(data):
    path = Path(FOLDER.name, "fuzz.toml")
    path.write_text(spelt(data, THEME_WORDS))
    with suppress(UsageError):
        for depth in ("standard", "256", "truecolor"):
            Look(load_theme(str(path)), depth)


if __name__ == "__main__":
    FOLDER = tempfile.TemporaryDirectory()
    targets = {target.__name__: target for target in (scanner, conditions, diff, theme)}
    if len(sys.argv) < 2 or sys.argv[1] not in targets:
        sys.exit(__doc__)
    atheris.Setup([sys.argv[0], f"-artifact_prefix={tempfile.gettempdir()}/", *sys.argv[2:]], targets[sys.argv[1]])
    atheris.Fuzz()
