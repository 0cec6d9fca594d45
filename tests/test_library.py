"""The Python API and the Pygments plug-in."""

from pathlib import Path

import pytest
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename, guess_lexer, guess_lexer_for_filename
from pygments.token import Name
from rich.console import Console
from rich.panel import Panel

from hlview.api import Code, spans


def test_spans():
    assert spans("int x;\r\n\r\n", "cuda") == [[("type.builtin", "int"), ("text", " x"), ("punctuation", ";")], []]
    assert ("gpu.sync", "barrier") in spans("barrier(0);", file_name="a.cl")[0]
    assert ("gpu.kernel", "k") in spans("__global__ void k() {}")[0]


def test_the_renderable_wraps_and_keeps_markup_as_text():
    console = Console(width=20, record=True, force_terminal=True, color_system="256")
    console.print(Panel(Code("a[i] = b[red] + 1000;\n\x1b", "cuda", line_numbers=True)))
    rows = [row[2:-2].rstrip() for row in console.export_text(clear=False).splitlines()[1:-1]]
    assert rows == ["1  a[i] = b[red]", "    + 1000;", "2  ␛"]
    assert "\x1b[38;" in console.export_text(styles=True)


@pytest.mark.parametrize("find", [get_lexer_for_filename, guess_lexer_for_filename])
@pytest.mark.parametrize(
    ("name", "text", "lexer"),
    [
        ("a.cl", "kernel void k() {}", "OpenCL C"),
        ("a.cl", "float sq(float x) { return x * x; }", "OpenCL C"),
        ("a.cl", ";; kernel\n(defun sq (x) (* x x))", "Common Lisp"),
        ("a.cu", "#include <vector>\nusing namespace std;\n__global__ void k() {}", "CUDA C++"),
    ],
)
def test_pygments_picks_the_right_lexer(find, name, text, lexer):
    assert find(name, text).name == lexer


def test_the_plug_in_does_not_claim_other_text():
    assert "hlview" not in guess_lexer("#include <vector>\nusing namespace std;\nint main() { }\n").__module__


def test_tokens_join_back_and_have_their_offsets():
    text = Path("blur.cl").read_text()
    tokens = list(get_lexer_by_name("opencl").get_tokens_unprocessed(text))
    assert "".join(value for _, _, value in tokens) == text
    assert all(value and text.startswith(value, offset) for offset, _, value in tokens)
    assert (text.index("blur(r"), Name.Function.Magic, "blur") in tokens


def test_pygmentize(shell):
    assert '<span class="nb">barrier</span>' in shell("pygmentize -f html blur.cl").out
