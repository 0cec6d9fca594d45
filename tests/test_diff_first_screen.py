"""A diff from a pipe shows after little reading and few imports."""

import re

import pytest
import test_first_screen
from test_first_screen import KERNEL, cells

gated = test_first_screen.gated


def test_a_long_history_starts_as_it_stays(gated, write, shell):
    """Its first change is longer than the first read of the pipe, and only its end says which words to mark."""
    lines = "".join(f"float value_{number} = scale * offset + {number}.0f; // {'pad ' * 8}\n" for number in range(300))
    commit = "git add big.cu && git -c user.name=a -c user.email=a@example.invalid commit -qm change"
    shell("git init -q")
    for factor in ("scale", "gain", "weight", "ratio", "slope"):
        write("big.cu", lines.replace("scale", factor))
        shell(commit)
    screen = gated("git -c core.pager=hlview log -p", background="0/0/0").until("value_3")
    screen.until(lambda _: re.search(r"\d/\d", screen.lines[-1]))
    first, drawn = cells(screen), len(screen.output)
    assert screen.cell("ratio").bg != screen.cell("offset").bg
    write("open", "")
    screen.until(lambda _: len(screen.output) > drawn + 2000 and "%" in screen.lines[-1])
    assert cells(screen) == first


def test_a_diff_imports_nothing_heavy(shell, write):
    write("other.cu", KERNEL.replace("float", "double"))
    # Not through the script, which imports `re` itself if an old pip wrote it.
    command = "git diff --no-index --color reduce.cu other.cu | python -c 'from hlview.__main__ import main; main()'"
    for _ in range(2):  # The first fills the cache.
        report = shell(f"export XDG_CACHE_HOME=$PWD/cache PYTHONPROFILEIMPORTTIME=1; {command}").err
    modules = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "hlview.syntax.diff.reader" in modules
    assert not modules & {"re", "enum", "typing", "subprocess", "pygments"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.metal", "kernel void f(device float* p) {}"),
        ("a.comp", "layout(local_size_x = 1) in;"),
        ("a.cpp", "void f(sycl::nd_item<1> it) {}"),
        ("a.sass", "/*0000*/ MOV R1, R2 ;"),
        ("a.log", "a.cu:1:2: error: wrong"),
        ("a.cu", "// \u8ba1\u7b97 \u221a"),
    ],
)
def test_nor_do_other_languages_and_wide_letters(shell, write, name, text):
    write(name, text + "\n")
    command = f"python -c 'from hlview.__main__ import main; main()' -n --wrap=character {name}"
    for _ in range(2):
        report = shell(f"export XDG_CACHE_HOME=$PWD/cache PYTHONPROFILEIMPORTTIME=1; {command}").err
    modules = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "hlview.render.rows" in modules
    assert not modules & {"re", "typing", "rich", "pygments"}
