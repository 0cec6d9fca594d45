from pathlib import Path

import pytest

DIFF = """\
--- a/a.cu
+++ b/a.cu
@@ -3,4 +3,4 @@ heading
  * still a comment, int
  */
-float x = sum(a, b); /* opened
+float x = sum(a, c);
 int after;
@@ -20,2 +20,2 @@
--- i;
+++ i; /* left open
 __syncthreads();
--- a/b.cl
+++ b/b.cl
@@ -1 +1 @@
-local int a;
\\ No newline at end of file
+global int a;
--- a/c.py
+++ b/c.py
@@ -0,0 +1 @@
+# more lines than the header counts
+import os
"""


def test_each_side_and_file_is_scanned_apart(hlview):
    result = hlview("--format=json", stdin=DIFF)
    wanted = {
        "still a comment": "comment", "opened": "comment", "left": "comment", "local": "gpu.memory.shared",
        "global": "gpu.memory.global", "import": "keyword",
    }  # fmt: skip
    assert {text: result.class_of(text) for text in wanted} == wanted
    assert ["type.builtin", "int"] in result.objects[7]["spans"]
    assert result.objects[9]["spans"][0] == ["operator", "-"]


def test_lines_are_tinted_and_changed_words_marked(hlview, terminal, write):
    assert hlview(write("a.patch", DIFF)).plain == DIFF
    screen = terminal("hlview -t dark a.patch")
    assert screen.exit_status() == 0
    cells = [screen.cell(text).bg for text in ("int after", "-float", "b); /*", "+float", "c);")]
    assert (cells[0], len(set(cells))) == ("default", 5)
    assert screen.cell("sum(a, c").bg == screen.screen.buffer[6][79].bg == cells[3]


@pytest.mark.usefixtures("repository")
@pytest.mark.parametrize("command", ["diff", "show", "log -p", "log -p --oneline"])
def test_gits_own_colours_are_taken_off(shell, command):
    Path("blur.cl").write_text(Path("blur.cl").read_text().replace("CLK_LOCAL", "CLK_GLOBAL"))
    result = shell(f"git {command} --color=always | hlview")
    assert result.out == shell(f"git {command} | hlview").out
    assert result.plain == shell(f"git {command}").out
    assert shell(f"git {command} | hlview --format=json").class_of("barrier") == "gpu.sync"


@pytest.mark.usefixtures("repository")
def test_a_coloured_diff_of_a_file_with_crlf(shell, write):
    write("a.cu", "int a;\r\nint b;\r\n\r\n")
    write("b.cu", "int a;\r\nint c;\r\n\r\nint d;\r\n")
    diff = "git diff --no-index a.cu b.cu"
    assert shell(f"{diff} --color | hlview").out == shell(f"{diff} | hlview").out


@pytest.mark.usefixtures("repository")
def test_as_gits_pager(terminal):
    screen = terminal("git -c core.pager=hlview show").until("Diff")
    screen.send("]]").until(lambda _: screen.lines[0].split()[:3] == ["@@", "-0,0", "+1,55"])
    screen.send("[").until(lambda _: "+1,24" in screen.lines[0])
    assert screen.send("q").exit_status() == 0
    branches = terminal("git -c core.pager=hlview branch")
    assert (branches.exit_status(), "␛" in branches.text) == (0, False)


@pytest.mark.usefixtures("repository")
def test_changes_in_the_gutter_run_nothing_from_the_repository(hlview, shell, write):
    write(".git/info/attributes", "* filter=x diff=x\n")
    for key in (
        "core.fsmonitor",
        "filter.x.clean",
        "filter.x.smudge",
        "diff.x.textconv",
        "diff.external",
        "core.pager",
    ):
        shell(f"git config {key} 'touch ran; cat'")
    lines = Path("blur.cl").read_text().splitlines(keepends=True)
    write("blur.cl", "".join([lines[0], "// new\n", *lines[1:4], "// other\n", *lines[5:11], *lines[12:]]))
    marks = {int(line[:6]): line[6] for line in hlview("--style=numbers,changes", "blur.cl").plain.splitlines()}
    assert {number: mark for number, mark in marks.items() if mark != " "} == {2: "+", 6: "~", 12: "_"}
    assert not Path("ran").exists()


def test_a_commit_has_the_same_colours_in_a_log_as_alone(shell, write):
    """Only the later versions of the header show that it is CUDA."""
    commit = "git add a.h && git -c user.name=a -c user.email=a@example.invalid commit -qm change"
    shell("git init -q")
    for text in ("int a;", "int a = warpSize;", "__global__ void k() {}", "__global__ void k(int n) {}"):
        write("a.h", text + "\n")
        shell(commit)
    in_log, alone = (shell(f"git log -p {start} | hlview -f").out for start in ("HEAD", "HEAD~2"))
    assert "warpSize" in alone and in_log.endswith(alone)
