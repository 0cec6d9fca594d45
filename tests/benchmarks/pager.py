"""The pager in a 160x50 pseudo-terminal. Times run from the start, or the key, to the bytes that answer it."""

import os
import re
import subprocess
import time
from contextlib import closing, suppress
from itertools import islice
from operator import truediv
from pathlib import Path
from statistics import median

from tests.benchmarks.timing import header, milliseconds, row
from tests.support.terminal import Terminal

EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("ready")
Empty().run()
"""
# The language shows in the status line once the first colours have come.
COLOURED = rb"CUDA|OpenCL"
DOWN, ESCAPE, ERASE = "\x1b[B", "\x1b", "\x15"
MANY = 5000


def seconds_until(terminal, pattern, start):
    seen = len(terminal.output)
    while not re.search(pattern, terminal.output[seen:]):
        assert terminal.read(60), pattern
    return time.perf_counter() - start


def opened(inputs, command):
    return closing(Terminal(command, inputs.env, size=(160, 50), background="0/0/0"))


def time_to(inputs, command, pattern, keys=""):
    start = time.perf_counter()
    with opened(inputs, command) as terminal:
        return seconds_until(terminal.send(keys), pattern, start)


def latencies(terminal, presses):
    times = []
    for key, pattern in presses:
        while terminal.read(0.01):
            pass
        start = time.perf_counter()
        times.append(seconds_until(terminal.send(key), pattern, start))
    return sorted(times)[int(0.95 * len(times))]


def answer_time(terminal, keys):
    """Until the last byte before the terminal falls quiet, so that a repaint in two steps counts whole."""
    start = time.perf_counter()
    assert terminal.send(keys).read(10), keys
    last = time.perf_counter()
    while terminal.read(0.04):
        last = time.perf_counter()
    return last - start


def percentile(terminal, keys):
    return sorted(answer_time(terminal, key) for key in keys)[int(0.95 * len(keys))]


def until_idle(terminal):
    """Keys are answered, and the scan has ended."""
    seconds_until(terminal.send("="), b"characters", 0)
    while terminal.read(0.3) or len(family(terminal.process.pid)) > 1:
        pass


def warm_up(inputs, command):
    """The start-up cache is written on leaving, and the timed runs are killed."""
    with opened(inputs, command) as terminal:
        until_idle(terminal)
        terminal.send("q").exit_status()


def first_screen_times(inputs, path, runs):
    """Ours and bat's, each until the line at the bottom: our status line, and the prompt of less."""
    bat = ["bat", "-l", "cpp", "--paging=always", path]
    pairs = [(time_to(inputs, ["hlview", path], COLOURED), time_to(inputs, bat, rb"\n:\x1b\[K")) for _ in range(runs)]
    return map(min, zip(*pairs, strict=True))


def first_screens_of_others(inputs, paths):
    for path in paths:
        warm_up(inputs, ["hlview", path])
    ratios = sorted(truediv(*first_screen_times(inputs, path, 10)) for path in paths)
    spread = f"{median(ratios):.2f}x bat's time, from {ratios[0]:.2f}x to {ratios[-1]:.2f}x"
    row(f"first coloured screen, median of {len(paths)} files of about 25 KB, two from each package", "", spread)


def first_screens(inputs, files):
    for size, path in files.items():
        warm_up(inputs, ["hlview", path])
        ours, theirs = first_screen_times(inputs, path, 30)
        row(f"first coloured screen, {size}", milliseconds(ours), f"{ours / theirs:.2f}x bat's time")
        empty_app = ["python", "-c", EMPTY_APP]
        pairs = [
            (time_to(inputs, ["hlview", path], b"characters", "="), time_to(inputs, empty_app, b"ready"))
            for _ in range(5)
        ]
        ours, empty = map(min, zip(*pairs, strict=True))
        row(f"ready for keys, {size}", milliseconds(ours), f"{ours / empty:.2f}x an empty Textual app's time")


def split_screen(inputs, path):
    """One pane has every function folded, and the other is unfolded and has context."""
    with opened(inputs, ["hlview", path]) as terminal:
        until_idle(terminal)
        for keys in ("{", "s", "}", "5]", "9j"):
            answer_time(terminal, keys)
        tasks = {
            "a line": "j" * 60,
            "a page": "f" * 40,
            "folding": "Z" * 40,
            "changing pane": "\t" * 41,
            "a page of folds": "ffbb" * 10,
            "opening and closing a third pane": "sc" * 20,
        }
        for title, keys in tasks.items():
            row(
                f"two panes, folds and context: {title}, 95th percentile",
                milliseconds(percentile(terminal, keys)),
                "30 ms allowed",
            )


def long_lists(inputs):
    kernel = "__global__ void scale_{0}_rows_of_a_tile(float* p) {{\n  p[threadIdx.x] *= factor;\n}}\n"
    folder = inputs.folder / "many"
    folder.mkdir(exist_ok=True)
    for number in range(MANY):
        (folder / f"file_{number}.txt").touch()
    path = inputs.write("many.cu", "".join(map(kernel.format, range(MANY))).encode())
    for title, key in {"the outline": "o", "the file finder": "\x14", "the tree": "\t"}.items():
        with opened(inputs, ["hlview", path, *[folder] * (key != "o")]) as terminal:
            until_idle(terminal)
            if key != "o":
                answer_time(terminal, "e")
            row(f"opening {title}, {MANY:,} entries", milliseconds(answer_time(terminal, key)), "100 ms allowed")
            row("moving in it, 95th percentile", milliseconds(percentile(terminal, [DOWN] * 60)), "30 ms allowed")
            row("a page in it, 95th percentile", milliseconds(percentile(terminal, ["\x1b[6~"] * 30)), "30 ms allowed")
            if key != "\t":
                row(
                    "typing in it, 95th percentile",
                    milliseconds(percentile(terminal, f"le_12{ERASE}" * 6)),
                    "30 ms allowed",
                )


def family(pid):
    return [
        pid,
        *(
            int(child)
            for task in Path(f"/proc/{pid}/task").iterdir()
            for child in (task / "children").read_text().split()
        ),
    ]


def megabytes(pid):
    return (
        sum(int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{each}/status").read_text())[1]) for each in family(pid))
        / 1024
    )


def cpu_seconds(pid):
    return sum(map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13])) / os.sysconf(
        "SC_CLK_TCK"
    )


def to_the_end(inputs):
    marked = inputs.write("marked.cu", inputs.large.read_bytes() + b"\n__global__ void the_end() {}\n")
    text, colours = (
        min(time_to(inputs, ["hlview", marked], pattern, "G") for _ in range(3))
        for pattern in (b"the_end", b"mthe_end")
    )
    start = time.perf_counter()
    with opened(inputs, ["bat", "-l", "cpp", "--paging=always", marked]) as terminal:
        seconds_until(terminal, b"File", start)  # bat would swallow a key typed before this.
        bat = seconds_until(terminal.send("G"), b"the_end", start)
    row("`G` straight after opening 2.4 MB", milliseconds(text), f"{bat / text:.1f}x sooner than bat")
    row("colours there, after the text", milliseconds(colours - text), "")


def keys_while_scanning(inputs):
    themes = subprocess.check_output(["hlview", "--list-themes", "--color=never"], env=inputs.env, text=True).split()
    tasks = {
        "scrolling by a line": ("", [("j", b"%d/" % (line + 2)) for line in range(40)]),
        "scrolling by a page": ("", [("f", rb"\d/\d")] * 40),
        "typing a search": ("/", [(key, b"\x1b") for key in "float\x15const\x15tid" * 3]),
        "the next match": ("/float\r", [("n", b"match")] * 40),
        "switching theme": ("t", [(DOWN, name.encode()) for name in themes[themes.index("dark") + 1 :][:40]]),
    }
    for title, (first_keys, presses) in tasks.items():
        results = []
        for path, is_scanning in ((inputs.large, False), (inputs.huge, True)):
            with opened(inputs, ["hlview", "-S", path]) as terminal:
                seconds_until(terminal.send("="), b"characters", 0)
                while not is_scanning and len(family(terminal.process.pid)) > 1:
                    terminal.read(0.1)
                terminal.send(first_keys).read(0.5)
                results.append(latencies(terminal, presses))
        row(f"{title}, 95th percentile", milliseconds(results[0]), f"{milliseconds(results[1])} while 24 MB is scanned")


def memory_and_idling(inputs):
    files = {"2.4 MB": inputs.large, "24 MB": inputs.huge}
    for size, path in files.items():
        with opened(inputs, ["hlview", path]) as terminal:
            pid, peak = terminal.process.pid, 0
            seconds_until(terminal.send("="), b"characters", 0)
            while len(family(pid)) > 1:
                with suppress(OSError, TypeError):  # The scanner has just ended.
                    peak = max(peak, megabytes(pid))
                terminal.read(0.02)
            terminal.send("G/float\r").until("match")
            time.sleep(2)
            before = cpu_seconds(pid)
            time.sleep(3)
            row(
                f"memory with {size}, both processes",
                f"{max(peak, megabytes(pid)):.0f} MB",
                f"{80 + 3 * path.stat().st_size / 2**20:.0f} MB allowed",
            )
            row(f"CPU in 3 idle seconds, {size}", milliseconds(cpu_seconds(pid) - before), "")


def is_medium(path, leeway=3000):
    return abs(path.stat().st_size - 25_000) < leeway


def run(inputs):
    header("what", "hlview", "against")
    medium = next(path for path in inputs.written_cuda if path.suffix == ".cu" and is_medium(path, 1000))
    sized = (
        filter(is_medium, inputs.files(".cu", ".cuh", ".cl", package=each.name))
        for each in sorted(inputs.packages.iterdir())
    )
    others = [path for of_a_package in sized for path in islice(of_a_package, 2)]
    # The other 24 MB begin with comments and macros, for which bat compiles none of its patterns for C++.
    varied = inputs.write("huge-varied.cu", inputs.cuda.read_bytes() * 15)
    first_screens(inputs, {"25 KB": medium, "24 MB": inputs.huge, "24 MB of varied kernels": varied})
    first_screens_of_others(inputs, others)
    split_screen(inputs, inputs.cuda)
    long_lists(inputs)
    to_the_end(inputs)
    keys_while_scanning(inputs)
    memory_and_idling(inputs)
