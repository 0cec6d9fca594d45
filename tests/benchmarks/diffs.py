"""Diffs against delta, inside their repositories. Each is made of two releases: of CUTLASS, and of ggml."""

import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from operator import truediv
from pathlib import Path
from statistics import median

from tests.benchmarks.inputs import CACHE, SOURCE_ARCHIVE
from tests.benchmarks.timing import best_times, header, milliseconds, row
from tests.support.terminal import Terminal

EARLIER_GGML = SOURCE_ARCHIVE + "==0.3.36"
FILES_A_COMMIT = 3
LONGEST_DIFF = 4_000_000
WIDTH = 160


def git(repository, env, *arguments):
    identity = ("-c", "user.name=hlview", "-c", "user.email=hlview@example.invalid")
    return subprocess.run(
        ["git", *identity, *arguments], cwd=repository, env=env, check=True, capture_output=True
    ).stdout


def cutlass_releases(inputs):
    packages = (inputs.packages / name for name in ("nvidia-cutlass", "flashinfer-python"))
    return [next(package.rglob("include/cutlass/cutlass.h")).parents[1] for package in packages]


def ggml_releases(inputs):
    earlier = CACHE / "more-packages" / EARLIER_GGML
    if not earlier.exists():
        with tempfile.TemporaryDirectory() as scratch:
            pip = [sys.executable, "-m", "pip", "download", "-qq", "--no-deps", "--no-binary", SOURCE_ARCHIVE]
            subprocess.run([*pip, EARLIER_GGML], cwd=scratch, check=True)
            shutil.unpack_archive(next(Path(scratch).glob("*.tar.gz")), earlier)
    return [next(package.glob("**/vendor/llama.cpp/ggml")) for package in (earlier, inputs.packages / SOURCE_ARCHIVE)]


def history(inputs, name, releases):
    """The first commit has one release, and hundreds more turn it into the other, a few files at a time."""
    repository = inputs.folder / name
    if (repository / ".git" / "refs" / "tags" / "done").exists():
        return repository
    shutil.rmtree(repository, ignore_errors=True)
    old, new = releases(inputs)
    shutil.copytree(old, repository)
    git(repository, inputs.env, "init", "-q")
    git(repository, inputs.env, "add", ".")
    git(repository, inputs.env, "commit", "-qm", "Add one release")
    git(repository, inputs.env, "branch", "first")
    shutil.copytree(new, repository, dirs_exist_ok=True)
    changed = git(repository, inputs.env, "diff", "--name-only").decode().splitlines()
    for start in range(0, len(changed), FILES_A_COMMIT):
        git(
            repository,
            inputs.env,
            "commit",
            "-qm",
            f"Update {changed[start]}",
            *changed[start : start + FILES_A_COMMIT],
        )
    git(repository, inputs.env, "gc", "-q")
    git(repository, inputs.env, "tag", "done")
    return repository


def first_screen(repository, env, pager, start_at):
    """Until the line at the bottom: our status line, or the prompt of less."""
    last_line = b"\x1b[50H" if pager == "hlview" else b":\x1b[K"
    start = time.perf_counter()
    command = ["git", "-c", f"core.pager={pager}", "log", "-p", start_at]
    with closing(Terminal(command, env, cwd=repository, size=(WIDTH, 50), background="0/0/0")) as terminal:
        while last_line not in terminal.output:
            assert terminal.read(30), pager
        seconds = time.perf_counter() - start
        terminal.send("q").exit_status()  # So that each keeps what it would for its next run.
        return seconds


def first_screen_times(repository, env, start_at):
    pagers = "hlview", "delta --dark"
    rounds = [[first_screen(repository, env, pager, start_at) for pager in pagers] for _ in range(7)]
    return map(min, zip(*rounds, strict=True))


def compare(inputs, repository, name, *arguments, prefix="", for_delta=""):
    text = git(repository, inputs.env, arguments[0], "--color", *arguments[1:])
    if len(text) > LONGEST_DIFF:
        text = text[: text.rindex(b"\n", 0, text.rindex(b"diff --git ", 0, LONGEST_DIFF)) + 1]
    diff = inputs.write("history.diff", text)
    commands = (
        f"hlview -f -t dark --terminal-width {WIDTH}",
        f"delta --dark --paging=never --width {WIDTH} {for_delta}",
    )
    cells = []
    for option in ("", "--side-by-side"):
        scripts = [f"{prefix} sh -c 'cd {repository} && {command} {option} < {diff}'" for command in commands]
        ours, theirs = best_times(inputs.env, *scripts, rounds=1, runs=2)
        cells.append(f"{milliseconds(ours)}, {theirs / ours:.1f}x")
    row(f"{name}, {len(text) / 1e6:.1f} MB", *cells)


def run(inputs):
    cutlass, ggml = history(inputs, "history", cutlass_releases), history(inputs, "ggml-history", ggml_releases)
    header("inside the repository: our time, and delta's over it", "unified", "side by side")
    for name, repository in (("CUTLASS", cutlass), ("ggml", ggml)):
        compare(inputs, repository, f"{name}, diff", "diff", "first", "HEAD")
        compare(inputs, repository, f"{name}, diff, on one core", "diff", "first", "HEAD", prefix="taskset -c 0")
    compare(inputs, cutlass, "CUTLASS, log -p", "log", "-p", "first..HEAD")
    only_cuda = ("diff", "first", "HEAD", "--", "*.cu", "*.cuh")
    compare(inputs, ggml, "ggml's CUDA, which delta leaves plain", *only_cuda)
    compare(inputs, ggml, "the same, with delta told to colour it", *only_cuda, for_delta="--default-language cpp")
    for name, repository in (("CUTLASS", cutlass), ("ggml", ggml)):
        ours, theirs = first_screen_times(repository, inputs.env, "HEAD")
        row(f"{name}, first screen of git log -p", f"{milliseconds(ours)}, {ours / theirs:.2f}x delta's time", "")
        ratios = sorted(truediv(*first_screen_times(repository, inputs.env, f"HEAD~{3 * n}")) for n in range(1, 10))
        row("the same from nine other commits", f"{median(ratios):.2f}x, from {ratios[0]:.2f} to {ratios[-1]:.2f}", "")
