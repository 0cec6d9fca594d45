"""Reviewing a diff in the pager."""

import re
from pathlib import Path

import pytest
from support import pilot

page = pilot.page

BODY = "".join(f"    a[{number}] = {number};\n" for number in range(40))
TWICE = "__device__ int twice(int x) { return 2 * x; }\n"
OLD = TWICE + "namespace n {\n  __global__ void scale(float* a) {\n" + BODY + "  }\n}\n"
NEW = OLD.replace("a[10] = 10;\n", f"a[10] = twice(10) + {'1 + ' * 15}1;\n    __syncthreads();\n").replace(
    "    a[30] = 30;\n", "    __shared__ float tile[32];\n"
)


@pytest.fixture
def history(repository, shell, write):
    """Two commits of `src/k.cu`, saved as a log."""
    for text, subject in ((OLD, "Add scale"), (NEW, "Tune scale")):
        write("src/k.cu", text)
        shell(f"git add src && git commit -qm '{subject}'")
    shell("git log -p -2 > log.diff")
    return shell("git rev-parse --short=7 HEAD").out.strip()


def test_the_gutter_and_the_status_line(history, page):
    session = page("log.diff", size=(120, 30)).keys("/__sync", "<enter>")
    session.until(lambda: "kernel scale" in session.status)
    assert session.status.split()[:2] == [history, "src/k.cu"]
    assert re.search(r"(?m)^ +15 +\+ +__syncthreads", session.text)
    assert re.search(r"(?m)^ +15 +16 +a\[11\]", session.text)


def test_the_list_of_changes(history, page):
    session = page("log.diff", size=(120, 50)).keys("o")
    rows = [" ".join(line.split()) for line in session.lines]
    for row in (
        f"{history} Tune scale +3 -2 +barrier ~shared scale",
        "src/k.cu +3 -2 +barrier ~shared scale",
        "k.cu:14 +2 -1 +barrier scale",
        "k.cu:35 +1 -1 ~shared scale",
        "src/k.cu (new) +45 -0 scale",
    ):
        assert row in rows
    session.keys("k.cu:35", "<enter>")
    assert "a[30]" in session.pager.document.text[session.cursor - 1]
    assert session.keys("<ctrl+o>").cursor == 1
    session.keys("]]").until(lambda: "kernel scale" in session.status)
    assert "k.cu:35" in session.keys("o").pager.mode.chosen.label


@pytest.mark.parametrize("options", ["", "--graph", "--graph --oneline --stat", "--word-diff", "-U0", "--color"])
@pytest.mark.parametrize("layout", ["", "|"])
def test_every_hunk_is_stepped_to(history, page, shell, options, layout):
    shell(f"git log -p -2 {options} > any.diff")
    session = page("any.diff", size=(120, 10)).keys(layout or "g")
    headers = [number for number, line in enumerate(session.pager.document.text, 1) if "@@ -" in line]
    assert [session.keys("]").cursor for _ in headers] == headers and len(headers) == 3
    assert "no more" in session.keys("]").status and session.keys("2[").cursor == headers[0]


def test_files_without_hunks_are_listed(repository, shell, page):
    shell(r"git mv blur.cl 'b lur.cl'; printf '\0' > x.bin; git add x.bin; git diff HEAD > a.diff")
    session = page("a.diff").keys("o")
    assert ("blur.cl → b lur.cl" in session.text, "x.bin (new)" in session.text) == (True, True)


def test_opening_the_file_and_coming_back(history, page, write):
    write("src/k.cu", "// one\n// two\n" + NEW)
    session = page("log.diff").keys("/__sync", "<enter>")
    origin = session.cursor
    assert (session.keys("O").pager.path, session.pager.view.cursor) == ("src/k.cu", (16, 4))
    assert (session.keys("<ctrl+o>").pager.path, session.cursor) == ("log.diff", origin)
    # This line of the first commit is gone, so it shows in that commit's version.
    session.keys("G", "?a.30", "<enter>", "O")
    assert ("src/k.cu at " in session.pager.buffer.title, session.cursor) == (True, 34)


def test_a_diff_whose_files_are_not_here(page, write):
    session = page(write("a.diff", "--- a/x.cu\n+++ b/x.cu\n@@ -7 +7 @@ __global__ void far(\n-a;\n+b;\n")).keys("G")
    assert "kernel far" in session.status
    assert "no such file" in session.keys("O").status


def test_as_gits_pager_v_edits_the_line(history, terminal, write):
    Path(write("edit", '#!/bin/sh\necho "$@" > edited\n')).chmod(0o755)
    screen = terminal("cd src && git -c core.pager=hlview log -p", EDITOR=str(Path("edit").absolute())).until("Diff")
    screen.send("/__shared\r").until("kernel scale").send("v").until(lambda _: list(Path().rglob("edited")))
    assert screen.send("q").exit_status() == 0
    assert next(Path().rglob("edited")).read_text().split() == ["+35", str(Path("src/k.cu").absolute())]


def test_definitions_and_help_from_a_hunk(history, page):
    session = page("log.diff").keys("/twice.10", "<enter>", "D")
    assert (session.pager.path, session.cursor) == ("src/k.cu", 1)
    session.keys("<ctrl+o>", "/__sync", "<enter>", "K")
    assert (session.pager.path, "void __syncthreads" in session.text) == ("log.diff", True)


def test_side_by_side_stays_aligned(history, page):
    session = page("log.diff", size=(100, 30)).keys("/a.10", "<enter>")
    origin = session.cursor
    for keys in ("|", "jjj", "]", "G", "g", "<tab>", " ", "<tab>"):
        halves = [line.split("│") for line in session.keys(keys).lines if "│" in line]
        context = [(left.split()[1:], right.split()[1:]) for left, right in halves if re.match(r" +\d+ +a\[", left)]
        assert all(left == right for left, right in context), keys
        assert context or keys not in ("|", "jjj", "]")
    session.keys("g", "/a.10", "<enter>", "|")
    assert (len(session.pager.panes), session.cursor) == (1, origin)


def test_a_search_sees_both_sides(history, page):
    session = page("log.diff", size=(100, 30)).keys("|", "/30. = 30|__sync", "<enter>")
    rows = []
    for key in "nnNN":
        rows.append("".join(pane.document.text[session.cursor - 1].strip("+- ") for pane in session.pager.panes))
        session.keys(key)
    changed = "a[30] = 30;__shared__ float tile[32];"
    assert rows == ["__syncthreads();", changed, "a[30] = 30;", changed]


def test_a_comparison_is_two_panes(terminal, write):
    write("old.cu", OLD)
    write("new.cu", NEW)
    screen = terminal("hlview --compare old.cu new.cu", size=(120, 16)).until("__syncthreads")
    screen.until(lambda _: re.search(r"old\.cu .*┬.* new\.cu", screen.lines[0]))
    screen.send("]").until(lambda _: re.search(r"34 +- +a\[30\].*│ +35 +\+ +__shared__", screen.text))
    screen.send("O").until("CUDA")
    assert screen.send("q").exit_status() == 0


def test_a_blame(history, terminal):
    screen = terminal("git -c core.pager=hlview blame src/k.cu").until("CUDA").send("/__sync\r").until("kernel scale")
    assert re.search(rf"(?m)^ +14 +{history} hlview +\d{{4}} +a\[10\]", screen.text)
    assert history in screen.lines[-1]
    assert screen.send("q").exit_status() == 0
