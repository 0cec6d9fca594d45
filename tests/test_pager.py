"""The pager's behaviour, through Textual's pilot."""

from pathlib import Path

import pytest
from support import ROOT, pilot
from support.pilot import NUMBERED

from hlview.tui.commands.all_features import topics

page = pilot.page
BINDINGS = [binding for bindings in topics().values() for binding in bindings]


def test_moving_as_in_less(page):
    session = page("n.cu")
    steps = [
        ("j", 2), ("<down>", 3), ("<enter>", 4), ("5j", 9), ("k", 8), ("<up>", 7), (" ", 30), ("f", 53), ("b", 30),
        ("d", 42), ("u", 30), ("<pagedown>", 53), ("<pageup>", 30), ("G", 278), ("g", 1), ("<end>", 278),
        ("<home>", 1), ("26g", 26), ("50%", 150), ("ma100G", 100), ("'a", 150), ("''", 100), ("999j", 278), ("999k", 1),
    ]  # fmt: skip
    assert [(keys, session.keys(keys).top) for keys, _ in steps] == steps


@pytest.mark.parametrize("arguments", ["+150 n.cu", "n.cu:150", "n.cu:150:3", "n.cu(150)"])
def test_opening_at_a_line(page, arguments):
    session = page(*arguments.split())
    assert session.lines[11].split()[0] == "150"
    assert [bool(style.bgcolor) for style in session.styles_of("int")].count(True) == 1


def test_opening_at_a_pattern_and_a_name_that_wins(page, write):
    assert page("+/line77", "n.cu").cursor == 77
    assert "other" in page(write("n.cu:150", "other\n")).lines[0]


def test_searching(page):
    session = page("n.cu")
    assert session.keys("/^int line25").cursor == 25
    assert session.keys("<escape>").cursor == 1
    assert "match 2/11" in session.keys("/LINE", "<ctrl+u>", "line25", "<enter>", "n").status
    assert (session.cursor, session.keys("N").cursor, session.keys("N").cursor) == (250, 25, 259)
    assert len(session.styles_of("line25")) == 10
    assert "not found" in session.keys("/Line25", "<enter>").status
    assert session.keys("?", "<up>", "<up>", "<enter>").cursor == 258


def test_an_invalid_pattern_is_literal_and_a_slow_one_gives_up(page, write):
    session = page(write("a.cu", "x\n" * 50 + "a[i] = 1;\n" + "a" * 50 + "!\n"))
    assert session.keys("/a[i", "<enter>").cursor == 51
    assert "too long" in session.keys("/(a|aa)+$", "<enter>").status
    assert "not found" in session.keys("/((a{999}){999}){999}", "<enter>").status


def test_the_word_under_the_cursor_and_filtering(page):
    session = page("reduce.cu:12")
    assert session.keys("/FULL", "<enter>", "*").cursor == 16
    assert [line.split()[0] for line in session.keys("&^#", "<enter>").lines[:-1] if line] == [
        "2",
        "3",
        "5",
        "11",
        "13",
    ]
    assert "constexpr" in session.keys("&", "<enter>").text


def test_wrapping_numbers_and_wide_text(page, write):
    session = page(write("a.cu", "\t核😀\tx\n" + "a" * 40 + "end\n"), size=(30, 6))
    assert session.lines[:3] == ["  1          核😀    x", "  2  " + "a" * 25, "     " + "a" * 15 + "end"]
    assert session.keys("S#").lines[1:3] == ["a" * 30, ""]
    assert session.keys("<right>").lines[:2] == [" x", "a" * 25 + "end"]
    session.keys("<left>").do(lambda pilot: pilot.resize_terminal(50, 6)).settle()
    assert session.lines[1] == "a" * 40 + "end"
    assert {strip.cell_length for strip in session.strips} == {50}


def test_brackets_in_comments_do_not_match(page, write):
    session = page(write("a.cu", "f(a, /* ) */\n  (b));\n"))
    assert session.keys("w").styles_of(")")[-1].bgcolor
    assert session.keys("%").pager.view.cursor == (1, 5)


def test_the_theme_picker_previews_restores_and_saves(page):
    session = page("reduce.cu")
    scan, before = session.pager.document.scan, session.styles_of("__device__")
    assert session.keys("tmonok").styles_of("__device__") != before
    assert session.keys("<escape>").styles_of("__device__") == before
    assert "nord" in session.keys("tnord", "<enter>").status
    session.keys("tlight", "<ctrl+s>")
    assert Path(".config/hlview/config.toml").read_text() == 'theme = "light"\n'
    assert session.styles_of("__device__")[0].bgcolor.number == 231
    assert session.pager.document.scan is scan


def test_help_has_every_binding(page):
    text = page("n.cu", size=(80, 200)).keys("<f1>").text
    assert all(binding.help in text for binding in BINDINGS)
    manual = (ROOT / "docs" / "keys.md").read_text(encoding="utf-8")
    assert [binding.help for binding in BINDINGS if binding.help not in manual] == []
    keys = [key for binding in BINDINGS if not binding.when for key in binding.keys]
    assert len(keys) == len(set(keys))


def test_several_files_remember_their_positions(page, write):
    session = page("n.cu", *(write(f"{name}.cu", name) for name in "abcd"), size=(120, 24))
    assert "(5/5)" in session.keys("100g:n:n:n:n").status
    assert "line100;" in session.keys("4:p").lines[0]


def test_browsing_a_folder(page, write):
    write("src/.gitignore", "*.o\n")
    write("src/deep/[b]scan.cu", "int scanned;\n")
    write("src/scan.o", "")
    write("src/top.cl", "int top;\n")
    session = page("src")
    assert [line.split()[-1] for line in session.lines[:3]] == ["deep", ".gitignore", "top.cl"]
    assert "int top;" in session.keys("G", "<enter>").text
    assert "scan.o" not in session.keys("<ctrl+t>", "scn").text
    assert "int scanned;" in session.keys("<enter>").text
    assert "[b]scan.cu" in session.status


def test_reloading_a_changed_truncated_or_deleted_file(page, write):
    session = page("n.cu").keys("100g")
    write("n.cu", NUMBERED.replace("int", "long"))
    assert "long line100" in session.keys("R").lines[0]
    write("n.cu", "short\n")
    assert "short" in session.keys("R").lines[0]
    Path("n.cu").unlink()
    assert "No such file" in session.keys("R").status
    assert "short" in session.keys("jG/s", "<enter>").lines[0]


def test_a_reload_reports_the_new_texts_bad_bytes_and_not_the_old(page, write):
    session = page("n.cu")
    write("n.cu", b"// \xff\n")
    assert "not valid utf-8" in session.keys("R").status
    write("n.cu", "// fine\n")
    assert "reloaded" in session.keys("R").status


def test_copying_takes_the_source_without_the_gutter(page, write):
    session = page(write("a.cu", "one\n\ttwo\nthree\n"))
    assert session.keys("Vjy").app.clipboard == "one\n\ttwo\n"
    session.do(lambda pilot: pilot.click(offset=(8, 2)))
    assert session.keys("y").app.clipboard == "three\n"


def test_the_outline_and_stepping(page):
    session = page("reduce.cu")
    assert "device warp_sum" in session.keys("]").status
    assert (session.keys("2]").cursor, session.keys("[").cursor) == (26, 20)
    assert "1 barrier" in session.keys("okernel").text
    assert "kernel reduce" in session.keys("<enter>", "jjj").status


def test_jumps_within_a_folder_and_back(page, write):
    write("p/kernels/k.cuh", "#define N 4\n" + "\n" * 40 + "__global__ void fill(int* p) {\n  p[N] = 0;\n}\n")
    write("p/main.cu", '#include "kernels/k.cuh"\nvoid f() {\n  fill<<<1, N>>>(p);\n}\n')
    session = page("p").keys("G", "<enter>")
    assert "k.cuh" in session.keys("D").status
    assert "main.cu" in session.keys("<ctrl+o>").status
    assert "k.cuh  kernel fill" in session.keys("3gD").status
    assert session.keys("/N", "<enter>", "D").cursor == 1
    session.keys("<ctrl+o>", "L")
    assert (session.pager.path, session.cursor) == ("p/main.cu", 3)


def test_opening_at_a_function(page):
    assert page("reduce.cu", kernels=("lane_id",)).cursor == 20
    assert "near it: lane_id" in page("reduce.cu", kernels=("lane",)).status


def test_features(page):
    session = page("reduce.cu")
    assert (session.keys("xwarp", "<enter>").cursor, session.keys("n").cursor) == (12, 16)
    assert [line.split()[0] for line in session.keys("Xsync", "<enter>").lines[:-1] if line] == ["35"]


@pytest.mark.parametrize(
    ("word", "shown"),
    [
        ("__syncthreads", "barrier("),
        ("u32", "mov.u32 (ptx)"),
        ("laneid", "%laneid (ptx)"),
        ("const float4 v", "__ldg (cuda)"),
    ],
)
def test_help_on_a_word(page, word, shown):
    assert shown in page("reduce.cu").keys(f"/{word}", "<enter>", "K").text


def test_changing_the_architecture(page):
    session = page("reduce.cu", size=(120, 24))
    assert not session.keys("Asm_70", "<enter>").styles_of("__reduce_add_sync")
    assert session.keys("Asm_90", "<enter>").styles_of("__reduce_add_sync")
    assert "not an architecture" in session.keys("Ax", "<enter>").status


def test_ranges_show_only_those_lines(page):
    assert [line.split()[0] for line in page("n.cu", ranges=((5, 6), (9, 9))).lines[:-1] if line] == ["5", "6", "9"]


@pytest.mark.parametrize(("text", "size"), [("", (80, 24)), ("\n", (6, 2)), ("a\x1b[2J\t核\n" * 3, (80, 24))])
def test_every_key_is_safe_on_next_to_nothing(page, write, text, size):
    session = page(write("\x1b[1m.cu", text), size=size)
    for binding in BINDINGS:
        key = binding.keys[0]
        if key not in ("q", "ctrl+z", "v"):
            session.keys(f"<{key}>" if key[0].isalpha() and len(key) > 1 else key, "<escape>")
            assert "\x1b" not in session.text
    assert session.app.is_running


def test_past_the_size_limit_it_keeps_what_it_has_and_says_so(page, write, monkeypatch):
    monkeypatch.setattr("hlview.tui.model.document.MOST_HELD", 100_000)
    session = page(write("a.cu", NUMBERED * 100))
    assert "holds at most" in session.status
    assert "int line1;" in session.lines[0]
