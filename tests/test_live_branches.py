"""Dimming through headers, flags and databases."""

import json
import os
import random
import re
import subprocess

import pytest
from support import needs
from support.preprocessing import dimmed_lines

from hlview.base.settings import Settings
from hlview.errors import InputError
from hlview.project.flags import flags_for
from hlview.project.includes import files_included, include_folders, includes_of
from hlview.project.roots import project_root


@pytest.fixture
def dead(write):
    """The names of the calls, such as `a();`, that are dimmed."""

    def run(text, name="k.cu", **settings):
        lines = text.split("\n")
        numbers = sorted(dimmed_lines(write(name, text), Settings(**settings)))
        return " ".join(found for number in numbers for found in re.findall(r"(\w+)\(\);", lines[number - 1]))

    return run


def either(condition):
    return f"#if {condition}\nyes();\n#else\nno();\n#endif\n"


@pytest.mark.parametrize(
    ("text", "dimmed"),
    [
        ("#if 0\na();\n# /* done */ endif\nb();\n", "a"),
        ("#if 0\na();\n#en\\\ndif\nb();\n", "a"),
        ("#if 0\nsee the #if above\n#endif\nb();\n", ""),
        ("#if 0 /* a\n*/ || 1\na();\n#endif\n", ""),
        ('#define A 1\n#pragma push_macro("A")\n#undef A\n#pragma pop_macro("A")\n' + either("A"), "no"),
        ('#define A 1\n_Pragma("push_macro(\\"A\\")")\n#undef A\n_Pragma("pop_macro(\\"A\\")")\n' + either("A"), ""),
        ("#define F(x) x || 1\n" + either("0 && F(0)"), "no"),
        ("#ifdef U\n#define B 0 || 1\n#endif\n" + either("0 && B"), ""),
        ("#define B " + "0 || " * 60 + "1\n" + either("0 && B"), "no"),
        ("#ifdef U\n#define W 32\n#else\n#define W 64\n#endif\n" + either("W >= 32") + either("W == 32"), "no"),
        ("#define J(a, b) a##b\n#define X(a, b) J(a, b)\n#define V_1 1\n" + either("X(V_, U) && 0 + 1"), ""),
        (
            '#define S 0\nauto s = R"(\n__global__ void k() {\n#if S\na();\n#endif\n}\n#define T 0\n)";\n'
            + either("T"),
            "",
        ),
    ],
)
def test_live_code_stays_live(dead, text, dimmed):
    assert dead(text, arch="sm_90") == dimmed


@pytest.mark.parametrize("opener", ["#if 0", "#  if 0", "%:if 0", "#/**/if 0", "#i\\\nf 0"])
def test_the_first_conditional_may_come_after_many_blocks(dead, opener):
    start = "#include <a.h>\n#define A 1\nlive();\n" * 2000
    assert dead(f"{start}{opener}\na();\n#else\nb();\n#endif\nc();\n") == "a"


def test_a_kernel_string_has_the_flags_and_its_own_macros(dead):
    kernel = "__global__ void k() {\n#define N 2\n#if N < M\na();\n#endif\n}\n"
    assert dead(f'source = """\n{kernel}"""\n', "k.py", defines=("M=1",)) == "a"


def test_a_later_string_may_follow_an_earlier_one(dead):
    text = 'auto a = R"(\n#define ON 1\n__device__ void f() {}\n)";\nauto b = R"(\n__global__ void k() {}\n'
    assert dead(text + either("ON") + ')";\n', exact=True) == ""


@pytest.mark.parametrize(
    ("settings", "dimmed"),
    [({}, ""), ({"arch": "sm_90"}, "no"), ({"defines": ("X",)}, "no"), ({"exact": True}, "no yes")],
)
def test_what_the_flags_allow(dead, write, settings, dimmed):
    write("h.h", "#ifndef H_H\n#define H_H\n#undef FAST\n#define FAST 1\n#endif\n")
    assert dead('#define FAST 0\n#include "h.h"\n' + either("FAST") + either("NOWHERE"), **settings) == dimmed


def test_with_no_flag_no_header_is_opened_and_nothing_more_is_imported(shell, write):
    write("k.cu", '#include "h.h"\n#if 0\n#endif\n#if A\n#endif\n')
    shell("hlview k.cu")
    modules = shell("PYTHONPROFILEIMPORTTIME=1 hlview k.cu").err
    assert set(re.findall(r"hlview\.(?:project|structure\.preprocessor)\.(\w+)", modules)) <= {
        "reading",
        "branches",
        "conditional_start",
        "given",
    }


@pytest.mark.parametrize(
    "name", ["CUDART_VERSION", "INT_MAX", "__GNUC__", "__CUDACC_VER_BUILD__", "CUBLAS_VERSION", "M_PI", "_GNU_SOURCE"]
)
def test_exact_flags_leave_the_toolkits_macros_unknown(dead, name):
    assert dead("#include <cublas_v2.h>\n#include <vector>\n" + either(f"defined({name})"), exact=True) == ""


def test_an_architecture_bounds_the_release_of_nvcc(dead):
    since = "__CUDACC_VER_MAJOR__ > 11 || (__CUDACC_VER_MAJOR__ == 11 && __CUDACC_VER_MINOR__ >= 8)"
    assert [dead(either(since), exact=True, arch=arch) for arch in ("sm_80", "sm_90")] == ["", "no"]


def test_a_missing_header_is_reported_and_leaves_doubt(hlview, write):
    write("k.cu", "#define A 0\n" + either("A") + '#include "gone.h"\n' + either("A") + either("__CUDA_ARCH__ < 800"))
    result = hlview("--exact", "--arch=sm_90", "--format=json", "k.cu")
    assert [line["line"] for line in result.objects if line["spans"][0][0] == "inactive"] == [3, 14]
    assert (result.status, result.err.count("\n")) == (0, 1)
    assert 'k.cu:7: "gone.h" was not found' in result.err


def test_headers_that_no_condition_follows_are_not_followed(hlview, write):
    write("h.h", '#include "deep.h"\n')
    errors = hlview("--exact", write("k.cu", '#include "h.h"\n#include "gone.h"\n')).err
    assert "gone.h" in errors and "deep.h" not in errors


def test_a_missing_header_may_define_the_other_vendors_architecture(dead):
    assert dead('#include "gone.h"\n' + either("__CUDA_ARCH__") + either("__gfx90a__"), arch="gfx90a") == "no"


@needs("clang-16")
@pytest.mark.parametrize("arch", ["gfx803", "gfx90a", "gfx940", "gfx1030", "gfx1100", "gfx906:xnack+"])
@pytest.mark.parametrize("suffix", ["hip", "cl"])
def test_amd_architectures_set_what_clang_sets(dead, write, arch, suffix):
    names = (
        "__gfx90a__ __gfx1100__ __GFX8__ __GFX9__ __GFX10__ __GFX11__ __AMDGCN__ __HIP_DEVICE_COMPILE__ __CUDA_ARCH__"
    )
    conditions = [*names.split(), "__HIPCC__", "__AMDGCN_WAVEFRONT_SIZE == 64"]
    text = "".join(f"#if {each}\ny{number}();\n#else\nn{number}();\n#endif\n" for number, each in enumerate(conditions))
    hip = ["--cuda-device-only", f"--offload-arch={arch}", "-nogpuinc"]
    target = hip if suffix == "hip" else ["-target", "amdgcn-amd-amdhsa", f"-mcpu={arch}", "-cl-no-stdinc"]
    command = ["clang-16", "-E", "-P", "-nogpulib", *target, write(f"k.{suffix}", text)]
    live = re.findall(r"[yn]\d+", subprocess.run(command, capture_output=True, text=True, check=True).stdout)
    assert dead(text, f"k.{suffix}", arch=arch).split() == [
        each for each in re.findall(r"[yn]\d+", text) if each not in live
    ]


@pytest.mark.parametrize(
    ("directive", "settings"),
    [
        ("#include <lib/on.h>", {"include": ("src/deep",)}),
        ("#include <lib/on.h>", {}),
        ('#include "on.h"', {}),
        ("#include QUOTED(FOLDER/on.h)", {}),
        (
            "#define Q(x) #x\n#define QUOTED(x) Q(x)\n#include QUOTED(FOLDER/on.h)",
            {"defines": ("FOLDER=src/deep/lib",)},
        ),
        ("#ifdef U\n#define H <lib/on.h>\n#else\n#define H <deep/lib/on.h>\n#endif\n#include H", {}),
        ('#ifdef U\n#include "on.h"\n#endif\n#include "on.h"', {}),
    ],
)
def test_ways_to_a_header(dead, write, directive, settings):
    write(
        "src/deep/lib/on.h", "\ufeff#pragma once\r\n/* #define ON 0 */\r\n#define ON \\\r\n 1\r\n".encode("utf-16-le")
    )
    assert dead(f"{directive}\n{either('ON')}", arch="sm_80", **settings) == "no"


def test_a_header_with_several_matches_is_not_guessed(hlview, write):
    write("a/on.h", "#define ON 1\n"), write("b/on.h", "#define ON 0\n")
    result = hlview("--exact", "--format=json", write("k.cu", '#include "on.h"\n' + either("ON")))
    assert "inactive" not in result.out and "matches 2 files" in result.err


def test_a_projects_namesake_is_not_the_standard_header(dead, write):
    write("util/math.h", "#define ON 1\n")
    assert dead("#include <math.h>\n" + either("ON"), exact=True) == "yes"


def test_cccl_is_read_only_for_its_own_files(dead, write):
    write("cccl/cub/config.cuh", "#define CUB_ON 1\n")
    text = "#include <cub/config.cuh>\n" + either("CUB_ON")
    assert [dead(text, name, exact=True, include=("cccl",)) for name in ("k.cu", "cccl/cub/k.cuh")] == ["", "no"]


def test_a_header_that_is_included_very_often_gives_up_only_its_own_macros(dead, write):
    write("flip.h", "#ifdef ODD\n#undef ODD\n#else\n#define ODD 1\n#endif\n")
    assert dead('#include "flip.h"\n' * 3 + either("ODD"), exact=True) == "no"
    assert dead('#include "flip.h"\n' * 100 + either("ODD") + either("OTHER"), exact=True) == "yes"


def test_a_project_may_have_a_reserved_prefix_of_its_own(dead):
    defines = "".join(f"#define _OWN_{number}\n" for number in range(20))
    assert dead(either("_OWN_X") + defines + either("_OWN_X") + either("_GLIBCXX_X"), exact=True) == "yes"


def test_include_next_and_has_include(dead, write):
    write("a/x.h", "#include_next <x.h>\n"), write("b/x.h", "#define ON 1\n")
    text = "#include <x.h>\n" + either("ON") + either('__has_include("gone.h")') + either("__has_include(<gone.h>)")
    assert dead(text, exact=True, include=("a", "b")) == "no yes"


@pytest.mark.parametrize("header", ["loop.h", "pipe.h", "/dev/zero", "binary.h", "wide0.h"])
def test_headers_that_would_never_end(hlview, write, header):
    write("loop.h", '#include "loop.h"\n#include "loop.h"\n'), write("binary.h", b"\0\1"), os.mkfifo("pipe.h")
    for level in range(40):
        write(f"wide{level}.h", f'#include "wide{level + 1}.h"\n' * 2 * (level < 39))
    result = hlview("--exact", "--format=json", write("k.cu", f'#include "{header}"\n' + either("ON")))
    assert "inactive" not in result.out and "in doubt" in result.err


def test_the_includes_of_a_file(write, folder):
    write(".git/HEAD", ""), write("inc/lib/a.h", '#include "b.h"\n#include <lib/a.h>\n'), write("inc/lib/b.h", "")
    path = write("src/k.cu", '#include <lib/a.h>\n#if 0\n#include "gone.h"\n#endif\n')
    assert project_root(path) == str(folder)
    found = [(each.line, each.path, each.is_dead) for each in includes_of(path, Settings())]
    assert found == [(1, f"{folder}/inc/lib/a.h", False), (3, None, True)]
    assert list(files_included(path, Settings())) == [f"{folder}/inc/lib/{name}.h" for name in "ab"]
    assert include_folders(path, Settings()) == (f"{folder}/inc",)


@pytest.fixture
def database(write, folder):
    def make(command, name="build/compile_commands.json", file="../src/k.cu"):
        write(".git/HEAD", "")
        entry = {
            "directory": f"{folder}/build",
            "file": file,
            "arguments" if type(command) is list else "command": command,
        }
        return write(name, json.dumps([entry]))

    return make


def test_only_harmless_flags_are_taken_from_a_database(database, write, folder):
    write("build/inc.rsp", '-I"../from file"')
    database(
        'ccache /opt/bin/nvcc -I../inc -isystem /sys -DA=1 -D "S=\\"a b\\"" -DGONE -UGONE --options-file inc.rsp -O3'
        ' "--generate-code=arch=compute_90a,code=[sm_90a]" --std c++17 -use_fast_math -maxrregcount=64 -rdc=true'
        " -ccbin ./evil -Xcompiler -DNOT -std=$(evil) -x cu -c ../src/k.cu -o k.o"
    )
    flags = flags_for(write("src/k.cu", ""), Settings(defines=("A=2",), include=("mine",)))
    assert flags.include == (f"{folder}/mine", f"{folder}/inc", f"{folder}/from file", "/sys")
    assert (flags.defines, flags.undefines, flags.archs) == (("A=2", 'S="a b"'), ("GONE",), ("sm_90a",))
    assert flags.options == ("-O3", "-std=c++17", "--use_fast_math", "-maxrregcount=64", "-rdc=true")
    assert flags.dropped == ("-ccbin", "./evil", "-Xcompiler", "-DNOT", "-std=$(evil)")


def test_a_database_makes_the_flags_exact_only_when_asked(database, dead):
    named = database(["nvcc", "-DON", "-arch=sm_80", "-c", "../src/k.cu"])
    text = either("ON") + either("OFF") + either("__CUDA_ARCH__ >= 900")
    assert dead(text, "src/k.cu") == ""
    assert dead(text, "src/k.cu", compile_commands=named) == dead(text, "src/k.cu", exact=True) == "no yes yes"
    assert dead(text, "src/k.cu", arch="sm_90") == "no no"
    assert dead(text, "src/other.cu", compile_commands=named) == ""


@pytest.mark.parametrize(
    ("arguments", "dimmed"),
    [
        ("-Xcompiler -DON", ""),
        ("-Wp,-DON", ""),
        ("@gone.rsp", ""),
        ("-Xclang -include -Xclang ../on.h", "no"),
        ("", "yes"),
    ],
)
def test_flags_that_reach_the_preprocessor_by_other_ways(database, dead, write, arguments, dimmed):
    write("on.h", "#define ON 1\n")
    assert dead(either("ON"), "src/k.cu", compile_commands=database(f"cc {arguments} ../src/k.cu")) == dimmed


def test_a_header_or_a_string_may_be_for_any_language(dead):
    text = either("defined(__HIPCC__)") + either("defined(cl_khr_subgroups)") + either("defined(__cplusplus)")
    assert dead(text, "k.h", arch="gfx90a", exact=True) == ""
    assert dead(text, "k.cpp", arch="gfx90a", exact=True) == "no yes no"
    assert dead(f'auto s = R"(\n__kernel void k() {{}}\n{text})";\n', "k.cpp", arch="gfx90a", exact=True) == ""


def test_code_for_any_of_a_databases_architectures_is_live(database, dead):
    named = database("nvcc -gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90 ../src/k.cu")
    text = either("__CUDA_ARCH__ >= 900") + either("__CUDA_ARCH__ >= 800")
    assert dead(text, "src/k.cu", compile_commands=named) == "no"


def test_a_header_borrows_the_flags_of_a_source(database, dead, write):
    named = database("nvcc -DON -I../inc ../src/k.cu")
    write("src/k.cu", "#include <first.h>\n"), write("inc/first.h", '#include "second.h"\n')
    assert dead(either("ON"), "inc/second.h", compile_commands=named) == "no"
    assert dead(either("ON"), "inc/alone.h", compile_commands=named) == ""


def test_what_a_source_defines_before_a_header_is_not_taken_for_undefined(database, dead, write):
    named = database("nvcc ../src/k.cu")
    (
        write("src/k.cu", '#include "first.h"\n#define MINE 1\n#include "second.h"\n'),
        write("src/first.h", "#define ON 1\n"),
    )
    assert dead(either("ON") + either("MINE") + either("OFF"), "src/second.h", compile_commands=named) == "yes"


@pytest.mark.parametrize("text", ["", "{", "{}", "[" * 100_000])
def test_a_broken_database(hlview, write, text):
    named = write("compile_commands.json", text)
    asked, found = hlview("--compile-commands", named, "reduce.cu"), hlview("--arch=sm_80", "reduce.cu")
    assert (asked.status, found.status) == (1, 0)
    assert named in asked.err and named in found.err and "warp_sum" in found.plain


def test_any_database_is_read_or_refused(write):
    generator = random.Random(8)
    words = [
        *"-I -D -U -x -O -arch -gencode -include --options-file @ = , \" ' \\ \0 \n \ud800 k.cu sm_90 A ..".split(" "),
        " ",
    ]

    def value():
        text = "".join(generator.choices(words, k=generator.randrange(12)))
        return generator.choice([text, text, text.split(" "), None, 3, [None], {}])

    known = 0
    for number in range(400):
        keys = generator.sample(["directory", "file", "command", "arguments"], 2)
        entries = [value(), {"file": "k.cu"} | {key: value() for key in keys}]
        try:
            flags = flags_for("k.cu", Settings(compile_commands=write(f"{number}.json", json.dumps(entries))))
        except InputError:
            continue
        known += bool(flags.database)
        assert not re.search("[\0\n]", "".join((*flags.include, *flags.defines, *flags.options)))
    assert known > 50


def test_a_circle_of_includes_is_left_at_once_and_reported_once(write):
    write("a.h", '#include "b.h"\n#include "a.h"\n')
    write("b.h", '#include "a.h"\n#include "b.h"\n')
    reports = []
    assert not dimmed_lines(
        write("k.cu", '#include "a.h"\n' + either("ON")), Settings(exact=True), report=reports.append
    )
    assert len(reports) == 1 and "circle" in reports[0]


def test_a_header_that_is_a_pipe_is_called_so(write):
    os.mkfifo("p.h")
    reports = []
    dimmed_lines(write("k.cu", '#include "p.h"\n' + either("ON")), Settings(exact=True), report=reports.append)
    assert '"p.h" is not a regular file' in reports[0]
