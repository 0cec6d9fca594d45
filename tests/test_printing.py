import html
import os
import select
import subprocess
from pathlib import Path

import pytest
from support import HLVIEW

KERNEL = "__global__ void k(float* p) {\n\tp[threadIdx.x] = 1;  // é 核\n}\n"


def test_a_pipe_gets_colour_and_the_same_text(hlview, write):
    result = hlview(write("k.cu", KERNEL))
    assert (result.status, result.plain, result.err) == (0, KERNEL, "")
    assert "38;5;" in result.out


def test_every_line_closes_its_colours(hlview, write):
    lines = hlview(write("k.cu", '/* a\nb */ R"(c\nd)"\n')).out.splitlines()
    assert all(line.startswith("\x1b[") and line.endswith("\x1b[0m") for line in lines)


def test_the_json_of_the_contract(hlview):
    assert hlview("-l", "cuda", "--format", "json", stdin="int x;\n\n").out == (
        '{"line": 1, "spans": [["type.builtin", "int"], ["text", " x"], ["punctuation", ";"]]}\n'
        '{"line": 2, "spans": []}\n'
    )


def test_json_names_the_file_among_several(hlview):
    assert {line["file"] for line in hlview("--format=json", "blur.cl", "reduce.cu").objects} == {
        "blur.cl",
        "reduce.cu",
    }


@pytest.mark.parametrize(
    ("arguments", "variables", "has_colour"),
    [
        (["--color=never"], {"FORCE_COLOR": "1"}, False),
        (["--color=always"], {"NO_COLOR": "1"}, True),
        ([], {"NO_COLOR": "1", "FORCE_COLOR": "1"}, False),
        ([], {"CLICOLOR_FORCE": "1", "TERM": "dumb"}, True),
        ([], {"TERM": "dumb"}, False),
    ],
)
def test_who_decides_on_colour(hlview, arguments, variables, has_colour):
    assert ("\x1b" in hlview(*arguments, "blur.cl", **variables).out) == has_colour


def test_depth(hlview):
    assert "38;2;" in hlview("blur.cl", COLORTERM="truecolor").out
    sixteen = hlview("blur.cl", TERM="linux").out
    assert "\x1b[35m" in sixteen
    assert "38;" not in sixteen


def test_a_regular_file_gets_plain_text(shell):
    assert shell("hlview blur.cl > copy && cmp blur.cl copy").status == 0


@pytest.mark.parametrize(
    "data",
    [
        KERNEL.replace("\n", "\r\n").encode(),
        KERNEL.replace("\n", "\r").encode(),
        KERNEL.encode("utf-8-sig"),
        KERNEL.replace("\n", "\r\n").encode("utf-16"),
        b"\xfe\xff" + KERNEL.encode("utf-16-be"),
    ],
)
def test_files_as_people_save_them(hlview, write, data):
    saved = hlview(write("saved.CU", data))
    assert (saved.out, saved.err) == (hlview(write("clean.cu", KERNEL)).out, "")


@pytest.mark.parametrize(
    ("encoding", "text"), [("latin-1", "é"), ("gbk", "核函数"), ("shift_jis", "表示"), ("utf-16-le", "é")]
)
def test_other_encodings(hlview, write, encoding, text):
    name = write("k.cu", f"// {text}\nint x;\n".encode(encoding))
    assert hlview("--encoding", encoding, name).plain == f"// {text}\nint x;\n"
    unnamed = hlview(name)
    assert "--encoding" in unnamed.err
    assert unnamed.err.count("\n") == 1
    assert unnamed.status == 1 or "\ufffd" in unnamed.plain


@pytest.mark.parametrize("text", ["", "\n", "int x;", "\n\nint x;\n\n", "/* open", "a\\"])
@pytest.mark.parametrize("name", ["k.cu", "k.py", "k.ptx", "k.diff", "k.txt"])
def test_odd_ends(hlview, write, name, text):
    assert hlview(write(name, text)).plain == text


@pytest.mark.parametrize("name", ["k.cu", "k.py", "k.txt", "k.diff"])
@pytest.mark.parametrize("options", [[], ["--color=never"], ["-n", "--wrap=character"], ["--format=html"]])
def test_control_characters_are_shown_and_never_sent(hlview, write, name, options):
    result = hlview(*options, write(name, 'a \x1b]0;b\x07 "\x9b2J" // \u202e \f\x7f\n'))
    assert not set(result.plain) & set("\x1b\x07\x9b\u202e\f\x7f")
    assert all(stand_in in html.unescape(result.plain) for stand_in in ("␛", "␇", "<U+009B>", "<U+202E>", "␌", "␡"))


def test_json_carries_control_characters_escaped(hlview, write):
    result = hlview("--format=json", write("k.cu", "\x1b\x9b \f\n"))
    assert result.out.isascii()
    assert result.objects[0]["spans"] == [["invalid", "\x1b\x9b"], ["text", " \f"]]


@pytest.mark.parametrize("name", ["a b.cu", "[red]x.cu", "a:1.cu", "-k.cu", "\x1b[2J\n.cu", os.fsdecode(b"\xff.cu")])
def test_odd_names(hlview, write, name):
    for options in (["--style=header"], ["--outline", "blur.cl"], ["--format=json", "blur.cl"], ["--format=svg"]):
        result = hlview("--color=never", *options, "--", write(name, KERNEL))
        assert (result.status, result.err, "\x1b" in result.out) == (0, "", False)
    missing = hlview("--", name + "x")
    assert (missing.err.count("\n"), "\x1b" in missing.err) == (1, False)


def test_bad_inputs_are_reported_and_the_rest_shown(hlview, write):
    os.symlink("loop", "loop")
    result = hlview("gone.cu", write("a.bin", b"\x7fELF\0\0"), ".", "loop", write("k.cu", KERNEL))
    assert (result.status, result.plain) == (1, KERNEL)
    reasons = (
        "gone.cu: No such file",
        "a.bin: binary file, with no kernels",
        ".: is a folder",
        "loop: Too many levels",
    )
    assert all(reason in line for reason, line in zip(reasons, result.err.splitlines(), strict=True))


@pytest.mark.parametrize(
    "arguments",
    ["--bogus", "-l nope", "-t nope", "--encoding hex", "--color pink", "-r 5:2", "-r x", "--style lines",
     "--only fast", "--arch pascal", "-D 1x", "--tabs -1", "-i", "--outline --format html"],
)  # fmt: skip
def test_a_wrong_call_is_one_line_and_status_2(hlview, arguments):
    result = hlview(*arguments.split(), "blur.cl")
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)


def test_streams_of_every_kind(shell):
    result = shell("mkfifo f.cu; echo 'int a;' > f.cu & echo 'int b;' | hlview f.cu - <(echo 'int c;')")
    assert result.plain == "int a;\nint b;\nint c;\n"
    assert all("\x1b" in line for line in result.out.splitlines())


def test_standard_input_is_detected_or_named(hlview):
    assert hlview("--format=json", stdin=Path("blur.cl").read_text()).class_of("barrier") == "gpu.sync"
    assert hlview("--format=json", "--file-name=a.cl", stdin="local x\n").class_of("local") == "gpu.memory.shared"


@pytest.mark.parametrize("options", [[], ["-l", "cuda"], ["-l", "python"]])
def test_a_slow_pipe_shows_each_line_as_it_comes(env, options):
    with subprocess.Popen(
        [HLVIEW, *options], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env, bufsize=0
    ) as process:
        for line in (b"/* one\n", b"two */\n", b"__global__ void k() {\n", b"three;\n"):
            process.stdin.write(line)
            assert select.select([process.stdout], [], [], 20)[0]
            assert line.split()[-1].strip(b";") in process.stdout.read(4096)
        process.stdin.close()
        assert process.stdout.read() == b""


def test_a_closed_pipe_ends_it_quietly(shell):
    result = shell("yes 'int x;' | hlview -l cuda | head -1")
    assert (result.plain, result.err) == ("int x;\n", "")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk(shell):
    result = shell("hlview blur.cl > /dev/full")
    assert (result.status, result.err) == (1, "hlview: cannot write the output: No space left on device\n")


def test_it_does_not_feed_on_its_own_output(shell):
    assert "is also the output" in shell("hlview blur.cl >> blur.cl").err


def test_the_c_locale(hlview, write):
    assert hlview(write("核.cu", KERNEL), "--style=header", LANG="C", LC_ALL="C").plain == "核.cu\n" + KERNEL


def test_long_lines(hlview, write):
    table = "int t[] = {" + "1, " * 14_000 + "};\n"
    assert hlview("--format=json", write("a.cu", table)).objects[0]["spans"].count(["number", "1"]) == 14_000
    text = "/* a\n" + "b " * 2_000_000 + "*/\nint x;\n"
    result = hlview("--format=json", write("b.cu", text))
    assert ["".join(piece for _, piece in line["spans"]) for line in result.objects] == text.splitlines()
    assert result.class_of("int") == "type.builtin"


def test_a_lexer_that_gets_stuck_leaves_the_rest_plain(hlview, write):
    text = "int" + " " * 60_000 + "x;\n"
    assert hlview(write("a.mm", text)).out == text


def test_an_endless_line_is_refused_within_a_memory_cap(shell):
    result = shell("ulimit -v 400000; yes | tr -d '\\n' | hlview")
    assert (result.status, "longer than the limit" in result.err) == (1, True)


def test_lists_version_and_help(hlview, shell):
    assert {"cuda", "opencl", "ptx", "python"} <= {line.split()[0] for line in hlview("-L").out.splitlines()}
    assert shell("python -m hlview --version").out.startswith("hlview 0.")
    assert "hlview kernel.cu | less -R" in hlview("-h").out


def test_completion(hlview):
    assert hlview(_HLVIEW_COMPLETE="complete_bash", COMP_WORDS="hlview -t neu", COMP_CWORD="2").out == "neutral\n"
