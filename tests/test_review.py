"""Diffs that know their files: numbers, exact colours, two columns, logs, blames and comparisons."""

import random
import re
import subprocess
from pathlib import Path

import pytest
from support import HLVIEW

from hlview.base.settings import Settings
from hlview.project.reading import highlighter_for
from hlview.render.formats import JsonFormat, ListingFormat
from hlview.render.look import Look
from hlview.render.markup import Markup
from hlview.render.themes import load_theme
from hlview.source.comparison import unified_diff
from hlview.source.tool_output import cleaned
from hlview.structure.excerpts import LinePicker

FILLER = "".join(f"int filler{number} = {number};\n" for number in range(30))
PROSE = "".join(
    f"   int words{number} in MARK prose\n" if number == 10 else f"   float words{number}\n" for number in range(20)
)
# In each, the lines with MARK change, and what decides their colours lies outside the hunk.
FAR_CONTEXT = {
    "comment.cu": f"{FILLER}/*\n{PROSE}*/\n{FILLER}int MARK;\n",
    "slash.cu": f'const char* glob = "src/*";\n// a /* b\n{FILLER}int MARK;\n{FILLER}',
    "dead.cu": f"#if 0\n#ifdef A\n{FILLER}#endif\n{FILLER}int MARK;\n{FILLER}#else\n{FILLER}int MARK;\n#endif\n",
    "macro.cu": f"#define K __global__\n#define API K\n{FILLER}API void MARK() {{}}\n",
    "raw.cpp": f'auto a = R"x(\n{FILLER}float MARK;\n{FILLER})x";\n{FILLER}int MARK;\n',
    "header.cu": "__global__ void k(\n"
    + "".join(f"    Thing p{n},\n" for n in range(9)).replace("p5", "MARK")
    + "int z) {}\n",
    "dialect.h": f"__global__ void k() {{}}\n{FILLER}float4 MARK = make_float4(0);\n",
    "late.h": "/* MARK\n"
    + PROSE * 2
    + "*/\n"
    + FILLER * 40
    + "__device__ void f();\n"
    + FILLER
    + "int MARK = warpSize;\n",
    "jit.py": "import triton\nfrom triton.language import exp\n"
    + "\nx = 1\n" * 50
    + "\n@triton.jit\ndef k(a):\n"
    + "    a += 1\n" * 9
    + "    MARK = exp(a)\n",
    "doc.py": f'def f():\n    """Start.\n\n{PROSE}    """\n' + "    x = 1\n" * 9 + "    return MARK\n",
    'é "q".cu': f"/*\n{PROSE}*/\n",
}


def classes(line):
    return [name for name, text in line["spans"] for character in text if not character.isspace()]


@pytest.fixture
def commit(repository, shell, write):
    def commit_files(files, message="Change"):
        for name, text in files.items():
            write(name, text)
        assert shell(f"git add -A . ':!.config' && git commit -qm '{message}'").status == 0

    return commit_files


@pytest.mark.parametrize("options", ["", "-U0", "-R", "--color"])
def test_a_hunk_is_coloured_as_in_its_whole_file(commit, hlview, shell, write, options):
    commit(FAR_CONTEXT)
    sides = [{name: hlview("--format=json", name).objects for name in FAR_CONTEXT}]
    sides.append(
        {
            name: hlview("--format=json", write(name, text.replace("MARK", "other"))).objects
            for name, text in FAR_CONTEXT.items()
        }
    )
    old, new = sides[:: -1 if options == "-R" else 1]
    lines = [line for line in shell(f"git diff {options} | hlview --format=json").objects if "path" in line]
    assert {line["path"] for line in lines} == set(FAR_CONTEXT)
    for line in lines:
        whole = new[line["path"]][line["new_line"] - 1] if line["new_line"] else old[line["path"]][line["old_line"] - 1]
        assert classes(line)[not (line["old_line"] and line["new_line"]) :] == classes(whole), line


def test_blobs_run_nothing_and_reach_no_terminal(commit, shell, write):
    commit({"k.cu": f"/* \x1b[2J\n{PROSE}*/\n"})
    write("k.cu", f"/* \x1b[2J\n{PROSE}*/\n".replace("MARK", "other"))
    shell("git diff > saved.diff")
    write(".git/info/attributes", "* filter=x diff=x\n")
    for key in ("core.fsmonitor", "filter.x.smudge", "diff.x.textconv", "core.pager", "pager.cat-file"):
        shell(f"git config {key} 'touch ran; cat'")
    assert shell("hlview --format=json saved.diff").class_of("words9") == "comment"
    assert ("[2J" in shell("hlview saved.diff").out, Path("ran").exists()) == (False, False)
    # Where the blob is not the diff's, the hunk is guessed.
    assert shell("sed s/words9/changed9/ saved.diff | hlview --format=json").class_of("changed9") != "comment"


@pytest.mark.parametrize(
    ("hunk", "wanted"),
    [
        ('     Two.\n     """\n-    return a\n', "keyword"),
        ('     """\n-    return a\n', "keyword"),
        ('     the end."""\n-    return a\n', "keyword"),
        (' """)\n-return a\n', "keyword"),
        (' def f():\n     """\n-    return a\n', "string"),
        (' x = """\n-    return a\n', "string"),
        ('     """One line."""\n-    return a\n', "keyword"),
    ],
)
def test_a_guess_at_a_docstring(hlview, hunk, wanted):
    header = "--- a/m.py\n+++ b/m.py\n@@ -5,{} +5,{} @@\n".format(hunk.count("\n"), hunk.count("\n") - 1)
    assert hlview("--format=json", stdin=header + hunk).class_of("return") == wanted


def test_a_stall_inside_a_comment(shell):
    first, rest = r"--- a/k.cu\n+++ b/k.cu\n@@ -9,1 +9,4 @@\n+/* one\n", r"+ int two\n+*/\n float x;\n"
    result = shell(f"(printf -- '{first}'; sleep 0.8; printf -- '{rest}') | hlview --format=json")
    assert (result.class_of("two"), result.class_of("float"), result.objects[-1]["new_line"]) == (
        "comment",
        "type.builtin",
        12,
    )


def test_a_long_diff_is_the_same_on_one_core_and_two(commit, shell):
    commit({f"k{number}.cu": f"/*\n{PROSE * 30}*/\n{FILLER * 20}" for number in range(12)})
    shell("sed -i 's/MARK/other/; s/= 7;/= 8;/' k*.cu; git diff > long.diff")
    lines = shell("hlview --format=json long.diff").objects
    assert len(lines) > 5000
    assert {
        tuple(classes(line)[1:]) and classes(line)[-1] for line in lines if "words" in str(line) and "path" in line
    } == {"comment"}
    shell("git -c color.ui=always log -p --format=fuller >> long.diff; git diff --color --color-moved >> long.diff")
    shell("git -c color.diff.meta='ul magenta' diff --color k9.cu >> long.diff")  # Workers have not seen that style.
    command = "import os; os.sched_getaffinity = lambda _: range({}); import hlview.__main__ as m; m.main()"
    for options in ("-f", "-f -n --side-by-side --terminal-width 90"):
        alone, shared = (shell(f"cat long.diff | python -c '{command.format(cores)}' {options}") for cores in (1, 3))
        assert (alone.out, alone.err) == (shared.out, shared.err)
        assert alone.out.count("other") > 300


def test_a_long_diff_that_stalls_or_breaks_off_loses_nothing(shell, write):
    diff = "".join(
        f"diff --git a/k{n}.cu b/k{n}.cu\n" + "".join(unified_diff(FILLER * 9, "", f"k{n}.cu", "/dev/null"))
        for n in range(40)
    )
    write("long.diff", diff)
    assert shell("(cat long.diff; sleep 0.3; cat long.diff; printf +end) | hlview -f").plain == 2 * diff + "+end"
    broken = shell("(cat long.diff; head -c 17000000 /dev/zero | tr '\\0' x) | hlview -f")
    assert "longer than the limit" in broken.err
    assert broken.plain == diff


@pytest.mark.parametrize("author", ["Tri Dao", "Ke Sun", "Ann May"])
def test_a_short_surname_is_no_part_of_a_blames_date(repository, shell, write, author):
    write("k.cu", FILLER)
    shell(f"git add k.cu; git commit -qm Add --author='{author} <a@example.invalid>' --date='2020-03-04 05:06:07'")
    write("k.cu", FILLER + "int more;\n")
    for form in ("iso", "short", "rfc", "default", "human", "relative", "unix"):
        lines = shell(f"git blame --date={form} k.cu | hlview --format=json").objects
        assert (lines[0]["author"], lines[-1]["author"]) == (author, "Not Committed Yet"), form


def test_the_gutter_has_the_sources_numbers(commit, shell, write):
    commit({"k.cu": FILLER})
    write("k.cu", "// new\n" + FILLER.replace("= 20;", "= 0;").removesuffix("\n"))
    rows = shell("git diff | hlview -n").plain.splitlines()
    for row in (
        "        1 +// new",
        "  21      -int filler20 = 20;",
        "       22 +int filler20 = 0;",
        "  22   23  int filler21 = 21;",
    ):
        assert row in rows
    assert rows[-1].strip().startswith("\\ No newline")


@pytest.mark.parametrize("options", ["", "--format=html"])
def test_side_by_side(commit, shell, write, options):
    commit({"k.cu": "int a;\nfloat x = sum(a, b);\n\tint gone;\nint z;\n"})
    write("k.cu", f"int a;\n// 核 new\nfloat x = sum(a, b) < {'long_name ' * 3};\nint z;\n")
    output = shell(f"git diff | hlview --side-by-side --terminal-width 71 {options}")
    text = re.sub("<[^>]*>", "", output.plain).replace("&lt;", "<")
    assert [[half.rstrip() for half in row.split("│")] for row in text.splitlines() if "│" in row] == [
        ["   1  int a;", "   1  int a;"],
        ["   2 -float x = sum(a, b);", "   2 +// 核 new"],
        ["   3 -       int gone;", "   3 +float x = sum(a, b) < long_na"],
        ["", "     me long_name long_name ;"],
        ["   4  int z;", "   4  int z;"],
    ]
    assert {row.index("│") for row in text.splitlines() if "│" in row} == {35}


def test_a_changed_line_stands_across_from_what_it_became(hlview, terminal, write):
    diff = unified_diff("float x = sum(a, b);\n", "// a remark\nfloat x = sum(a, c);\n", "k.cu", "k.cu")
    screen = terminal(f"hlview -t dark --side-by-side {write('a.diff', diff)}")
    assert screen.exit_status() == 0
    assert re.search(r"-float.*│.*\+float", screen.text)
    assert len({screen.cell(text).bg for text in ("-float", "b);", "+float", "c);")}) == 4


@pytest.mark.parametrize("options", ["", "--color", "--oneline", "--stat", "--cc"])
def test_a_log_with_a_graph_is_a_diff(commit, shell, options):
    commit({"k.cu": FILLER})
    shell("git checkout -qb side")
    commit({"k.cu": FILLER.replace("int filler3 ", "__shared__ int filler3 ")})
    shell("git checkout -q -")
    commit({"k.cu": FILLER.replace("= 3;", "= 4;")})
    shell("git merge side")
    commit({"k.cu": FILLER.replace("= 3;", "= warpSize;")}, "Merge")
    log = f"git log --graph -p {options}"
    result = shell(f"{log} | hlview --format=json")
    assert (result.class_of("__shared__"), '["invalid"' in result.out) == ("gpu.memory.shared", False)
    assert next(line for line in result.objects if "__shared__" in str(line) and line["new_line"])["new_line"] == 4
    assert shell(f"{log} | hlview").plain == shell(log).plain


@pytest.mark.parametrize("options", ["", "-s", "-e", "-f -n", "-c", "--date=relative", "-l --color-by-age", "-b"])
def test_blame(commit, shell, options):
    shell("git commit -q --amend --no-edit --date=2020-01-01T12:00:00")
    result = shell(f"git blame {options} reduce.cu | hlview --format=json")
    assert result.class_of("__syncthreads") == "gpu.sync"
    original = shell(f"git blame {options} reduce.cu").plain
    assert ["".join(text for _, text in line["spans"]) for line in result.objects] == original.splitlines()
    assert shell(f"git blame {options} reduce.cu | hlview --color=never").out == original
    rows = shell(f"git blame {options} reduce.cu | hlview").plain.splitlines()
    assert [row[27:] for row in rows] == Path("reduce.cu").read_text().splitlines()
    assert (rows[9][:27].split(), "hlview" in rows[0] or options == "-s") == (["10"], True)


@pytest.mark.parametrize(
    "text", ["        f(a, 1);", "abc1234 Fix it (part 2) now", "abc1234 step 1) go", "        1) one"]
)
def test_what_only_looks_like_a_blame_stays_whole(hlview, text):
    assert hlview(stdin=text + "\n").plain == text + "\n"


@pytest.mark.skipif(not Path("/proc/self/stat").exists(), reason="only Linux tells how git was called")
def test_as_gits_pager_a_blame_knows_its_file(commit, terminal):
    commit({"k.cl": "local = half;\n"})
    screen = terminal("git -c core.pager='hlview --format=json' blame k.cl", size=(400, 24))
    assert (screen.exit_status(), "gpu.memory.shared" in screen.text) == (0, True)


VERSIONS = (
    FILLER
    + "__global__ void v3(float* a) {\n  a[0] = 1;\n}\n\n"
    + "__global__ void v4(float* a) {\n  a[0] = 1;\n  __syncthreads();\n}\n"
)


def test_comparing_two_functions(hlview, write):
    result = hlview("--compare", "-k", "v3", "-k", "v4", "-n", write("k.cu", VERSIONS))
    assert result.plain.splitlines()[3:] == [
        "  31      -__global__ void v3(float* a) {",
        "       35 +__global__ void v4(float* a) {",
        "  32   36    a[0] = 1;",
        "       37 +  __syncthreads();",
        "  33   38  }",
    ]
    write("other.cu", VERSIONS.replace("a[0] = 1;\n}", "a[0] = 2;\n}"))
    assert "+  a[0] = 2;" in hlview("--compare", "-k", "v3", "k.cu", "other.cu").plain


def test_comparing_two_files(hlview, write):
    write("a.cu", FAR_CONTEXT["comment.cu"])
    write("b.cu", FAR_CONTEXT["comment.cu"].replace("MARK", "other").replace("\n", "\r\n"))
    result = hlview("--compare", "--format=json", "a.cu", "b.cu")
    assert (result.status, result.class_of("words9"), len(result.objects)) == (0, "comment", 17)
    same = hlview("--compare", "a.cu", "a.cu")
    assert (same.status, same.out, "same text" in same.err) == (0, "", True)
    without_git = subprocess.run(
        [HLVIEW, "--color=never", "--compare", "a.cu", "b.cu"], env={"PATH": ""}, capture_output=True, text=True
    )
    assert without_git.stdout == hlview("--compare", "a.cu", "b.cu").plain


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("blur.cl", 2, "two files"),
        ("blur.cl gone.cl", 1, "gone.cl"),
        ("-k blur -k lane_id reduce.cu", 1, "no function 'blur'"),
    ],
)
def test_a_wrong_comparison(hlview, arguments, status, message):
    result = hlview("--compare", *arguments.split())
    assert (result.status, result.out, message in result.err) == (status, "", True)


@pytest.mark.usefixtures("repository")
def test_our_diffs_apply(write, shell):
    chance = random.Random(3)
    for number in range(12):
        old, new = (
            "\n".join(chance.choices("abcdefg", k=chance.randrange(40))) + chance.choice(["", "\n"]) for _ in "12"
        )
        write("f", old)
        write("p", unified_diff(old, new, "a/f", "b/f", context=(3, None)[number % 2]))
        assert (shell("git apply p").err, Path("f").read_text()) == ("", new)
    assert unified_diff("r1 = a\nb\n", "r2 = a\nc\n", "x", "y", key=lambda line: line[-1]).endswith(" r2 = a\n-b\n+c\n")


def test_any_text_as_a_diff_comes_out_whole():
    lines = [
        "diff --git a/k.cu b/k.cu", "--- a/k.py", "+++ b/k.cu", "+++ /dev/null", "@@ -1,2 +1,2 @@ f(",
        "@@ -0,0 +1 @@", "@@@ -1 -1 +1,3 @@@", "index 1234..abcd", "commit 1234567", "* commit 1234567",
        "| diff --git a/k b/k", "| +a", "| @@ -1 +1 @@", "", " ", "~", "\\ No", "+int a;", "-int b; /*", " */",
        '+R"(', '-"""', "+#if 0", "+a\r", "-\ta\rb", " [-a-]{+b+} 核", "\x1b[31m-a\x1b[m\x1b[32mb",
        "\x1b[1;35m-a\x1b[m", "\x1b[m", "+\x1b[2J", '+++ "b/\\303', "+\\",
    ]  # fmt: skip
    chance, markup = random.Random(11), Markup(Look(load_theme("dark"), "256"))
    for _ in range(400):
        given = [line for _ in range(25) for line in (chance.choice(lines) + "\n", *[""] * (chance.random() < 0.1))]
        chunks = list(cleaned(given, reads_colours=True, may_be_blame=False))
        settings = Settings(language="diff", side_by_side=chance.random() < 0.5, style=frozenset({"numbers"}))
        blocks = list(highlighter_for("", settings).spans(chunks))
        assert "".join(block.painted() for block in blocks).count("\n") == "".join(chunks).count("\n")
        assert "".join(piece.text() for block in blocks for piece in block.cut([])) == "".join(chunks)
        for output in (ListingFormat(markup, settings, 30, False, False), JsonFormat(False)):
            picker = LinePicker(settings.but(ranges=((chance.randrange(1, 9), 20),)))
            shown = "".join(output.file("", picker.excerpts(blocks), {}))
            assert re.sub(r"\x1b\[[\d;]*m|[\n\t]", "", shown).isprintable()


def test_a_macro_of_thousands_of_lines_keeps_its_parameters_to_the_end(hlview, write):
    macro = "#define SUM(term) \\\n" + "    total += term; \\\n" * 6000 + "    done(term)\nint term;\n"
    lines = hlview("--format=json", write("new.diff", "".join(unified_diff("", macro, "/dev/null", "k.cu")))).objects
    assert [["parameter", "term"] in line["spans"] for line in lines[-3:]] == [True, True, False]
