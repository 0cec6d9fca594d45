"""Nothing that is viewed can send the terminal a code, whichever way it comes and whichever mode shows it."""

import json
import re

import pytest
from support import compilers, needs, require

# A title, a bell, a C1 introducer and a reversal of direction.
NASTY = "\x1b]0;x\x07\x9b31m\u202e"
HEADER, FOLDER = f"h{NASTY}.cuh", f"d{NASTY}"
SOURCE = f"""\
#include "{FOLDER}/{HEADER}"
#include "missing{NASTY}.h"
#if ODD // {NASTY}
#endif
__global__ void __launch_bounds__(sizeof("{NASTY}")) kernel(const char *text = "{NASTY}") {{
    __shared__ char kept[sizeof("{NASTY}")];
    helper(TEXT); __syncthreads(); /* {NASTY} */
}}
__device__ void na{NASTY}me() {{ helper("{NASTY}"); }}
"""
HEADER_TEXT = f"""\
#define TEXT "{NASTY}" // {NASTY}
// {NASTY}
__device__ void helper(const char *text = "{NASTY}") {{ __syncthreads(); /* {NASTY} */ }}
"""
PTX = f""".version 8.0
.target sm_80
.file 1 "{HEADER}"
.visible .entry _Z7a\x1b]0;x\x07v()
{{
.loc 1 1 1
ret; // {NASTY}
}}
"""


def leaked(output):
    return re.findall("\x1b\\]0;|x\x07|\x9b|\u202e", output)


@pytest.fixture(autouse=True)
def project(write):
    write("k.cu", SOURCE)
    write(f"{FOLDER}/{HEADER}", HEADER_TEXT)
    write("k.ptx", PTX)
    write("compile_commands.json", json.dumps([{"file": "k.cu", "arguments": ["nvcc", f"-DODD={NASTY}", f"-{NASTY}"]}]))
    write("build.log", f"make: Entering directory '{FOLDER}'\n{HEADER}:3:1: error: {NASTY}\nk.cu(7): error: {NASTY}\n")


@pytest.mark.parametrize(
    "arguments",
    [
        "--outline .",
        "--only sync .",
        "-k helper .",
        "--definition helper",
        "--definition k.cu:1:12",
        "--references helper",
        "--calls kernel",
        "--calls kernel --only sync",
        "--callers helper",
        "--symbols e",
        "--search x",
        "--exact k.cu",
        "--expand k.cu:7",
        "--peek k.cu:3 --exact",
        "--peek k.cu:7:5",
        "--peek k.cu:7:12",
        "--compare k.cu d*/*",
        "--compare --side-by-side k.cu d*/*",
        "--style=full build.log k.ptx d*/*",
        "--explain d*",
        "--outline --format=json .",
        "--references helper --format=json",
        "--outline k.ptx d*/*",
    ],
)
def test_from_names_and_headers(shell, arguments):
    result = shell(f"hlview {arguments}")
    assert not leaked(result.out + result.err)
    assert re.search(r"␛|\\u001b|\\x1b", result.out + result.err), "the sample did not reach the output"


@pytest.fixture
def history(repository, shell, write):
    assert shell(f"git add . && git commit -qm 'Add {NASTY}' --author='a{NASTY}b <a@example.invalid>'").status == 0
    write("k.cu", SOURCE.replace("TEXT", "0"))
    assert shell("git config core.quotePath false && git commit -qam Change && git rm -q k.cu").status == 0


@needs("git")
@pytest.mark.parametrize("command", ["log -p --stat", "log -p --color --word-diff", "blame HEAD -- k.cu"])
@pytest.mark.parametrize("options", ["-n", "--side-by-side"])
def test_from_git(history, shell, command, options):
    result = shell(f"git {command} | hlview {options}")
    assert "␛" in result.out and not leaked(result.out + result.err)


def walk(pager, *steps):
    """Each step is some keys, and the text that shows that they have worked."""
    for keys, awaited in steps:
        pager.send(keys).until(awaited)
    assert not leaked(pager.output.decode(errors="replace"))


@pytest.mark.parametrize(
    ("keys", "awaited"),
    [
        ("7g^K", ".cuh:3"),
        ("7gU", ".cuh:3"),
        ("5gC", ".cuh:3"),
        ("7gD", "#define TEXT"),
        ("\x14", "d␛]0;x␇<U+009B>31m<U+202E>/h␛]0;x␇<U+009B>31m<U+202E>.cuh\n"),
    ],
)
def test_in_the_pagers_lists_and_panels(terminal, keys, awaited):
    walk(terminal("hlview -i k.cu d*/*", (160, 50)), ("", "kernel"), (keys, awaited))


@needs("git")
def test_in_the_pager_from_a_blob(history, terminal):
    pager = terminal("git log -p | hlview -i", (160, 50))
    walk(pager, ("", "Change"), ("o", "Add ␛"), ("\r/helper\\(0\rO", "#if ODD"))


def test_in_the_pager_from_a_log(terminal):
    walk(terminal("hlview -i build.log", (160, 50)), ("", "error"), ("]]", "__global__"))


def test_from_a_symbol_in_a_binary(shell, write, folder):
    require(compilers.has_cuda(), "needs NVIDIA's tools: pip install '.[cuda]'")
    write("plain.ptx", ".version 8.0\n.target sm_80\n.visible .entry marked_here()\n{\nret;\n}\n")
    compilers.nvidia("ptxas", "-arch=sm_80", "plain.ptx", "-o", "k.cubin", folder=folder)
    write("k.cubin", (folder / "k.cubin").read_bytes().replace(b"marked_here", b"a\x1b]0;x\x07\xc2\x9bmm"))
    for options in ("", "--resources", "--asm sass", "-k none"):
        result = shell(f"hlview k.cubin {options}")
        assert not leaked(result.out + result.err)
    assert "␛" in shell("hlview k.cubin").out
