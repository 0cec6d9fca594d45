"""The output of real compilers and searches: its colours when printed, and following it in the pager."""

import os
import random
import shlex
from contextlib import suppress

import pytest
from support import HLVIEW, needs, pilot, wheel_tool

from hlview.errors import InputError
from hlview.project.locations import Locator, role_of_stop
from hlview.syntax.engine.spans import Spans
from hlview.syntax.locations.evidence import is_tool_output
from hlview.syntax.locations.reader import location_spans
from hlview.tui.model.lines import Lines

page = pilot.page

PADDING = "// padding\n" * 60
BROKEN = (
    f'#include "inc/u.h"\n{PADDING}int main() {{\n\tint sum = twice(3) + nope;\n{PADDING}  return sum + gone;\n}}\n'
)
HEADER = "template <class T> T twice(T x) { return x.foo(); }\n"
# As compute-sanitizer writes them today, and as it did before; it needs a GPU to run.
SANITIZER = """========= COMPUTE-SANITIZER
========= Invalid __global__ write of size 4 bytes
=========     at scale(float *, int)+0x50 in deep.cu:2
=========     by thread (0,0,0) in block (0,0,0)
=========
========= Error: Race reported between Write access at 0x00000148 in ./reduce.cu:3:test(int*, int*)
========= ERROR SUMMARY: 2 errors
"""


@pytest.fixture
def broken(write):
    write("inc/u.h", HEADER)
    return write("a b.cpp", BROKEN)


@pytest.fixture
def nvcc():
    return wheel_tool("nvcc")


def classes(result):
    return {(name, piece) for line in result.objects for name, piece in line["spans"]}


def stops(text, folder=""):
    lines, locator = Lines(text), Locator([folder], "utf-8")
    places = (locator.place_at(lines, index) for index in range(len(lines)) if role_of_stop(lines, index))
    return [(place.path, place.line, place.column) for place in places]


def previewed(session):
    pane = session.pager.pane_for("location")
    return pane and (pane.buffer.path, pane.view.cursor[0] + 1)


@pytest.mark.parametrize("compiler", [pytest.param(name, marks=needs(name)) for name in ("g++", "clang-16")])
def test_a_compilers_errors(hlview, shell, broken, compiler):
    output = shell(f"{compiler} -fsyntax-only 'a b.cpp' 2>&1").out
    assert hlview("--color=always", stdin=output).plain == output
    found = classes(hlview("--format=json", stdin=output))
    assert {("string.header", "a b.cpp"), ("number", "63"), ("invalid", "error"), ("keyword", "return")} <= found
    assert sorted(set(stops(output))) == [
        ("a b.cpp", 63, 23),
        ("a b.cpp", 124, 16),
        ("inc/u.h", 1, 44 - (compiler != "g++")),
    ]


@needs("g++")
def test_nvcc_and_ptxas(hlview, shell, write, nvcc):
    write("k.cu", "__global__ void k(float *p) {\n\tint idle;\n\tp[threadIdx.x] = nope;\n}\n")
    write("k.ptx", ".version 8.0\n.target sm_75\n.address_size 64\n.entry k() {\n  bogus.b32;\n}\n")
    output = shell(f"{nvcc} -ptx k.cu -o /dev/null 2>&1; {os.path.dirname(nvcc)}/ptxas k.ptx 2>&1").out
    found = classes(hlview("--format=json", stdin=output))
    assert {("gpu.index", "threadIdx"), ("label", "warning"), ("invalid", "fatal"), ("string.header", "k.ptx")} <= found
    assert stops(output) == [("k.cu", 3, 19), ("k.cu", 2, 6), ("k.ptx", 5, 0)]


@pytest.mark.parametrize(
    "search",
    [
        "grep -rn --include=*.cu",
        "grep -r --include=*.cu",
        "grep -rn -C2 --include=*.cu",
        "grep -r -C2 --include=*.cu",
        "grep -rn --color=always --include=*.cu",
        "git grep",
        "git grep -n -p",
        "git grep -n --column",
        "git grep -n --heading --break",
        "git grep -n PATTERN HEAD",
        *(pytest.param(f"rg {flags} PATTERN .", marks=needs("rg")) for flags in ("", "--vimgrep", "--pretty -C1")),
    ],
)
def test_searches(hlview, shell, write, repository, search):
    write("sub dir/my-2-k.cu", "__global__ void k() {\n  __threadfence();\n  int n;\n  __threadfence();\n}\n")
    shell("git add 'sub dir' && git commit -qm More")
    output = shell((search if "PATTERN" in search else f"{search} PATTERN").replace("PATTERN", "__threadfence"))
    assert hlview("--color=always", stdin=output.out).plain == output.plain.replace("\x1b[K", "")
    result = hlview("--format=json", stdin=output.out)
    assert result.class_of("__threadfence") == "gpu.sync"
    text = output.plain.replace("\x1b[K", "")
    assert [place[:2] for place in stops(text)] == [("sub dir/my-2-k.cu", 2), ("sub dir/my-2-k.cu", 4)]


@pytest.mark.parametrize("name", ["build.log", "errors.txt", "errors", "make.out"])
def test_saved_output_is_recognised(hlview, write, name):
    write(name, "g++ -c k.cpp\nk.cpp:3:1: warning: odd\n")
    assert hlview("--format=json", name).class_of("warning") == "label"


@pytest.mark.parametrize(
    "text",
    [
        "2024-01-01 12:30:45 started\n2024-01-01 12:30:46 stopped\n",
        "root:x:0:0:root:/root:/bin/bash\ndaemon:x:1:1::/:/bin/false\n",
        "app.name: demo\napp.port: 80\n",
        "https://example.invalid:8080/a.html\n",
        "10.0.0.1:22:open\n",
        "// k.cu:3:1: error: this is what it says\nint x;\n",
        "/*\n * k.cu:3:1: error: so it goes\n */\n",
        "commit 1234567\n\n    k.cu:3:1: error: mended\n",
        "std::vector<int> v;\n",
        "",
    ],
)
def test_other_text_is_left_alone(text):
    assert not is_tool_output(text)


def test_a_hit_is_followed_to_where_its_line_has_moved(write):
    write("k.cu", "\n\n\nint moved;\n")
    assert stops("k.cu:1:int moved;\nk.cu:2:int gone;\n") == [("k.cu", 4, 0), ("k.cu", 2, 0)]
    with pytest.raises(InputError, match="not in the file as it is now"):
        stops("HEAD~1:k.cu:2:int gone;\n")


@needs("make", "g++")
def test_paths_start_where_make_was(shell, write):
    write("k.cpp", "int fine;\n")
    write("lib/k.cpp", "int x = nope;\n")
    write("lib/Makefile", "all:\n\tg++ -fsyntax-only k.cpp\n")
    assert stops(shell("make -C lib 2>&1").out) == [("lib/k.cpp", 1, 9)]


@needs("g++")
def test_previewing_stepping_and_opening(page, shell, broken):
    shell("g++ -fsyntax-only 'a b.cpp' 2> build.log")
    session = page("build.log").keys("]")
    assert previewed(session) == ("a b.cpp", 63)
    assert session.text.count("int sum = twice(3) + nope;") == 2
    assert previewed(session.keys("]]")) == ("inc/u.h", 1)
    assert "no more" in session.keys("]").status
    assert previewed(session.keys("2[", "j")) == ("a b.cpp", 63)
    session.keys("<enter>")
    assert (len(session.pager.panes), session.pager.path, session.pager.view.cursor) == (1, "a b.cpp", (62, 0 + 22))
    assert session.keys(")").cursor == 124
    session.keys("<ctrl+o>")
    assert (session.pager.path, previewed(session)) == ("build.log", ("a b.cpp", 124))
    assert session.keys("O").cursor == 124


def test_the_status_counts_and_o_lists_errors_first(page, write):
    write("src/k.cu", "void f() {\n" + "  int a;\n" * 9 + "}\n")
    messages = ("2:3: warning: unused", "4:3: error: first", "5:3: warning: unused too", "7:3: error: second")
    quoted = "    1 | void f() {\n      |      ^\n"
    write("build/a.log", "".join(f"{os.getcwd()}/build/../src/k.cu:{message}\n{quoted}" for message in messages))
    session = page("build/a.log", size=(100, 40)).keys("]")
    assert "error 1 of 2 · 2 warnings" in session.status
    assert "─ src/k.cu " in session.text
    session.keys("o")
    assert [choice.label.rpartition(": ")[2] for choice in session.pager.mode.matches] == [
        "first", "second", "unused", "unused too",
    ]  # fmt: skip
    assert {"k.cu:4", "error:", "first"} in [set(line.split()) for line in session.lines]
    assert "error 2 of 2" in session.keys("second", "<enter>").status
    assert not session.pager.document.facts.functions
    assert "error 2 of 2" in session.keys("o", "<enter>").status
    assert session.keys("<enter>").status.startswith(" error: second · ) and ( step")
    assert session.keys("(").status.startswith(" warning: unused too")


@needs("g++")
def test_an_error_is_found_after_an_edit_above_it(page, shell, write):
    source = "int f() {\n    return one;\n}\nint g() {\n    return other;\n}\n"
    shell(f"g++ -fsyntax-only {write('e.cpp', source)} 2> build.log")
    write("e.cpp", "int one;\n\n" + source)
    session = page("build.log").keys("]]", "<enter>")
    assert (session.pager.path, session.pager.view.cursor) == ("e.cpp", (6, 11))


def test_an_error_is_followed_through_an_edit_though_its_quote_is_preprocessed(page, write):
    write("k.cu", "int a = one;\nint b = SIZE + two;\n")
    log = "k.cu(1): error: one\n  int a = one;\n          ^\nk.cu(2): error: two\n  int b = 4 + two;\n              ^\n"
    session = page(write("build.log", log)).keys("<enter>")
    write("k.cu", "int one;\n\nint a = one;\nint b = SIZE + two;\n")
    assert session.keys("R", ")").cursor == 4


def test_hits_under_a_heading_are_listed_with_their_file(page, write):
    session = page(write("hits", "n.cu\n10:int line10;\n20:int line20;\n"), language="locations").keys("o")
    assert ["n.cu:20", "int", "line20;"] in [line.split() for line in session.lines]


def test_stepping_from_the_file_outlasts_many_files(page, write):
    hits = "".join(f"{write(f'k{number}.cu', 'int x;')}:1:int x;\n" for number in range(8))
    session = page(write("hits", hits)).keys("<enter>", ")))))))")
    assert session.pager.path == "k7.cu"
    assert (session.keys("<ctrl+o>").pager.path, session.cursor) == ("hits", 8)


def test_a_closed_preview_stays_closed_until_the_next_step(page, write):
    session = page(write("hits", "n.cu:10:int line10;\nn.cu:20:int line20;\nn.cu:30:int line30;\n"))
    assert previewed(session) == ("n.cu", 10)
    assert previewed(session.keys("<tab>", "c", "j")) is None
    assert previewed(session.keys("]")) == ("n.cu", 30)


def test_a_sanitizers_bare_file_name_is_found_in_the_project(page, write):
    write("src/deep/deep.cu", "__global__ void scale(float *p, int n) {\n  p[n] = 0;\n}\n")
    session = page(write("report.txt", SANITIZER)).keys("]").until("p[n] = 0;")
    assert previewed(session) == ("src/deep/deep.cu", 2)
    assert previewed(session.keys("]")) == ("reduce.cu", 3)


@pytest.mark.parametrize(
    ("finding", "word"),
    [
        ("Potential invalid __shared__ read of size 4 bytes", "Potential invalid"),
        ("Malloc/Free error encountered : Double free", "Malloc/Free error"),
        ("Deadlock detected in Cuda::barrier wait at k()+0x2b0 in k.cu:98", "Deadlock detected"),
    ],
)
def test_each_of_a_sanitizers_tools_has_its_findings_marked(hlview, finding, word):
    assert (
        hlview("--format=json", stdin=f"========= COMPUTE-SANITIZER\n========= {finding}\n").class_of(word) == "invalid"
    )


def test_two_files_of_one_name_are_not_guessed_between(page, write):
    for folder in "ab":
        write(f"{folder}/deep.cu", "int x;\n")
    session = page(write("report.txt", SANITIZER)).keys("]", "<enter>")
    assert ("2 files have that name" in session.status, session.pager.path) == (True, "report.txt")


@pytest.mark.parametrize("path", ["pipe.cu", "folder.cu", "/dev/zero", "/dev/stdin", "/proc/self/status", "gone.cu"])
def test_only_a_regular_file_is_opened(page, write, path):
    os.mkfifo("pipe.cu")
    os.mkdir("folder.cu")
    session = page(write("build.log", f"{path}:1:1: error: here\n")).keys("<enter>")
    assert (session.pager.path, len(session.pager.panes)) == ("build.log", 1)
    assert path in session.status


def test_several_places_make_a_list(page):
    session = page("n.cu:30", "n.cu:200:5", "reduce.cu:3")
    assert "n.cu:30:int line30;" in session.text
    assert previewed(session) == ("n.cu", 30)
    assert session.keys("]", "<enter>").pager.view.cursor == (199, 4)
    assert (session.keys(")").pager.path, session.cursor) == ("reduce.cu", 3)


def test_several_places_print_as_that_list(hlview, write):
    write("k.cu", "int a;\nint b;\n__syncthreads();\n")
    assert hlview("k.cu:3", "k.cu:1:5").plain == "k.cu:3:__syncthreads();\nk.cu:1:5:int a;\n"


def test_stepping_waits_for_a_running_build(terminal, write):
    write("k.cu", "int first_mistake;\n" + PADDING + "int second_mistake;\n")
    os.mkfifo("build")
    screen = terminal(f"{shlex.quote(HLVIEW)} -i < build")
    with open("build", "w", buffering=1) as build:
        build.write("[ 10%] Building CUDA object k.o\nk.cu(1): error: one\n")
        screen.until("error: one").send("]").until("int first_mistake;").send("]").until("waiting")
        build.write("[ 20%] Building CUDA object l.o\nk.cu(62): error: two\n")
        screen.until("int second_mistake;")
    assert screen.send("q").exit_status() == 0


def test_as_gits_pager_in_a_subfolder(terminal, shell, write, repository):
    write("k.cu", "int wanted;\nint the_wrong_file;\n")
    write("sub/k.cu", "int wanted;\nint the_right_file;\n")
    shell("git add k.cu sub")
    screen = terminal("cd sub && git -c core.pager='hlview -i' grep wanted").until("the_right_file")
    assert screen.send("q").exit_status() == 0


def test_any_text_comes_back_whole_however_it_is_cut():
    pieces = [
        *["k.cu", "reduce.cu", "a b.h", "x.py", '"caf\\303.cu"', "HEAD:", ":", "-", "=", "12", "0", "(3)", "\0"],
        *[": error:", "^~", " | ", "  7 | ", "\n", "\n", "\n", "--", "/*", "*/", 'R"(', '"', "#if 0", "\\", "\t", "é"],
        *[
            "========= ",
            " in ",
            "ptxas ",
            ", line 3; error :",
            "make: Entering directory '",
            "'",
            "In file included from ",
        ],
    ]
    chooser = random.Random(1)
    for _ in range(400):
        text = "".join(chooser.choices(pieces, k=40))
        lines = [line + "\n" for line in text.split("\n")[:-1]] + [text.rpartition("\n")[2]]
        assert Spans.join(location_spans([text], {}, {})).text() == text
        assert Spans.join(location_spans([part for line in lines for part in (line, "")], {}, {})).text() == text
        is_tool_output(text)
        output, locator = Lines(text), Locator([""], "utf-8")
        for index in range(len(output)):
            with suppress(InputError):
                place = role_of_stop(output, index) and locator.place_at(output, index)
                assert not place or os.path.isfile(place.path)
