"""What a database's compiler settles, against that compiler's own preprocessor."""

import json
import re
import shutil
import subprocess

import pytest
from support import require, wheel_tool
from support.preprocessing import dimmed_lines

from hlview.base.settings import Settings
from hlview.structure.preprocessor.builds import FEATURES_OF_20

OF_ANY_HOST = ["defined(__clang__)", "defined(__GNUC__)", "__GNUC__ == -1", "defined(_OPENMP)", "__cplusplus > 201402L"]
OF_ANY_HOST += ["__has_include(<no_such/library.h>)"]
BEFORE_20 = [f"defined({name})" for name in FEATURES_OF_20]
OF_NVCC = [
    "__CUDACC_VER_MAJOR__ > 12", "__CUDACC_VER_MINOR__ > 2", "CUDART_VERSION >= 13030", "defined(__CUDACC_RDC__)",
    "defined(__CUDACC_DEBUG__)", "defined(__CUDACC_EXTENDED_LAMBDA__)", "defined(__CUDACC_RELAXED_CONSTEXPR__)",
]  # fmt: skip


@pytest.fixture
def undecided(write, folder):
    """The conditions that hlview leaves open. It must agree with the compiler on the rest."""

    def run(command, conditions, name="k.cpp", head="#include <version>\n", settings=None):
        groups = (f"#if {each}\nyes_{n};\n#else\nno_{n};\n#endif\n" for n, each in enumerate(conditions))
        lines = (head + "".join(groups)).split("\n")
        write(name, "\n".join(lines))
        write("compile_commands.json", json.dumps([{"directory": str(folder), "file": name, "arguments": command}]))
        output = subprocess.run([*command, "-E", name], capture_output=True, text=True, check=True).stdout
        numbers = dimmed_lines(name, settings or Settings(compile_commands="compile_commands.json"))
        dimmed = {lines[number - 1] for number in numbers}
        assert not dimmed & set(re.findall(r"(?:yes|no)_\d+;", output))
        return [each for n, each in enumerate(conditions) if not dimmed & {f"yes_{n};", f"no_{n};"}]

    return run


@pytest.mark.parametrize("name", ["g++", "c++", "clang++-16"])
def test_a_host_compiler_and_its_standard(undecided, name):
    require(shutil.which(name), "needs the compiler")
    assert undecided([shutil.which(name), "-std=c++17"], OF_ANY_HOST[:5] + BEFORE_20) == []
    assert undecided([shutil.which(name), "-std=c++20", "-fopenmp"], ["_OPENMP", "__cpp_concepts"]) != []


def test_what_only_other_compilers_and_libraries_define(undecided):
    require(shutil.which("g++"), "needs the compiler")
    names = "_M_X64 _MSVC_STL_VERSION _CPPRTTI _NVHPC_STDPAR_OPENMP _DEBUG _GLIBCXX_DEBUG _LIBCPP_VERSION".split()
    conditions, head = [f"defined({name})" for name in names], "#include <vector>\n#include <cassert>\n"
    assert undecided([shutil.which("g++")], conditions, head=head) == []
    assert undecided([shutil.which("g++"), "-D_DEBUG", "-D_GLIBCXX_DEBUG"], conditions, head=head) == []


def test_options_that_turn_a_feature_on_leave_it_open(undecided):
    require(shutil.which("g++"), "needs the compiler")
    assert undecided(["g++", "-std=c++17", "-fconcepts"], BEFORE_20[:2]) == ["defined(__cpp_concepts)"]


@pytest.mark.parametrize("options", [[], ["-rdc=true", "-G", "--extended-lambda", "-expt-relaxed-constexpr"]])
def test_nvcc_gives_its_release_without_being_run(undecided, options):
    command = [wheel_tool("nvcc"), "-arch=sm_90", "-std=c++17", *options]
    assert undecided(command, OF_ANY_HOST + OF_NVCC, "k.cu", head="") == []


def test_a_header_among_the_compilers_own_is_not_taken_for_absent(undecided):
    require(shutil.which("g++"), "needs the compiler")
    assert len(undecided([shutil.which("g++")], ["__has_include(<quadmath.h>)", "__has_include(<tr2/ratio>)"])) == 2


def test_a_compiler_for_another_system_says_nothing_of_this_one(undecided):
    require(shutil.which("clang-16"), "needs the compiler")
    command = ["clang-16", "--target=x86_64-w64-mingw32"]
    assert undecided(command, ["defined(_WIN32)"], head="") == ["defined(_WIN32)"]


def test_opencl_extensions_for_an_amd_gpu_are_clangs(undecided):
    require(shutil.which("clang-16"), "needs the compiler")
    command = ["clang-16", "-cl-std=CL2.0", "-target", "amdgcn-amd-amdhsa", "-mcpu=gfx90a", "-nogpulib"]
    conditions = [f"defined(cl_{name})" for name in ("khr_fp16", "khr_subgroup_shuffle", "khr_subgroups", "intel_x")]
    settings = Settings(arch="gfx90a", exact=True)
    assert undecided(command, conditions, "k.cl", "", settings) == ["defined(cl_khr_subgroups)"]
