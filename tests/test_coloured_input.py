"""Input that other programs have coloured."""

import html
import random
import re
from pathlib import Path

import pytest
from support import needs

from hlview.source.escapes import EscapeReader
from hlview.source.input_styles import UNSTYLED, style_of
from hlview.source.tool_output import cleaned

KERNEL = "__global__ void dec(int* v, int n) {\n  -- n;\n  v[0] = n;\n  __syncthreads();\n\n  v[1] = 2;\n}\n"
BLOCK = "".join(f"  total += partial_sum_of_values[{number}];\n" for number in range(4))
OTHER = "".join(f"int unrelated_variable_number_{number};\n" for number in range(12))


@pytest.fixture
def changed(repository, shell, write):
    """Commits one text as `k.cu`, and leaves another in its place."""

    def change(old, new):
        write("k.cu", old)
        shell("git add k.cu && git commit -qm 'Add k'")
        write("k.cu", new)

    return change


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("a \x1b[01;31m\x1b[Kb\x1b[m\x1b[K c", "a \x1b[1;31mb\x1b[0m c"),
        ("\x1b[32ma\nb\x1b[39m", "\x1b[32ma\x1b[0m\n\x1b[32mb\x1b[0m"),
        ("\x1b[38;5;208;48:2::1:2:3ma\x1b(B\x1b[m", "\x1b[38;5;208;48;2;1;2;3ma\x1b[0m"),
        ("N\bN_\bf_\bx\bx +\bo", "\x1b[1mN\x1b[0m\x1b[4mf\x1b[0m\x1b[1;4mx\x1b[0m •"),
        ("\x1b]8;;file:///a\x07a\x1b]8;;\x07 \x1b]8;id=1;b\x1b\\b\x1b]8;;\x1b\\", "a b"),
        ("\x1b[8ma\x1b[5mb\x1b[m", "ab"),
        ("\x1b[31;41ma\x1b[m", "\x1b[97;41ma\x1b[0m"),
        ("\x1b[30ma\x1b[m", "\x1b[90ma\x1b[0m"),
        ("\x1b[107ma\x1b[m", "\x1b[30;107ma\x1b[0m"),
    ],
)
def test_colours_and_attributes_get_through_and_hide_nothing(hlview, given, shown):
    assert hlview("-t", "dark", stdin=given + "\n", COLORTERM="truecolor").out == shown + "\n"


def test_colours_come_down_to_the_terminals_depth(hlview):
    assert hlview(stdin="\x1b[38;2;255;0;0ma\x1b[m\n").out == "\x1b[38;5;196ma\x1b[0m\n"


@pytest.mark.parametrize(
    "sequence", ["\x1b[2J", "\x1b[1A", "\x1b[2K", "\x1b]0;x\x07", "\x1b[?25l", "\x1b", "a\bb", "\x1b[>4m"]
)
def test_every_other_sequence_is_a_stand_in(hlview, sequence):
    shown = hlview(stdin=f"\x1b[31mred\x1b[m {sequence}\n").plain
    assert shown == "red " + sequence.translate({7: "␇", 8: "␈", 27: "␛"}) + "\n"


def test_source_shows_its_escapes(hlview, write):
    text = 'puts("\x1b[31m");\n'
    for result in (hlview(write("k.cu", text)), hlview(write("k.txt", text)), hlview("-l", "cuda", stdin=text)):
        assert "␛[31m" in result.plain
    assert "␛" not in hlview(write("build.log", text)).plain


def test_the_first_colour_may_come_late_and_in_pieces(shell):
    result = shell(r"(seq 60000; printf '\033['; sleep 0.3; printf '31mred\033[m\n') | hlview")
    assert result.out.endswith("60000\n\x1b[31mred\x1b[0m\n")


def test_json_is_clean_and_html_is_styled(hlview):
    text = "__global__ void k() { \x1b[1;31m__syncthreads\x1b[m(); } // <\n"
    result = hlview("--format=json", stdin=text)
    assert result.class_of("__syncthreads") == "gpu.sync"
    assert "".join(piece for _, piece in result.objects[0]["spans"]) + "\n" == re.sub(r"\x1b\[[\d;]*m", "", text)
    page = hlview("--format=html", stdin=text).out
    assert re.search(r'<span style="color: #\w+;[^"]*bold">__syncthreads</span>', page)
    assert "(); } // <" in html.unescape(re.sub("<[^>]*>", "", page))


@needs("grep", "gcc", "man")
@pytest.mark.parametrize(
    ("command", "styled"),
    [
        ("grep --color=always -n __syncthreads reduce.cu", "\x1b[1;31m__syncthreads"),
        ("gcc -fdiagnostics-color=always -fdiagnostics-urls=always -Wall -c bad.c 2>&1", "\x1b[1;31merror"),
        ("MAN_KEEP_FORMATTING=1 man -l page.1", "\x1b[1mNAME"),
        ("MAN_KEEP_FORMATTING=1 GROFF_NO_SGR=1 man -l page.1", "\x1b[4mfile"),
    ],
)
def test_real_tools(shell, write, command, styled):
    write("bad.c", "int f(void) { int unused; return missing; }\n")
    write("page.1", ".TH K 1\n.SH NAME\nk reads a\n.I file\n")
    result = shell(f"{command} | hlview")
    assert styled in result.out
    assert not set(result.plain) & set("␛␈")


def test_the_pager_draws_them_and_searches_clean_text(terminal):
    screen = terminal(r"(seq 100; printf 'ab\033[32mcd\033[m N\bN\n'; seq 100) | hlview").until("Plain text")
    screen.send("/bcd N\r").until(lambda _: "101/201" in screen.text).send("/abc\r")
    screen.until(lambda _: "abcd N" in screen.text and screen.cell("d N").fg == "green" and screen.cell("N").bold)
    assert screen.send("q").exit_status() == 0


@pytest.mark.parametrize("option", ["--color-words", "--word-diff", "--word-diff --no-color"])
def test_word_diffs(changed, shell, terminal, option):
    changed(KERNEL, KERNEL.replace("--", "++").replace("2;", "3;").replace("  __syncthreads();\n", ""))
    screen = terminal(f"git -c core.pager='hlview -t dark' diff {option}")
    assert screen.exit_status() == 0
    backgrounds = [screen.cell(text).bg for text in ("v[0]", "2;", "3;", "__sync")]
    assert (backgrounds[0], backgrounds[3], len(set(backgrounds))) == ("default", backgrounds[1], 3)
    assert shell(f"git diff --color {option} | hlview --color=never").out == shell("git diff --word-diff").out
    result = shell(f"git diff --color {option} | hlview --format=json")
    line = next(each for each in result.objects if ["number", "3"] in each["spans"])
    text = "".join(piece for _, piece in line["spans"])
    assert [text[first - 1 : last].strip("[-]{+}") for key in ("removed", "added") for first, last in line[key]] == [
        "2;",
        "3;",
    ]
    assert result.class_of("__syncthreads") == "gpu.sync"


def test_a_theme_that_knows_no_diffs_still_tells_the_words_apart(changed, shell, write):
    changed("int a = 2;\n", "int a = 3;\n")
    write("bare.toml", '[styles]\nkeyword = "blue"\n')
    assert "\x1b[7;31m2" in shell("git diff --color-words | hlview -t bare.toml").out


def test_an_indented_word_diff_is_not_taken_for_context(changed, shell):
    changed(BLOCK, BLOCK.replace("[2];", "[2] * a[-1];"))
    for option in ("--word-diff", "--color-words"):
        assert [
            len(each.get("added", ())) for each in shell(f"git diff {option} | hlview --format=json").objects[5:]
        ] == [0, 0, 1, 0]


@pytest.mark.parametrize(("mode", "theme"), [("plain", "dark"), ("zebra", "ansi"), ("dimmed-zebra", "light")])
def test_moved_lines(changed, terminal, mode, theme):
    changed(BLOCK + OTHER + "int gone;\n", OTHER + "float came;\n" + BLOCK)
    screen = terminal(f"git -c core.pager='hlview -t {theme}' diff --color-moved={mode}", size=(80, 40))
    assert screen.exit_status() == 0
    assert len({screen.cell(text)[1:] for text in ("-int gone", "+float came", "-  total", "+  total")}) == 4


def test_colours_that_say_more_than_ours_stay(changed, shell):
    changed("int a;\n", "int b;  \n")
    assert "\x1b[41m  " in shell("git diff --color | hlview").out
    assert "\x1b[35mint a;" in shell("git -c color.diff.old=magenta diff --color | hlview").out
    for command, styled in (
        ("log --stat -p", "\x1b[32m+++"),
        ("log --decorate", "\x1b[1;36mHEAD"),
        ("log --oneline", "\x1b[33m"),
        ("branch", "\x1b[32mma"),
    ):
        result = shell(f"git {command} --color | hlview")
        assert (styled in result.out, result.plain) == (True, shell(f"git {command}").out), command


@pytest.mark.parametrize("colour", ["--color", "--no-color"])
def test_a_changed_line_end_shows(changed, shell, colour):
    changed("int a;\nint b;\r\nint c;\n", "int a;\r\nint b;\nint c;\n")
    assert shell(f"git diff {colour} | hlview").plain.endswith("-int a;\n-int b;␍\n+int a;␍\n+int b;\n int c;\n")


def test_a_patch_saved_with_crlf_is_the_same_patch(changed, shell, hlview, write):
    changed(KERNEL, KERNEL.replace("2;", "3;"))
    patch = shell("git diff").out
    assert hlview(write("a.patch", patch.replace("\n", "\r\n"))).out == hlview(stdin=patch).out


def test_a_long_file_whose_line_ends_changed(changed, shell):
    changed(OTHER.replace("\n", "\r\n") * 400, OTHER * 400)
    assert shell("git diff | hlview").plain.count("␍") == 4800


def test_reading_escapes_loses_no_text_however_it_is_cut():
    pieces = [
        "a", "é", "_", " ", "\n", "\r\n", "\x1b", "[", "m", ";", ":", "38", "5", "2", "999", "\x08", "\x1b[1m",
        "\x1b[K", "\x1b[38;5;", "\x1b]8;;", "\x07", "\x1b[m", "@@ -1 +1 @@\n", "+", "-",
    ]  # fmt: skip
    chance = random.Random(5)
    for _ in range(1500):
        lines = "".join(chance.choices(pieces, k=30)).replace("\n", "\n\0").split("\0")
        whole, styles = EscapeReader().read("".join(lines))
        reader = EscapeReader()
        assert "".join(reader.read(line)[0] for line in lines) == whole
        assert len(styles) in (0, len(whole))
        assert all(set(style_of(letter)[0]) <= set("123479") for letter in set(styles) - {UNSTYLED})
        chunks = list(cleaned(filter(None, lines), reads_colours=True, may_be_blame=True))
        assert all(len(getattr(chunk, "styles", "")) in (0, len(chunk)) for chunk in chunks)
        assert "".join(chunks).count("a") == whole.count("a")


def test_more_styles_than_there_are_letters(hlview):
    text = "".join(
        f"\x1b[38;2;{100 + n % 150};{n // 150 % 250};{n // 37500}mx" + "\n" * (n % 80 == 0) for n in range(40_000)
    )
    assert hlview(stdin=text, COLORTERM="truecolor").plain.count("x") == 40_000


@pytest.mark.parametrize("encoding", ["utf-32", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"])
def test_the_advised_encoding_works(hlview, write, encoding):
    name = write("k.cu", KERNEL.encode(encoding))
    advice = re.findall(r"--encoding \S+", hlview(name).err)
    for options in (" ".join(advice).split(), ["--encoding", encoding[:6]]):
        assert hlview(*options, name).plain == KERNEL


def test_a_packed_file_is_named_as_one(hlview, shell):
    shell("gzip -k reduce.cu; tar cf k.tar reduce.cu")
    Path("k.bin").write_bytes(bytes(range(256)))
    for name, cause in (("reduce.cu.gz", "gzip -dc"), ("k.tar", "archive"), ("k.bin", "binary")):
        result = hlview(name)
        assert (result.status, cause in result.err, "--encoding" in result.err) == (1, True, False)
