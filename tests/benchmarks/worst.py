"""Time is linear: 200 KB of one repeated fragment against 2.4 MB of real code, in each mode."""

import subprocess
import time

from tests.benchmarks.timing import header, milliseconds, row

FRAGMENTS = [
    " ", "(", "a<", "a::", "/*", '"\\', "<<<", "#if 0\n", "#if 1\n", "#if (", 'asm("', "template<",
    "a\\\n", "#define A \\\n",
    "{", "}", "a", "1", "'", 'R"(', "\n", "\t", "a(", "a,", "a*", "[[", "struct A{", "typedef ", "__global__ ",
    "__global__ void k(", "__global__ void k(){}", "\x1ba", "é", "//\n", "a;", "ABC(", "operator ", "__attribute__((",
    "a<a>", "k<<<1>>>", '"a\\n"', "#define A __global__\n", "a<(", "using a=", "-a\n+b\n",
]  # fmt: skip
MODES = {
    "printing": "-l cuda",
    "detection": "",
    "JSON": "-l opencl --format json",
    "HTML": "-l cuda --format html",
    "outline": "-l cuda --outline -DA",
    "filter": "-l cuda --only sync,shared,launch,asm",
    "wrapping": "-l cuda -n --wrap character",
    "PTX": "-l ptx",
    "diff": "-l diff",
}


def seconds(inputs, options, data):
    if "diff" in options:
        data = b"--- a.cu\n+++ a.cu\n@@ -1,999999 +1,999999 @@\n+" + (
            data if b"\n+b" in data else data.replace(b"\n", b"\n+")
        )
    start = time.perf_counter()
    subprocess.run(["hlview", *options.split()], input=data, env=inputs.env, capture_output=True, check=True)
    return time.perf_counter() - start


def run(inputs):
    header("mode", "2.4 MB of real code", "slowest fragment", "its share of that time")
    real = (inputs.cuda.read_bytes() + inputs.opencl.read_bytes())[:2_400_000]
    samples = {fragment: fragment.encode() * (200_000 // len(fragment.encode())) for fragment in FRAGMENTS}
    for mode, options in MODES.items():
        suspects = sorted(samples, key=lambda fragment: seconds(inputs, options, samples[fragment]))[-3:]
        rounds = [[seconds(inputs, options, data) for data in (real, *map(samples.get, suspects))] for _ in range(3)]
        budget, *times = map(min, zip(*rounds, strict=True))
        slowest, fragment = max(zip(times, suspects, strict=True))
        row(mode, milliseconds(budget), f"`{fragment!r}`", f"{slowest / budget:.2f}")
