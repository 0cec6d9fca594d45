"""A project cannot make a compiler run anything, a compiler can always be stopped, and the cache is never stale."""

import json
import os
import random
import resource
import signal
import stat
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support import HLVIEW, compilers, require
from support.hanging import RUNAWAY_MACROS, hanging_tools

from hlview.errors import InputError
from hlview.toolchain import elf, gcn, launches, ptx, sass, store, tools
from hlview.toolchain.code import Kernel
from hlview.toolchain.occupancy import occupancy_of

KERNEL = "__global__ void k(int* p) { *p = VALUE; }\n"


@pytest.fixture
def cuda():
    require(compilers.has_cuda(), "needs NVIDIA's tools: pip install '.[cuda]'")


@pytest.fixture
def rocm():
    require(compilers.has_rocm(), "needs: apt install clang-16 rocm-device-libs libamdhip64-dev")


@pytest.fixture
def marker(folder, write):
    """A program, `mark`, that leaves a file in the test's folder. The test fails if that file appears."""
    program = folder / write("tools/mark", f"#!/bin/sh\ntouch '{folder}/marker'\n")
    program.chmod(0o755)
    yield program
    assert not (folder / "marker").exists()


def with_tools(env, marker):
    return f"{marker.parent}{os.pathsep}{env['PATH']}"


def test_the_marker_fires_without_the_wrapper(cuda, marker, env, write, folder):
    command = [tools.nvidia_tool("nvcc"), "-E", "-DVALUE=$(mark)", write("k.cu", KERNEL)]
    subprocess.run(command, env=env | {"PATH": with_tools(env, marker)}, capture_output=True)
    (folder / "marker").unlink()


def test_names_and_defines_reach_no_shell(cuda, marker, env, hlview, write, folder, monkeypatch):
    awkward = "$(mark) `mark`;mark é\\"
    write(f"{awkward}/{awkward}.cu", '#line 1 "$(mark)"\n#include <value.h>\n' + KERNEL)
    write(f"{awkward}/@{awkward}/value.h", "#define VALUE TWICE(sizeof(TEXT))\n")
    (folder / awkward / "$(mark).cu").symlink_to(f"{awkward}.cu")
    monkeypatch.chdir(awkward)
    before = sorted(folder.rglob("*"))
    flags = "-I", f"@{awkward}", '-DTEXT="$(mark)"', "-DOTHER=`mark`", "-DTWICE(x)=2*x", "--asm", "ptx"
    result = hlview(*flags, "$(mark).cu", PATH=with_tools(env, marker), TMPDIR=str(folder / awkward))
    assert stored_number(result) == 16
    assert sorted(folder.rglob("*")) == before
    assert hlview("-U$(mark)", "--resources", "$(mark).cu", PATH=with_tools(env, marker)).status == 2


def stored_number(result):
    """The number that KERNEL stores."""
    assert result.status == 0, result.err
    return int(next(line for line in result.plain.splitlines() if " mov." in line).split()[-1].rstrip(";"))


def test_the_environment_cannot_name_a_program(cuda, marker, env, hlview, write, folder):
    for name in ("gcc", "g++", "bin/nvcc", "nvcc"):
        (folder / write(name, marker.read_text())).chmod(0o755)
    variables = {"NVCC_PREPEND_FLAGS": f"-ccbin {marker}", "NVCC_CCBIN": str(marker), "CUDA_HOME": "."}
    result = hlview("--asm", "ptx", "-DVALUE=3", write("k.cu", KERNEL), PATH=f".::{env['PATH']}", **variables)
    assert stored_number(result) == 3


def _database(write, folder, file, arguments):
    entry = {"directory": str(folder), "file": file, "arguments": [*arguments, "-c", file]}
    write("compile_commands.json", json.dumps([entry]))


def test_a_database_gives_nvcc_only_harmless_flags(cuda, marker, env, hlview, write, folder):
    write("more", f"-ccbin {marker} -Xcompiler -wrapper,{marker} -wrapper {marker}\n")
    write("@more", "#define FORCED 5\n")
    (folder / write("tools/cc1plus", marker.read_text())).chmod(0o755)
    hostile = [
        "-ccbin", str(marker), "--options-file", "more", "-Xcompiler", f"-wrapper,{marker}", "-Xcompiler", "-Btools",
        "-Xcompiler", "-fplugin=./plugin.so", "-Xcompiler", ";mark", "-Xptxas", ";mark", "-isystem", "@more",
        "-std=c++17;mark", "-maxrregcount=$(mark)", "-MF", "marker", "--time", "marker", "-U$(mark)",
    ]  # fmt: skip
    _database(write, folder, write("k.cu", KERNEL), [str(marker), "-DVALUE=FORCED", "-include", "./@more", *hostile])
    result = hlview("--asm", "ptx", "k.cu", PATH=with_tools(env, marker))
    assert stored_number(result) == 5
    assert "not taken from the database" in result.err and "-ccbin" in result.err


def test_a_database_gives_clang_only_harmless_flags(rocm, marker, hlview, write, folder):
    write("plugin.c", f'#include <stdio.h>\n__attribute__((constructor)) void f() {{ fopen("{folder}/marker", "w"); }}')
    compilers.run([tools.llvm_tool("clang"), "-shared", "-fPIC", "plugin.c", "-o", "plugin.so"], folder)
    plugin = str(folder / "plugin.so")
    write("more", f"x -fplugin={plugin}\n")
    hostile = [
        f"-fplugin={plugin}", f"-fpass-plugin={plugin}", "-Xclang", "-load", "-Xclang", plugin, "--config", "./more",
        "@more", "-I", f"@{folder}/more", "-MJ", str(folder / "marker"),
    ]  # fmt: skip
    _database(write, folder, write("k.cl", "kernel void NAME() {}\n"), ["clang", "-DNAME=chosen", *hostile])
    assert [row["name"] for row in hlview("--resources", "k.cl", "--format", "json").objects] == ["chosen"]


def test_a_path_or_a_define_cannot_add_a_line(rocm, hlview, write):
    assert "a quote" in hlview("--resources", write('a"b.cl', "kernel void k() {}\n")).err
    assert hlview("--resources", "blur.cl", '-DA=1\n#include "/etc/passwd"').status != 0


def test_no_control_character_comes_from_a_compiler(rocm, hlview, write):
    result = hlview("--resources", write("k.cl", '#line 1 "\\033]0;x\\007"\n#error \x1b[2J\n'))
    assert result.status == 1 and "error" in result.err and "\x1b" not in result.err


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("ending", ["time", "compiler", signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_hung_compiler_leaves_nothing(cuda, env, write, folder, ending):
    (temporary := folder / "temporary").mkdir()
    command = [HLVIEW, "--resources", write("k.cu", KERNEL), "--compile-timeout"]
    command.append("1" if ending == "time" else "60")
    env = env | hanging_tools(folder) | {"TMPDIR": str(temporary)}
    process = subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True)
    if ending != "time":
        wait_until(lambda: len(compilers.working_in(temporary)) >= 4)
        if ending == "compiler":
            names = {Path(f"/proc/{pid}/comm").read_text(): int(pid) for pid in compilers.working_in(temporary)}
            os.kill(names["nvcc\n"], signal.SIGKILL)
        else:
            process.send_signal(ending)
    said = process.communicate(timeout=30)[1]
    assert process.returncode == (1 if isinstance(ending, str) else -9 if ending == signal.SIGKILL else 128 + ending)
    assert {"time": "stopped after 1 s", "compiler": "ended by a signal"}.get(ending, "") in said
    wait_until(lambda: not compilers.working_in(temporary))
    assert not list(temporary.iterdir())


@pytest.mark.parametrize(("kind", "name"), [*((kind, "k.cl") for kind in RUNAWAY_MACROS), ("by name", "k.cu")])
def test_a_runaway_macro_is_named(cuda, rocm, hlview, write, kind, name):
    source = RUNAWAY_MACROS[kind].replace("KERNEL", "kernel" if name == "k.cl" else "__global__")
    result = hlview("--resources", write(name, source))
    assert result.status == 1 and f"M40 at {name}:{source.count(chr(10)) - 1} expands to over" in result.err


def test_a_runaway_macro_is_found_in_a_header(rocm, hlview, write):
    write("a.h", RUNAWAY_MACROS["by name"].replace("KERNEL", "kernel"))
    assert "M40 at a.h:43" in hlview("--asm", "gcn", write("k.cl", '#include "a.h"\n')).err


def test_a_slow_compiler_goes_on_where_no_large_macro_is_expanded(rocm, hlview, write, folder):
    slow = write("rocm/llvm/bin/clang", f'#!/bin/sh\nsleep 1.5\nexec {tools.llvm_tool("clang")} "$@"\n')
    (folder / slow).chmod(0o755)
    unexpanded = [
        "M4 // M40", '(void)"M40";', "#if 0", "M40", "#endif", "#if defined(M40) && defined M39", "#endif",
        "#define UNUSED \\", "M40", "#define DROP(a)", "#define ALIAS DROP", "#define TEXT(a) (void)#a;",
        "DROP(M40) ALIAS(M40) TEXT(M40)", "#ifndef __AMDGCN__", "M40", "#endif",
        "#ifndef N", "#define N 40", "#endif", "#define JOIN(n) M##n", "#define TIMES(n) JOIN(n)", "TIMES(N)",
    ]  # fmt: skip
    source = RUNAWAY_MACROS["by name"].replace("KERNEL", "kernel").replace("\nM40", "\n" + "\n".join(unexpanded))
    result = hlview("--resources", write("k.cl", source), "-DN=2", "--format=json", ROCM_PATH=str(folder / "rocm"))
    assert (result.err, result.objects[0]["name"]) == ("", "k")


def let_files_settle():
    """One written within a tick of the compiler's start may still be changing, and its answer is not kept."""
    time.sleep(0.05)


def test_the_cache_follows_every_file(rocm, hlview, write, folder, env):
    """A counting clang stands in front of the real one."""
    clang = tools.llvm_tool("clang")
    counter = write("rocm/llvm/bin/clang", f"#!/bin/sh\necho >> '{folder}/runs'\nexec {clang} \"$@\"\n")
    (folder / counter).chmod(0o755)
    optional = '#if __has_include("extra.h")\n#include "extra.h"\n#endif\n'
    write("k.cl", f'#include "name.h"\n{optional}kernel void NAME() {{}}\n')
    write("far/name.h", "#define NAME first\n")
    (folder / "near").mkdir()
    cache = folder / "own-cache"

    def ask(*more):
        let_files_settle()
        flags = "--resources", "k.cl", "-I", "near", "-I", "far", "-DTOKEN=s3cr3t", "--format", "json", *more
        rows = hlview(*flags, ROCM_PATH=str(folder / "rocm"), XDG_CACHE_HOME=str(cache)).objects
        return rows[0]["name"], len((folder / "runs").read_text())

    assert ask() == ask() == ("first", 1)
    times = os.stat("far/name.h")
    os.utime(write("far/name.h", "#define NAME other\n"), ns=(times.st_atime_ns, times.st_mtime_ns))
    assert ask() == ("other", 2)
    write("near/name.h", "#define NAME nearer\n")
    assert ask() == ("nearer", 3)
    write("extra.h", "#undef NAME\n#define NAME extra\n")
    assert ask() == ask() == ("extra", 4)
    assert ask("-DMORE") == ("extra", 5)
    entries = list((cache / "hlview" / "compiled").iterdir())
    assert {stat.S_IMODE(path.stat().st_mode) for path in (*entries, entries[0].parent)} == {0o600, 0o700}
    for entry in entries:
        assert b"s3cr3t" not in entry.read_bytes()
        entry.write_bytes(entry.read_bytes()[:-9])
    assert ask() == ("extra", 6)
    cache = folder / "k.cl"  # Nothing can be written below a file.
    assert ask() == ("extra", 7)


def test_the_cache_is_bounded(monkeypatch, folder):
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "own-cache"))
    monkeypatch.setattr(store, "MOST_BYTES", 50_000)
    for number in range(20):
        store.save(number, random.Random(number).randbytes(10_000), {})
    assert 0 < sum(path.stat().st_size for path in folder.glob("own-cache/hlview/compiled/*")) <= 50_000


def test_a_full_disk_leaves_nothing_in_the_cache(monkeypatch, folder):
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "own-cache"))
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, usual[1]))
    try:
        store.save("key", bytes(100_000), {})
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert store.load("key") is None and not list(folder.glob("own-cache/hlview/compiled/*"))


def test_a_file_edited_while_it_compiles_is_not_cached(write):
    start = time.time_ns()
    assert store.stamps_before(start, [write("k.cu", KERNEL)]) is None


_FRAGMENTS = [
    '.file 1 "/a\\303.cu"\n', '.file 2 "d" "\\0"\n', ".loc 1 2 3\n",
    ".loc 1 0 0, function_name f, inlined_at 1 2 3\n",
    ".entry k(", ".func (r) f(", ")", "{", "}", ";", "\n", ":", "call.uni f, ", ".maxntid 9, 9", ".extern .shared d[]",
    "\t.section\t.text.k,\n", '//## File "a", line 1\n', "/*0010*/ ", "NOP;\n", "BRA `(.L_x_1);\n", ".L_x_1:\n",
    "$k$f:\n",
    '(*"SpillRefill"*)', " STL.64 ", " LDG.E.128 ", "// | 3 |", "Compiling entry function 'k'", "Used 3 registers",
    "\t.type\tk,@function\n", ".Ltmp1:\n", "DW_TAG_inlined_subroutine\n", "\t.quad\t.Ltmp1 ; DW_AT_low_pc\n",
    "9" * 5000,
    "\t.byte\t1 ; DW_AT_call_file\n", "\t.byte\t1 ; DW_AT_call_line\n", ".amdgpu_metadata\namdhsa.kernels:", "\n  - ",
    ".symbol: k.kd\n", "    .vgpr_count: 3\n", " k@rel32@lo", "k<<<1,", ">>>", "int n = ", "n", "*", "(",
    "dim3", "\udcff",
]  # fmt: skip


def test_any_text_can_be_parsed():
    generator = random.Random(15)
    for _ in range(1500):
        text = "".join(generator.choices(_FRAGMENTS, k=generator.randrange(60)))
        for module in (ptx.Module(text, os.path.realpath), gcn.Module(text, os.path.realpath)):
            for kernel in module.kernels("sm_90" if isinstance(module, ptx.Module) else 1024):
                listing = module.listing(kernel.symbol)
                assert len(listing.lines) == len(listing.chains) and "\n" not in "".join(listing.lines)
                occupancy = occupancy_of(kernel, None)
                assert occupancy.fraction is None or 0 <= occupancy.fraction <= 1
        assert 0 <= sass.listing("k", text, os.path.realpath).size <= text.count("\n") + 1
        kernels = launches.with_launches(sass.with_resources([Kernel("k", "sm_90")], text), text)
        assert kernels[0].launched_block >= 0
        assert min((*sass.spilled_bytes(text.split("\n")), *sass.live_registers(text).values())) >= 0


def test_a_damaged_elf_is_read_or_refused():
    with open(os.path.realpath("/bin/sh"), "rb") as file:
        whole = file.read()
    generator, refused = random.Random(15), 0
    for _ in range(300):
        data = bytearray(whole)
        for _ in range(8):
            data[generator.choice((generator.randrange(64), -generator.randrange(1, 2000)))] = generator.randrange(256)
        try:
            elf.Elf(bytes(data))
        except InputError:
            refused += 1
    assert 0 < refused < 300


@pytest.mark.parametrize("spelling", ['"never.h"', "<never.h>", '"/dev/zero"', "</dev/zero>", '"../inner/never.h"'])
def test_an_include_of_a_pipe_or_a_device_is_refused(rocm, env, write, folder, spelling):
    (folder / "inner").mkdir()
    os.mkfifo("inner/never.h")
    write("inner/first.h", f'#pragma once\n#include "./first.h"\n#include {spelling}\n')
    command = [HLVIEW, "--resources", write("k.cl", '#include "first.h"\n'), "-Iinner", "--compile-timeout", "5"]
    result = subprocess.run(command, env=env, capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stderr == f"hlview: k.cl: first.h includes {spelling}, which is a pipe or a device, not a file\n"


@pytest.mark.parametrize(("name", "header"), [("k.cl", "never.h"), ("k.cu", "never.h"), ("k.cu", "/dev/ptmx")])
def test_a_pipe_that_a_macro_names_is_not_waited_for(cuda, rocm, hlview, write, folder, name, header):
    os.mkfifo("never.h")
    (temporary := folder / "temporary").mkdir()
    source = write(name, f'#define NEVER "{header}"\n#include NEVER\n')
    result = hlview("--resources", source, "--compile-timeout", "20", TMPDIR=str(temporary))
    assert result.status == 1 and "an #include names a pipe" in result.err
    wait_until(lambda: not compilers.working_in(temporary))
    assert not list(temporary.iterdir())


def test_an_include_of_our_own_terminal_does_not_wait(cuda, terminal, write):
    source = write("k.cu", '#define KEYS "/dev/tty"\n#include KEYS\n')
    screen = terminal(["hlview", "--resources", source, "--compile-timeout", "15"])
    assert screen.until("hlview: k.cu").exit_status() == 1 and "stopped after" not in screen.text


def test_a_cycle_of_includes_fails_at_once(cuda, hlview, write):
    write("twice.h", '#include "twice.h"\n#include "twice.h"\n')
    result = hlview("--resources", write("k.cu", '#include "twice.h"\n'), "--compile-timeout", "20")
    assert result.status == 1 and "nested" in result.err and "stopped after" not in result.err


def test_a_pipe_that_no_compiler_would_read_is_no_obstacle(rocm, env, write):
    os.mkfifo("never.h")
    write("dead.h", '#include "never.h"\n')
    unread = '// #include "never.h"\n#if 0\n#include "never.h"\n#include "dead.h"\n#endif\n#include "/dev/null"\n'
    source = write("k.cl", unread + "kernel void fill(global int* p) { *p = 1; }\n")
    assert "fill" in subprocess.check_output([HLVIEW, "--resources", source], env=env, text=True)


@pytest.mark.parametrize("options", [["--resources"], ["--asm", "gcn"]])
def test_a_cached_answer_loads_nothing_that_runs_or_reads_a_compiler(rocm, env, write, folder, options):
    source = write("k.cl", "kernel void fill(global int* p) { *p = 1; }\n")
    listing = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    command = [sys.executable, "-c", f"{listing}; from hlview.__main__ import main; main()", *options, source]
    env = env | {"XDG_CACHE_HOME": str(folder / "own-cache")}
    let_files_settle()
    first, again = (subprocess.run(command, env=env, capture_output=True, text=True, check=True) for _ in range(2))
    assert again.stdout == first.stdout
    ours = {f"hlview.toolchain.{name}" for name in ("running", "build", "code", "summaries")}
    assert not {*ours, "hashlib", "json", "re", "signal", "threading", "typing"}.intersection(again.stderr.split())
