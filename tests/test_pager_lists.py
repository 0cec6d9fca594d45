"""Prompts, lists and the tree, which are Textual's own widgets, driven in the order of the keys."""

import re

from support import pilot

page = pilot.page

ALIASES = "struct Traits {\n" + "".join(f"  using Alias{number} = int;\n" for number in range(60)) + "};\n"
LONG = "".join(
    f"__device__ void a_name_that_goes_on_and_on_and_on_and_on_before_it_says_{end}() {{}}\n" for end in "xy"
)


def chosen(session):
    selected = session.pager.palette.styles["panel.selected"].bgcolor
    rows = ("".join(each.text for each in strip if each.style.bgcolor == selected) for strip in session.strips)
    return "".join(rows).split()


def test_the_outline_fits_nests_and_has_kernels_first(page, write):
    write("a.cu", LONG + ALIASES + "__global__ void only() {}\n")
    session = page("a.cu").keys("o")
    assert chosen(session) == ["65", "kernel", "only"]
    assert session.lines[2].endswith("it_says_x") and "…" in session.lines[2][30:]
    assert session.lines[5].index("type") == session.lines[4].index("type") + 2
    assert chosen(session.keys(*["<pagedown>"] * 5)) == ["50", "type", "Alias46"]
    assert session.keys("<tab>", "<enter>").cursor == 65
    assert page("a.cu", size=(160, 50)).keys("o").text.count("…") == 0


def test_the_mouse_in_a_long_list(page, write):
    session = page(write("a.cu", ALIASES), size=(80, 10)).keys("o", *["<pagedown>"] * 4)
    assert chosen(session.mouse(("wheel", 70, 4)))[-1] == "Alias40"
    number, _, name = session.lines[3].split()[-3:]
    assert session.click(70, 3).cursor == int(number)
    assert name in session.text and session.pager.mode is None


def test_a_list_too_long_to_sift_at_once_gives_the_same_answers(page, write):
    names = [f"a_tile_{number}" for number in range(9000)] + ["tile"]
    session = page(write("a.cu", "".join(f"void {name}() {{}}\n" for name in names)))
    assert session.keys("otile", "<enter>").cursor == 9001
    session.keys("o_899").until(f"1/{sum(bool(re.search('8.*9.*9', name)) for name in names)}\n")
    assert chosen(session.keys("<backspace>", "<backspace>", "8", "<down>"))[-1] == "a_tile_880"


def test_the_mouse_in_the_tree(page, write):
    session = page("n.cu", write("b.cu", "int other;\n"), size=(120, 24))
    assert session.mouse(("down", 2, 1), ("up", 2, 1), "y").app.clipboard == "int other;\n"


def test_editing_in_a_prompt_keeps_the_order_of_keys(page):
    session = page("n.cu").keys("/ne7", "<home>", "li", "<end>", "<backspace>", "12 x", "<ctrl+w>", "<left>")
    assert session.status.startswith("/line12 ")
    cursor = session.pager.palette.styles["status match.current"]
    assert [each.text for each in session.strips[-1] if each.style == cursor] == [" "]
    assert session.keys("<delete>", "<enter>", "n").cursor == 120


def test_a_paste_goes_into_a_field_or_nowhere(page):
    session = page("n.cu").paste("quick G\n")
    assert (session.app.is_running, session.top) == (True, 1)
    assert session.keys("m").paste("a").keys("<escape>").pager.marks == {}
    assert session.keys("/").paste("line77\n").status.startswith("/line77")
    assert session.paste("\x1b[2J[b]").status.startswith("/line77␛[2J[b]")
    assert chosen(session.keys("<escape>", "t").paste("nord\n")) == ["nord"]


def test_lines_picked_by_feature_name_their_function(page):
    assert page("reduce.cu").keys("Xsync", "<enter>").lines[0].split()[:3] == ["35", "reduce", "__syncthreads();"]


def test_symbols_are_listed_at_once_and_searched_for_while_typing(page, write):
    write(".hlview.toml", "")
    write("twin.cl", "\n\nkernel void scale() {}\n")
    write("far.cu", "namespace deep {\nvoid shuffle_rows() {}\n}\nvoid shuffle() {}\n")
    session = page(write("a.cu", "__global__ void scale() {}\nvoid show_unused_file_flags_here() {}\n")).keys("T")
    assert [line.split()[0] for line in session.lines[13:16]] == ["a.cu:1", "twin.cl:3", "a.cu:2"]
    assert "far.cu:4" in session.keys("shuffle").lines[13]
    assert session.keys("<escape>").pager.path == "a.cu"
    # A name here has these letters in order, but enter waits for the project's answer.
    assert (session.keys("Tshuffle", "<enter>").pager.path, session.cursor) == ("far.cu", 4)
    assert session.keys("<ctrl+o>", "Tdeep::shuffle", "<enter>").cursor == 2


def test_a_kernel_is_found_without_its_usual_prefix(page, write):
    session = page(write("a.cl", "\nvoid norm_part() {}\nkernel void kernel_norm_rows() {}\n"))
    assert session.keys("Tnorm").keys("<enter>").cursor == 3


def test_on_a_narrow_screen_the_tree_makes_way_for_a_symbol(page):
    session = page(".").keys("Twarp_sum", "<enter>")
    assert (session.pager.path, session.pager.tree.is_visible) == ("reduce.cu", False)


def test_features_are_found_by_what_they_are(page, write):
    session = page(write("a.cu", "void f() {\n  __shared__ int a;\n  __syncthreads();\n}\n"))
    assert session.keys("Xbarrier", "<enter>").numbers == [3]


def test_the_file_finder_knows_the_project_of_a_single_file(page, write):
    write(".hlview.toml", "")
    write("include/common.cuh", "int common;\n")
    session = page(write("src/k.cu", "int k;\n")).keys("<ctrl+t>")
    assert session.lines[13].strip() == "src/k.cu"
    assert "int common;" in session.keys("<escape>", "<ctrl+t>", "common", "<enter>").text


def test_a_use_is_in_view_however_much_comes_before_it(page, write):
    body = "void a_function_with_a_long_name() { float a_long_name_for_a_variable = 1 + wanted(2); }\n"
    session = page(write("a_file_with_a_long_name.cu", "int wanted(int);\n" + body)).keys("/wanted", "<enter>", "U")
    assert any(" call " in line and "wanted(2)" in line for line in session.lines)


def test_help_begins_with_the_keys_for_here_and_turns_by_screens(page, write):
    session = page(write("a.diff", "--- a/x.cu\n+++ b/x.cu\n@@ -7 +7 @@\n-a;\n+b;\n")).keys("h")
    assert session.lines[2] == " Here" and "side by side" in session.text and "To begin with" in session.text
    last = session.lines[-2]
    assert session.keys(" ").lines[1] == last
    assert page("n.cu").keys("h").lines[2] == " To begin with"
