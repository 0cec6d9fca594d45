"""Checks the outline's kernels against Universal Ctags, and against the entries in the PTX that nvcc makes."""

import json
import re
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.benchmarks.timing import header, row

KERNEL_WORDS = (
    "__global__ __kernel KERNEL_FQ CUTLASS_GLOBAL _CCCL_KERNEL_ATTRIBUTES CUB_DETAIL_KERNEL_ATTRIBUTES".split()
)
ATTRIBUTES = (
    "__launch_bounds__ __cluster_dims__ __maxnreg__ __attribute__ _CCCL_LAUNCH_BOUNDS FIXED_THREAD_COUNT".split()
)
NVCC_FILES = 40


def output_lines(command, env):
    return [json.loads(line) for line in subprocess.run(command, env=env, capture_output=True).stdout.splitlines()]


def our_kernels(paths, env, *options):
    symbols = output_lines(["hlview", "--outline", "--format=json", *options, *paths, "/dev/null"], env)
    return {(symbol["file"], symbol["name"]) for symbol in symbols if symbol["kind"] == "kernel"}


def ctags_kernels(paths, env, words):
    # ctags reports `virtual` as a property, and knows nothing of kernels.
    macros = [f"-D{word}=virtual" for word in words] + [f"-D{word}(...)=" for word in ATTRIBUTES]
    command = ["ctags", "--language-force=C++", "--kinds-C++=f", "--fields-C++=+{properties}", "--output-format=json"]
    tags = output_lines([*command, *macros, "-o-", *paths], env)
    return {
        (tag["path"], tag["name"])
        for tag in tags
        if "virtual" in tag.get("properties", "") and tag.get("scopeKind") not in ("class", "struct")
    }


def report(title, ours, theirs):
    row(title, len(theirs), len(theirs & ours), len(ours - theirs))
    return [
        f"{title}: {verdict} {name} in {path}"
        for verdict, pairs in (("missed", theirs - ours), ("only ours:", ours - theirs))
        for path, name in sorted(pairs)
    ]


def nvcc_entries(path, env):
    with tempfile.TemporaryDirectory() as scratch:
        ptx = Path(scratch, "out.ptx")
        subprocess.run(["nvcc", "-ptx", "-arch=sm_100a", "-o", ptx, path], env=env, capture_output=True, timeout=120)
        entries = re.findall(r"\.entry (\w+)", ptx.read_text() if ptx.exists() else "")
    names = (
        subprocess.run(["c++filt", "-p", *entries], capture_output=True, text=True).stdout.splitlines()
        if entries
        else []
    )
    return {(str(path), name.partition("<")[0].rpartition("::")[2]) for name in names}


def run(inputs):
    header("reference", "its kernels", "found", "only in our outline")
    differences = []
    for title, paths, words in (
        ("ctags, CUDA", inputs.written_cuda, KERNEL_WORDS),
        ("ctags, OpenCL", inputs.files(".cl"), [*KERNEL_WORDS, "kernel"]),
    ):
        differences += report(title, our_kernels(paths, inputs.env), ctags_kernels(paths, inputs.env, words))
    if shutil.which("nvcc"):
        # Those that need no other package's headers.
        alone = [
            path
            for path in inputs.files(".cu")
            if path.stat().st_size < 40_000 and not re.search(rb'#include ("|<(?!cuda|std|math))', path.read_bytes())
        ]
        entries = set().union(
            *ThreadPoolExecutor(2).map(lambda path: nvcc_entries(path, inputs.env), alone[:NVCC_FILES])
        )
        differences += report("nvcc", our_kernels({path for path, _ in entries}, inputs.env), entries)
    print("", *(line.replace(str(inputs.packages), "") for line in differences), sep="\n")
