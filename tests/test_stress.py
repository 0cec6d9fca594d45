"""Projects that could hang a reader or fill its memory. Limits on CPU time and memory stand in for a clock."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from support import HLVIEW, compilers, require

LIMITS = "ulimit -t 5 -d 400000"
KERNEL = (
    "__device__ int f(int x) { __syncthreads(); return x; }\n#if VALUE\n#endif\n__global__ void k() { f(VALUE); }\n"
)
DOUBLINGS = "#define A0 1\n" + "".join(f"#define A{i + 1} (A{i} + A{i})\n" for i in range(40)) + "#define VALUE A40\n"
HEADERS = {
    "cycle": {"a.h": '#include "b.h"\n#include "a.h"\n' * 2, "b.h": '#include "a.h"\n#include "b.h"\n' * 2},
    "diamonds": {"a.h": '#include "0.h"\n', "40.h": ""} | {f"{i}.h": f'#include "{i + 1}.h"\n' * 2 for i in range(40)},
    "doublings": {"a.h": DOUBLINGS},
    "device": {"a.h": '#include "/dev/zero"\n'},
    "pipe": {"a.h": '#include "pipe.cuh"\n'},
    "link to itself": {"a.h": '#include "self.h"\n'},
    "link to its folder": {"a.h": '#include "here/a.h"\n#include "here/here/a.h"\n'},
}


@pytest.mark.parametrize("trouble", HEADERS)
def test_headers_that_would_never_end(shell, write, trouble):
    for name, text in (HEADERS[trouble] | {"k.cu": '#include "a.h"\n' + KERNEL}).items():
        write(name, text)
    os.mkfifo("pipe.cuh")
    os.symlink("self.h", "self.h")
    os.symlink(".", "here")
    shown = shell(f"{LIMITS}; hlview --arch sm_90 --exact k.cu")
    assert (shown.status, shown.plain) == (0, Path("k.cu").read_text())
    assert "1 barrier" in shell(f"{LIMITS}; hlview --calls k -DN").plain
    expanded = shell(f"{LIMITS}; hlview --expand k.cu:5")
    assert ("too large" if trouble == "doublings" else "in doubt") in expanded.err


@pytest.mark.parametrize("name", [".hlview.toml", "compile_commands.json", ".gitignore"])
def test_a_pipe_in_place_of_a_projects_file(hlview, name):
    os.mkfifo(name)
    assert "warp_sum" in hlview("--exact", "--definition", "warp_sum").plain


def test_a_large_database(shell, write, folder):
    command = "nvcc -DVALUE=0 " + "-Isome/long/folder " * 50
    entries = [{"directory": str(folder), "file": f"{i}.cu", "command": command} for i in range(20_000)]
    write("compile_commands.json", json.dumps(entries))
    assert shell(f"{LIMITS}; hlview --expand {write('19999.cu', KERNEL)}:4").plain.endswith("f(0); }\n")


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_look_up_that_is_ended_leaves_no_worker(env, write, ending):
    for index in range(200):
        write(f"tree/{index}.cu", KERNEL * 100)
    command = [HLVIEW, "--references", "f", "tree"]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        while b"tree/11.cu" not in process.stdout.readline():
            assert process.poll() is None
        process.send_signal(ending)
        # A worker that lived on would hold both pipes open.
        assert process.communicate(timeout=30)[1] == b""
    assert process.returncode in (-ending, 128 + ending)


@pytest.mark.parametrize("arguments", ["reduce.cu", "--outline .", "--definition warp_sum", "--explain __ldg"])
def test_a_full_disk_under_the_cache(shell, folder, arguments):
    result = shell(f"ulimit -f 1; XDG_CACHE_HOME=$PWD/full hlview {arguments}")
    assert (result.status, result.err, result.out) == (0, "", shell(f"hlview {arguments}").out)
    assert not [path for path in (folder / "full").rglob("*") if path.is_file()]


def test_a_cache_that_cannot_hold_compiled_code(hlview, write, folder):
    require(compilers.has_rocm(), "needs: apt install clang-16 rocm-device-libs")
    write("full/hlview/compiled", "a file, where a folder is wanted")
    result = hlview("--resources", "blur.cl", "--format=json", XDG_CACHE_HOME=str(folder / "full"))
    assert (result.status, result.err, result.objects[0]["name"]) == (0, "", "blur")
