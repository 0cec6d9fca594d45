"""Compilers, a library and a list at their worst: how long each takes, in how much memory, and what it leaves behind.

Each case runs once. Memory is that of hlview and its tools together, sampled fifty times a second.
"""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from tests.benchmarks.inputs import CACHE
from tests.benchmarks.pager import ERASE, opened, seconds_until, until_idle
from tests.benchmarks.timing import header, milliseconds, row
from tests.support import EXAMPLES, HLVIEW, compilers
from tests.support.hanging import RUNAWAY_MACROS, hanging_tools

RESULTS = 96_000
# Its own namespace lets any user mount a disk of 64 KB.
ON_A_FULL_DISK = 'mount -t tmpfs -o size=64k none "$0" && { cat /dev/zero > "$0/all" 2> /dev/null; exec "$@"; }'


def resident_megabytes(pids):
    total = 0
    for pid in pids:
        with suppress(OSError, TypeError):  # It has just ended.
            total += int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])
    return total / 1024


def case(title, command, env, interrupt=None):
    """`interrupt` is given hlview's process and the tools' after a second, and the time then runs from there."""
    with tempfile.TemporaryDirectory() as temporary, tempfile.TemporaryFile("w+") as said:
        start, peak = time.perf_counter(), 0
        process = subprocess.Popen(command, env=env | {"TMPDIR": temporary}, stdout=subprocess.DEVNULL, stderr=said)
        while (tools := compilers.working_in(temporary)) or process.poll() is None:
            peak = max(peak, resident_megabytes([process.pid, *tools]))
            if interrupt and tools and time.perf_counter() > start + 1:
                start = time.perf_counter()
                interrupt = interrupt(process, tools)
            if process.poll() is not None and time.perf_counter() > start + 5:
                break
            time.sleep(0.02)
        seconds, left = time.perf_counter() - start, f"{len(tools)} processes, {len(os.listdir(temporary))} files"
        said.seek(0)
        message = said.read().strip().rpartition("\n")[2].split(": ", 2)[-1]
        row(title, f"{seconds:.2f} s", f"{peak:.0f} MB", left, message[:70])


def runaway_macros(inputs):
    for name, source in RUNAWAY_MACROS.items():
        for compiler, suffix, qualifier in (("clang", "cl", "kernel"), ("nvcc", "cu", "__global__")):
            path = inputs.write(f"runaway.{suffix}", source.replace("KERNEL", qualifier).encode())
            case(f"40 doublings, {name}, {compiler}", [HLVIEW, "--resources", path], inputs.env)


def stopped_compilers(inputs, folder):
    command = [HLVIEW, "--resources", EXAMPLES / "reduce.cu", "--compile-timeout"]
    case("a hung compiler, allowed 1 s", [*command, "1"], inputs.env | hanging_tools(folder))
    # A real compiler, with work for many seconds.
    source = next((inputs.packages / "llama-cpp-python").rglob("ggml-cuda/mmvq.cu"))
    command = [HLVIEW, "--resources", source, "--arch", "sm_86"]
    command += [f"-I{source.parents[1]}", f"-I{source.parents[2] / 'include'}", f"-I{cublas() / 'include'}"]

    def kill_nvcc(_, tools):
        os.kill(next(int(pid) for pid in tools if Path(f"/proc/{pid}/comm").read_text() == "nvcc\n"), signal.SIGKILL)

    case("from killing nvcc", command, inputs.env, kill_nvcc)
    for ending in (signal.SIGINT, signal.SIGHUP, signal.SIGKILL):
        case(f"from {ending.name} to hlview", command, inputs.env, lambda ours, _, it=ending: ours.send_signal(it))


def cublas():
    home = CACHE / "cublas"
    if not home.exists():
        pip = [sys.executable, "-m", "pip", "install", "-qq", "--no-deps", "--target", home, "nvidia-cublas"]
        subprocess.run(pip, check=True)
    return next(home.glob("nvidia/cu[0-9]*"))


def large_library(inputs):
    library = next(cublas().glob("lib/libcublasLt.so*"))
    with library.open("rb") as file:  # The disk's speed is not what is measured.
        while file.read(1 << 24):
            pass
    command, title = [HLVIEW, "--resources", library], f"a library of {library.stat().st_size / 1e6:.0f} MB"
    case(f"{title}, from SIGKILL to hlview", command, inputs.env, lambda ours, _: ours.kill())
    case(title, command, inputs.env)
    case("the same again", command, inputs.env)


def full_disks(inputs, folder):
    (disk := folder / "disk").mkdir()
    command = ["unshare", "-rm", "sh", "-c", ON_A_FULL_DISK, disk, "env"]
    compiling = [HLVIEW, "--resources", EXAMPLES / "reduce.cu"]
    case("a full disk under the cache", [*command, f"XDG_CACHE_HOME={disk}", *compiling], inputs.env)
    case("a full disk under TMPDIR", [*command, f"TMPDIR={disk}", *compiling], inputs.env)


def typing_times(terminal, word, pause):
    """For each letter, until it is drawn and until the screen is still. The next comes after `pause` at the latest."""
    for end in range(1, len(word) + 1):
        start = time.perf_counter()
        drawn = still = seconds_until(terminal.send(word[end - 1]), rb"m%s\x1b" % word[:end].encode(), start)
        while terminal.read(0.1) and still < pause:
            still = time.perf_counter() - start
        yield drawn, still
    terminal.send(ERASE)
    while terminal.read(0.1):
        pass


def long_list(inputs, folder):
    (folder / ".hlview.toml").touch()
    lines = [line for line in inputs.cuda.read_text(errors="replace").split("\n") if 30 < len(line) < 120]
    for number in range(RESULTS // 1000):
        text = "".join(f"// {lines[(number * 1000 + index) % len(lines)]} marked\n" for index in range(1000))
        (folder / f"part_{number}.cu").write_text(text)
    with opened(inputs, ["hlview", folder / "part_0.cu"]) as terminal:
        until_idle(terminal)
        seconds_until(terminal.send(":gmarked\r"), rb"/%d " % RESULTS, 0)
        words = "thread", "const", "float", "xyzzy", "size_t"
        times = [each for pause in (0.08, 10) for word in words for each in typing_times(terminal, word, pause)]
    drawn, still = map(sorted, zip(*times, strict=True))
    header(f"typing in a list of {RESULTS:,} results", "time")
    row("a key, 95th percentile", milliseconds(drawn[int(0.95 * len(drawn))]))
    row("until all of the list is sifted, at worst", milliseconds(still[-1]))


def run(inputs):
    shutil.rmtree(Path(inputs.env["XDG_CACHE_HOME"], "hlview", "compiled"), ignore_errors=True)
    subprocess.run([HLVIEW, "--resources", EXAMPLES / "blur.cl"], env=inputs.env, capture_output=True, check=True)
    header("case", "time", "memory", "left behind", "message")
    with tempfile.TemporaryDirectory() as folder:
        runaway_macros(inputs)
        stopped_compilers(inputs, Path(folder))
        large_library(inputs)
        full_disks(inputs, Path(folder))
    print()
    with tempfile.TemporaryDirectory() as folder:
        long_list(inputs, Path(folder))
