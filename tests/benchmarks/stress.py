"""Projects that could hang a reader or fill its memory: time, peak memory, and growth at ten times the size."""

import json
import os
import shutil
import signal
import subprocess
import time
from contextlib import suppress

from tests.benchmarks.inputs import CACHE
from tests.benchmarks.shapes import KERNEL, SHAPES
from tests.benchmarks.timing import header, milliseconds, row

# Each process gets no more than this, or the case fails.
LIMITS = ["prlimit", f"--data={400 << 20}", "--cpu=60"]
# Runs a command, and prints when its first byte came and when it ended, its CPU time and memory, and 1 if it failed.
# It is a small parent, since a child starts out charged with its parent's peak.
PROBE = """
import os, subprocess, sys, time
start = time.perf_counter()
process = subprocess.Popen(sys.argv[1:], stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
first = process.stdout.read(1) and time.perf_counter() - start or 0
said = b""
while more := process.stdout.read(1 << 16):
    said = more
_, status, used = os.wait4(process.pid, 0)
end = time.perf_counter() - start
has_failed = os.waitstatus_to_exitcode(status) not in (0, 1) or b"Traceback" in said
print(first or end, end, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024, int(has_failed))
"""
USE = '#include "a.h"\n#if VALUE\n#endif\n' + KERNEL.format("  p[0] = VALUE;\n")
DOUBLINGS = "#define A0 1\n" + "".join(f"#define A{i + 1} (A{i} + A{i})\n" for i in range(40)) + "#define VALUE A40\n"


class Run:
    def __init__(self, inputs, folder, command):
        probe = ["python", "-S", "-c", PROBE, *LIMITS, *command.split()]
        said = subprocess.run(probe, cwd=folder, env=inputs.env, capture_output=True, check=True).stdout
        self.first, self.seconds, self.cpu, self.megabytes, has_failed = map(float, said.split())
        assert not has_failed, f"{command} failed in {folder}"


def project(inputs, name, files):
    """`files` is called only if the folder is not there yet."""
    folder = CACHE / "stress" / name  # Apart from the other inputs, whose project it would join.
    if not (folder / ".git").exists():
        shutil.rmtree(folder, ignore_errors=True)
        for path, text in files().items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text)
        (folder / ".git").mkdir()
    return folder


def many_files(count):
    kernel = "__global__ void k{0}(int* p) {{ p[0] = step(p[{0}]); }}\n"
    return {f"{i // 100}/{i}.cu": kernel.format(i) * 8 for i in range(count)} | {"0/0.cuh": "int rare() {}\n"}


def database(count):
    command = "nvcc -DVALUE=0 " + "-Isome/long/folder " * 50
    entries = [{"directory": ".", "file": f"{i}.cu", "command": command} for i in range(count)]
    return {"compile_commands.json": json.dumps(entries), "0.cu": USE, "a.h": ""}


def forget(folder):
    """Drops the files' contents from the system's cache. Their folders' entries stay there."""
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError), open(os.path.join(parent, name)) as file:
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def seconds_to_cancel(inputs, folder, command):
    """Until no process holds its output open."""
    with subprocess.Popen(command.split(), cwd=folder, env=inputs.env, stdout=subprocess.PIPE) as process:
        time.sleep(0.4)
        start = time.perf_counter()
        process.send_signal(signal.SIGINT)
        process.communicate()
        return time.perf_counter() - start


def large_projects(inputs):
    """The packages stand for a home folder. They are nearly all source, which is the worst case."""
    many = project(inputs, "100,000 files", lambda: many_files(100_000))
    tenth = project(inputs, "10,000 files", lambda: many_files(10_000))
    cases = {
        "all the packages": (inputs.packages, "warp_reduce_sum", "flash_attn"),
        "100,000 files": (many, "rare", "rar"),
    }
    header("project", "command", "first result", "time", "largest process", "rg", "grep -r", "to cancel")
    for title, (folder, name, letters) in cases.items():
        Run(inputs, folder, "rg -c absent_name .")
        peers = [milliseconds(Run(inputs, folder, f"{each} {name} .").seconds) for each in ("rg -nw", "grep -rnwI")]
        for arguments in (
            f"--references {name}", f"--definition {name}", f"--search {name}", f"--symbols {letters}",
            "--definition absent_name",
        ):  # fmt: skip
            run = Run(inputs, folder, f"hlview {arguments} .")
            cancel = milliseconds(seconds_to_cancel(inputs, folder, f"hlview {arguments} ."))
            row(
                title,
                arguments,
                milliseconds(run.first),
                milliseconds(run.seconds),
                f"{run.megabytes:.0f} MB",
                *peers,
                cancel,
            )
    cold = []
    for command in ("hlview --references", "rg -nw", "grep -rnwI"):
        forget(many)
        cold.append(Run(inputs, many, f"{command} rare ."))
    first, *times = map(milliseconds, (cold[0].first, *(each.seconds for each in cold)))
    row(
        "100,000 files, not cached", "--references rare", first, times[0], f"{cold[0].megabytes:.0f} MB", *times[1:], ""
    )
    print()
    return [("files in the project", "--references rare", tenth, many)]


def endless_headers(inputs):
    cycle = {"a.h": '#include "b.h"\n#include "a.h"\n' * 2, "b.h": '#include "a.h"\n#include "b.h"\n' * 2}
    cases = {
        "an include cycle": lambda: cycle,
        "an include of a FIFO": lambda: {"a.h": '#include "pipe.h"\n'},
        "an include of a device": lambda: {"a.h": '#include "/dev/zero"\n'},
        "a macro that doubles 40 times": lambda: {"a.h": DOUBLINGS},
        "a database of 100 MB": lambda: database(100_000),
    }
    header("case", "--arch sm_90 --exact", "--expand", "--calls", "largest process")
    for title, files in cases.items():
        folder = project(inputs, title, lambda: files() | {"0.cu": USE})  # noqa: B023
        with suppress(FileExistsError):
            os.mkfifo(folder / "pipe.h")
        modes = "--arch sm_90 --exact 0.cu", "--expand 0.cu:5", "--calls k -DN"
        runs = [Run(inputs, folder, f"hlview {arguments}") for arguments in modes]
        row(title, *(milliseconds(run.seconds) for run in runs), f"{max(run.megabytes for run in runs):.0f} MB")
    print()
    return [("entries in the database", "--exact 0.cu", project(inputs, "10 MB", lambda: database(10_000)), folder)]


def growth(inputs, cases):
    """In CPU time, and with start-up taken off, which would flatter the ratio."""
    for shape, (size, commands) in SHAPES.items():
        pair = [project(inputs, f"{shape.__name__} {n}", lambda: shape(n)) for n in (size, 10 * size)]  # noqa: B023
        cases += [(f"{shape.__name__.replace('_', ' ')}, {size}", arguments, *pair) for arguments in commands]
    small = project(inputs, "start", lambda: {"k.cu": KERNEL.format("")})
    start = min(Run(inputs, small, "hlview k.cu").cpu for _ in range(5))
    header(
        "what grows, and its usual size", "command", "CPU time", "at ten times the size", "growth", "largest process"
    )
    for title, arguments, usual, tenfold in cases:
        before = min(Run(inputs, usual, f"hlview {arguments}").cpu for _ in range(2))
        Run(inputs, tenfold, "rg -c absent_name .")  # Brings its files into the cache.
        after = Run(inputs, tenfold, f"hlview {arguments}")
        ratio = f"{(after.cpu - start) / (before - start):.1f}x"
        row(title, arguments, milliseconds(before), milliseconds(after.cpu), ratio, f"{after.megabytes:.0f} MB")


def run(inputs):
    growth(inputs, large_projects(inputs) + endless_headers(inputs))
