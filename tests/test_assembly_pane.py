"""Source beside its assembly, in the pager."""

import os
import random
import re
import shutil

import pytest
from support import compilers, pilot, require
from support.hanging import hanging_tools

from hlview.toolchain.comparing import essence
from hlview.tui.model.assembly import Assembly

page = pilot.page
WIDE = (160, 50)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """The tests that edit nothing read this one file, so that it is compiled once."""
    require(compilers.has_cuda(), "needs NVIDIA's tools: pip install '.[cuda]'")
    folder = tmp_path_factory.mktemp("pane")
    (folder / "inlined.cuh").write_text(compilers.HEADER)
    (folder / "kernels.cu").write_text(compilers.KERNELS)
    compilers.nvidia("nvcc", "-arch=sm_80", "-lineinfo", "-cubin", "--keep", "kernels.cu", folder=folder)
    return folder


@pytest.fixture
def kernels(shared, monkeypatch):
    monkeypatch.chdir(shared)
    return "kernels.cu"


@pytest.fixture
def opencl(write):
    """clang answers in a tenth of nvcc's time."""
    require(compilers.has_rocm(), "needs: apt install clang-16 rocm-device-libs")
    write("size.h", "#define SIZE 64\n")
    body = "local int t[SIZE];\nt[*p] = 1;\nbarrier(CLK_LOCAL_MEM_FENCE);\n*p = t[0];\n"
    return write("k.cl", f'#include "size.h"\nkernel void k(global int* p) {{\n{body}}}\n')


def marked(pane):
    text = pane.document.text
    return [text[index].strip() for index in range(len(text)) if index in pane.buffer.tints.get("assembly", ())]


def test_the_panes_follow_each_other_into_a_header(page, kernels):
    session = page(kernels, size=WIDE).keys("27ga")
    assert "Instantiations of scale" in session.text
    source, assembly = session.keys("float", "<enter>").pager.panes
    assert "scale<float, 64> · sm_80 SASS" in session.lines[0] and "shared 256" in session.status
    assert [line.split(".")[0] for line in marked(assembly)] == ["BAR"]
    assert re.search(r"27 +1i +\d+r +__syncthreads", session.text)
    assert any(line.startswith("FFMA") for line in marked(session.keys("k").pager.panes[1]))
    session.keys("<tab>", "/FFMA", "<enter>")
    assert (source.buffer.path, marked(source)) == ("inlined.cuh", ["return x * x + BIAS;"])
    assert "inlined.cuh:3 ← kernels.cu:26" in session.status
    session.keys("D", "<down>", "<enter>")
    assert (session.pager.path, session.cursor) == ("kernels.cu", 26)
    session.keys("a")
    assert "sm_80 PTX" in session.lines[0] and any(line.startswith("fma.") for line in marked(assembly))
    session.keys("<tab>", "c")
    assert not re.search(r"\d+i ", session.text) and not marked(source)


def test_spills_show_in_the_gutters_and_the_outline(page, kernels):
    session = page(kernels, size=WIDE).keys("16ga")
    assert re.search(r"16 +\d+i +\d+r +\d+s +for", session.text)
    assert re.search(r"crowded +64 regs, spills", session.keys("o").text)
    assert "staged · sm_80 SASS" in session.keys("<escape>", "5ga").lines[0]  # The kernel that calls this function.


def test_two_instantiations_are_compared(page, kernels):
    session = page(kernels, size=WIDE).keys("27ga").keys("float", "<enter>").keys("~double", "<enter>")
    assert "shared 256 → 32768" in session.status
    changed = [line for line in session.pager.document.text if re.match(r"[-+] ", line)]
    assert any("F2F" in line for line in changed) and not any("BAR" in line for line in changed)
    assert "⇄" not in session.keys("a").lines[0]


@pytest.mark.parametrize(
    ("first", "second", "are_alike"),
    [
        ("@P0 FFMA R1, R2.reuse, UR4, c[0x0][0x160] ;", "@P2 FFMA R9, R7, UR6, c[0x0][0x210] ;", True),
        ("LDG.E R4, [R2.64] ;", "LDG.E R5, desc[UR4][R8.64] ;", True),
        ("BRA `(.L_x_1) ;", "BRA `(.L_x_22) ;", True),
        ("@%p1 bra $L__BB0_3;", "@%p4 bra $L__BB1_7;", True),
        ("global_load_dword v1, v[2:3], s[0:1]", "global_load_dword v7, v[4:5], s[8:9]", True),
        ("cvt.s32.s16 %r1, %rs1;", "cvt.s64.s16 %r1, %rs1;", False),
        ("ld.global.v2.f32 %f1, [%rd1];", "ld.global.v4.f32 %f1, [%rd1];", False),
        ("LDG.E.S8 R4, [R2.64] ;", "LDG.E.S16 R4, [R2.64] ;", False),
        ("IADD3 R1, R1, 0x4, RZ ;", "IADD3 R1, R1, 0x8, RZ ;", False),
    ],
)
def test_a_comparison_ignores_only_addresses_and_register_numbers(first, second, are_alike):
    assert (essence(first) == essence(second)) == are_alike


def test_an_edit_says_what_changed(page, opencl, write):
    session = page(opencl, size=WIDE).keys("5ga")
    assert "s_barrier" in marked(session.pager.panes[1])
    assert "the same code" in session.keys("R").status
    write("size.h", "#define SIZE 8192\n")
    assert "LDS 256 → 32768 · waves 8 → 2" in session.keys("<tab>", "R").status
    assert "gfx90a → gfx1030" in session.keys("A", "gfx1030", "<enter>").status
    assert "k · gfx90a ⇄ gfx1030" in session.keys("~", "<enter>").lines[0]


def test_an_edit_says_that_a_kernel_out_of_view_now_spills(page, shared, write):
    write("inlined.cuh", compilers.HEADER)
    session = page(write("k.cu", compilers.KERNELS.replace("(1024)", "(64)")), size=WIDE).keys("34ga")
    write("k.cu", compilers.KERNELS)
    assert "another now spills (i) · the same code" in session.keys("R").status


def test_a_file_that_changed_on_disk_is_read_again_first(page, opencl, write, folder):
    session = page(opencl, size=WIDE)
    write(opencl, "\n\n" + (folder / opencl).read_text())
    assert "s_barrier" in marked(session.keys("a").keys("/barrier", "<enter>").pager.panes[1])
    assert re.search(r"7 +\d+i +\d+r +barrier", session.text)


def test_errors_open_as_locations_and_a_mended_file_compiles_again(page, opencl, write):
    session = page(opencl, size=WIDE).keys("5ga")
    write("size.h", "\n#define SIZE 64\nint broken = nowhere;\n")
    session.keys("R")
    assert "could not compile" in session.status and "out of date" in session.text
    session.keys("<enter>")
    assert (os.path.basename(session.pager.path), session.cursor) == ("size.h", 3)
    write("size.h", "#define SIZE 128\n")
    assert "LDS 256 → 512" in session.keys("R").status


def test_mending_the_first_error_goes_on_to_the_assembly(page, opencl, write):
    write("size.h", "#define SIZE 64\nint broken = nowhere;\n")
    session = page(opencl, size=WIDE).keys("5ga")
    assert "size.h:2:14: error" in session.text
    write("size.h", "#define SIZE 64\n")
    session.keys("a")
    assert [pane.buffer.title.split()[0] for pane in session.pager.panes] == ["k.cl", "k"]
    assert "s_barrier" in marked(session.pager.panes[1])


def test_the_flag_that_was_missing_goes_on_to_the_assembly(page, opencl, write):
    write("size.h", "")
    session = page(opencl, size=WIDE).keys("5ga")
    assert "undeclared identifier 'SIZE'" in session.text
    assert "LDS 128" in session.keys("A-DSIZE=32", "<enter>").status
    assert "instructions" in session.keys("A--compiler-flag -O0", "<enter>").status and "→" in session.status


def test_a_header_is_compiled_through_a_source(page, shared, write):
    write("t.cuh", "template <int N> __global__ void k(int* p) {\n    *p = N;\n}\n")
    write("all.cuh", '#include "t.cuh"\n')
    write("seven.cu", '#include "all.cuh"\ntemplate __global__ void k<7>(int*);\n')
    session = page("t.cuh", size=WIDE).keys("2ga")
    assert "Compile it through" in session.text and "seven.cu" in session.text
    assert "k<7> · sm_80 SASS" in session.keys("<enter>").lines[0]
    assert any(line.startswith("STG") for line in marked(session.pager.panes[1]))


def test_a_missing_package_is_named_before_any_source_is_offered(page, opencl, write):
    write("inner/t.h", '#include "../up/all.h"\nkernel void k() {\n}\n')
    write("up/all.h", "#include <hip/no_such_part.h>\n")
    write("inner/uses.cl", '#include "t.h"\n')
    text = " ".join(page("inner/t.h", language="opencl", size=WIDE).keys("2ga").lines)
    assert "for up/all.h:1; get it with" in text and "Compile it through" not in text


def test_a_long_list_of_kernels_fills_between_keys(page, opencl, write):
    write(opencl, "".join(f"kernel void k{number}() {{}}\n" for number in range(450)))
    session = page(opencl, size=WIDE).keys("a").keys("ik449", "<enter>")
    assert "k449 · gfx90a GCN" in session.lines[0]
    assert "the same instructions" in session.keys("~k448", "<enter>").status


def test_a_ptx_file_links_to_its_source(page, kernels):
    session = page("kernels.ptx", size=WIDE).keys("/div.rn", "<enter>", "a")
    assert marked(session.pager.panes[1]) == ["return kept[i] / p[3];"]
    assert "staged · sm_80 SASS" in session.keys("/ld.shared.f32.*stage", "<enter>", "a").text


def test_a_binary_is_disassembled_on_demand(terminal, shared):
    shutil.copy2(shared / "kernels.cubin", "k.cubin")
    screen = terminal(["hlview", "k.cubin"], size=WIDE).until("enter disassembles")
    screen.send("/staged\r\r").until("staged · sm_80 SASS").send("/BAR\r").until("kernels.cu:35")
    screen.until(lambda _: re.search(r"35 +1i .*__syncthreads", screen.text))
    screen.send("\t13ga").until("crowded · sm_80 SASS")
    assert "compiling" not in screen.output.decode()
    assert screen.send("q").exit_status() == 0


def test_a_binary_opens_among_other_files(terminal, shared):
    screen = terminal(["hlview", str(shared / "kernels.cu"), str(shared / "kernels.cubin")], size=WIDE)
    screen.until("CUDA").send(":n").until("enter disassembles").send("j\r").until("SASS").send("q")
    assert screen.exit_status() == 0


def test_a_long_listing_is_paged(terminal, opencl):
    screen = (
        terminal(["hlview", "--asm", "gcn", "blur.cl"]).until("VGPRs 24").send("/16 +barrier\r").until("barrier(CLK")
    )
    assert screen.cell("barrier(CLK").fg != screen.cell("(CLK").fg
    assert screen.send("q").exit_status() == 0


@pytest.mark.parametrize("keys", ["\x1b", "q"])
def test_keys_work_while_a_compiler_hangs_and_can_end_it(terminal, opencl, write, folder, keys):
    (temporary := folder / "temporary").mkdir()
    source = write("hung.cl", pilot.NUMBERED)
    variables = hanging_tools(folder) | {"TMPDIR": str(temporary)}
    screen = terminal(["hlview", source], **variables).until("OpenCL").send("a").until("compiling")
    screen.until(lambda _: compilers.working_in(temporary)).send("G").until("line300").send(keys)
    screen.until(lambda _: not compilers.working_in(temporary) and not list(temporary.iterdir()))


@pytest.mark.parametrize("seed", range(int(os.environ.get("HLVIEW_MONKEYS", "1"))))
def test_any_keys_keep_the_panes_in_order(page, opencl, write, seed):
    generator = random.Random(seed)
    write("inner.h", "int twice(int x) {\n    return x * x;\n}\n")
    keys = [*"aaaaii~~DRRcsMjjkkGgoZ", "<tab>", "<tab>", "<enter>", "<enter>", "<escape>", "<down>", "<ctrl+o>"]
    two = '#include "inner.h"\nkernel void k(global int* p) {\n*p = twice(*p);\n}\n'
    two += "kernel void l(global int* p) { *p = 2; }\n"
    session = page(write("two.cl", two), size=generator.choice(((80, 24), WIDE))).keys("3ga")
    for _ in range(25):
        if generator.random() < 0.15:
            write("two.cl", generator.choice((two, "\n\n" + two, two + "wrong", two.replace(" k(", " m("), "")))
        session.keys(*generator.choices(keys, k=3), waits=False)
    session.keys("<escape>", "<escape>")
    state = session.pager.state(Assembly)
    assert state.shown is None or any(pane.buffer in (state.buffer, state.comparison) for pane in session.pager.panes)
