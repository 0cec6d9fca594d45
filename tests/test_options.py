"""The command line: both readers of it, bat's options, and values that must not be dropped."""

import random
import re
import subprocess

import pytest
from support import needs

from hlview.cli.command_line import read_plain_options
from hlview.cli.typer_app import option_table, parse
from hlview.errors import UsageError

NUMBERS = "".join(f"{number}\n" for number in range(1, 51))
RANGES = {
    "30:32": (30, 32), ":3": (1, 3), "48:": (48, 50), "40": (40, 40), "-3:": (48, 50), "-99:": (1, 50), ":-45": (1, 5),
    "30:+2": (30, 32), "30:-3": (27, 30), "2:-9": (1, 2), "35::2": (33, 37), "2::5": (1, 7), "30:32:1": (29, 33),
}  # fmt: skip


def test_the_quick_reader_agrees_with_typer():
    chance = random.Random(3)
    flags = list(option_table()[1])
    values = [
        "4",
        "-1",
        "99999",
        "auto",
        "never",
        "json",
        "ptx",
        "a.cu",
        "",
        "-",
        "--",
        "-n",
        "--out",
        "1_0",
        "=x",
        "n",
        "pp",
    ]
    agreed = 0
    for _ in range(600):
        arguments = []
        for flag in chance.sample(flags, chance.randrange(1, 4)):
            value = chance.choice(values)
            arguments += chance.choice([[flag], [flag, value], [flag, value], [flag + "=" * (len(flag) > 2) + value]])
        quick = read_plain_options(arguments)
        # Typer keeps no order between two options, and the quick reader uses it for these.
        if quick is not None and not (quick.define and quick.undefine is not None):
            assert vars(quick) == vars(parse(arguments)), arguments
            agreed += 1
    assert agreed > 150


def test_an_option_cannot_be_shortened():
    assert read_plain_options(["--outl"]) is None
    with pytest.raises(UsageError):
        parse(["--outl"])


def test_help_is_grouped_by_topic_and_fits(hlview):
    lines = hlview("--help").out.splitlines()
    assert {"Input:", "Which lines:", "Across a project:", "Compiled code:", "Paging:"} <= set(lines)
    assert max(map(len, lines)) <= 80


@pytest.mark.parametrize(("form", "expected"), RANGES.items())
def test_ranges(hlview, write, form, expected):
    shown = hlview("-r", form, write("n.txt", NUMBERS)).plain
    assert shown.split() == [str(number) for number in range(expected[0], expected[1] + 1)]


@pytest.mark.parametrize("form", ["-3", "-3:-1", ":3:1", "47::", "", "1:+"])
def test_what_is_no_range_is_named(hlview, form):
    result = hlview("-r", form, "blur.cl")
    assert (result.status, f"'{form}' is not a line range" in result.err) == (2, True)


def test_a_pipe_has_no_end_to_count_from(hlview):
    assert "'-3:' counts from the end" in hlview("-r", "-3:", stdin=NUMBERS).err


@pytest.mark.parametrize("flag", ["-A", "-s", "-d", "--diff-context", "--strip-ansi", "--theme-dark", "--binary"])
def test_what_only_bat_has_is_refused_by_name(hlview, flag):
    result = hlview(flag, "blur.cl")
    assert (result.status, result.out, f"bat's {flag} is not supported" in result.err) == (2, "", True)


def test_what_bat_has_means_the_same(hlview, write):
    plain = hlview("blur.cl").out
    assert hlview("-u", "blur.cl").out == hlview("--decorations=never", "-n", "blur.cl").out == plain
    assert hlview("--decorations=always", "--style=numbers", "blur.cl").out == hlview("-n", "blur.cl").out
    assert hlview("-t", "Solarized Dark", "blur.cl").out == hlview("-t", "solarized-dark", "blur.cl").out != plain
    assert hlview("-t", "AUTO", "blur.cl").out == plain
    mapped = hlview("--format=json", "-m", "*.kern:OpenCL", write("a.kern", "local x;\n"))
    assert mapped.class_of("local") == "gpu.memory.shared"
    write(".config/hlview/config.toml", 'style = "header"')
    assert hlview("--style=+numbers", "blur.cl").plain.startswith("blur.cl\n     1")


@pytest.mark.parametrize(("offset", "width"), [("+5", 45), ("-10", 30), ("20", 20)])
def test_a_signed_width_counts_from_the_terminal(terminal, write, offset, width):
    write("a.txt", "x" * 100 + "\n")
    shown = terminal(f"hlview -P -t dark --wrap=character --terminal-width={offset} a.txt", size=(40, 24))
    assert shown.exit_status() == 0
    assert len(re.search(rb"x+", shown.output)[0]) == width


@needs("cpp")
@pytest.mark.parametrize("flags", ["-UX -DX", "-DX -UX", "-DX -UX -DX=2", "-U X -D X -U X"])
def test_the_later_of_define_and_undefine_wins(hlview, write, flags):
    name = write("a.c", "#ifdef X\nyes\n#endif\n")
    is_live = "yes" in subprocess.run(["cpp", *flags.split(), name], capture_output=True, text=True).stdout
    assert hlview("--format=json", *flags.split(), name).class_of("yes") == ("text" if is_live else "inactive")


def test_nothing_that_is_asked_for_is_dropped(hlview, write):
    name = write("k.cu", "void a() {}\nvoid b() {}\nvoid c() {}\n")
    assert hlview("-k", "a", "-k", "c", name).plain == "void a() {}\nvoid c() {}\n"
    one_missing = hlview("-k", "gone", "-k", "c", name)
    assert (one_missing.status, one_missing.plain, "'gone'" in one_missing.err) == (1, "void c() {}\n", True)
    for arguments in ("--explain barrier --explain min", "--outline --resources", "--file-name a --file-name b k.cu"):
        assert hlview(*arguments.split(), name).status == 2
