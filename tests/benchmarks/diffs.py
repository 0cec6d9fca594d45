"""Diffs against delta, inside their repository. It is made of two releases of CUTLASS that the packages hold."""

import re
import shutil
import subprocess
import time
from contextlib import closing

from tests.benchmarks.timing import best_times, header, milliseconds, row
from tests.support.terminal import Terminal

FILES_A_COMMIT = 3
WIDTH = 160


def git(repository, env, *arguments):
    identity = ("-c", "user.name=hlview", "-c", "user.email=hlview@example.invalid")
    return subprocess.run(
        ["git", *identity, *arguments], cwd=repository, env=env, check=True, capture_output=True
    ).stdout


def history(inputs):
    """The first commit has one release, and hundreds more turn it into the other, a few files at a time."""
    repository = inputs.folder / "history"
    if (repository / ".git" / "refs" / "tags" / "done").exists():
        return repository
    shutil.rmtree(repository, ignore_errors=True)
    packages = (inputs.packages / name for name in ("nvidia-cutlass", "flashinfer-python"))
    old, new = (next(package.rglob("include/cutlass/cutlass.h")).parents[1] for package in packages)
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


def first_screen(repository, env, pager, last_word):
    start = time.perf_counter()
    command = ["git", "-c", f"core.pager={pager}", "log", "-p"]
    with closing(Terminal(command, env, cwd=repository, size=(WIDTH, 50), background="0/0/0")) as terminal:
        while last_word not in terminal.output:
            assert terminal.read(30), pager
        seconds = time.perf_counter() - start
        terminal.send("q").exit_status()  # So that each keeps what it would for its next run.
        return seconds


def word_on_first_screen(repository, env):
    """One that no earlier line has, from the code of a hunk near the screen's end."""
    lines = git(repository, env, "log", "-p", "-3").split(b"\n")[:36]
    words = (
        (word, index)
        for index, line in enumerate(lines)
        for word in line[1:].split()
        if word.isalpha() and line[:1] in b"+- "
    )
    return [word for word, index in words if word not in b"\n".join(lines[:index])][-1]


def compare(inputs, repository, name, text):
    diff = inputs.write("history.diff", text)
    commands = (f"hlview -f -t dark --terminal-width {WIDTH}", f"delta --dark --paging=never --width {WIDTH}")
    for layout, option in (("unified", ""), ("side by side", "--side-by-side")):
        scripts = [f"sh -c 'cd {repository} && {command} {option} < {diff}'" for command in commands]
        ours, theirs = best_times(inputs.env, *scripts, rounds=1, runs=2)
        row(
            f"{name}, {len(text) / 1e6:.1f} MB, {layout}",
            milliseconds(ours),
            milliseconds(theirs),
            f"{theirs / ours:.1f}x",
        )


def run(inputs):
    repository, env = history(inputs), inputs.env
    header("inside the repository", "hlview", "delta", "delta's time over ours")
    for name, arguments in (("diff", ("diff", "first", "HEAD")), ("log -p", ("log", "-p", "first..HEAD"))):
        compare(inputs, repository, name, git(repository, env, *arguments, "--color"))
    # delta has no syntax for these names, so it only tints such a diff.
    as_cuda = re.sub(
        rb"(?m)^(\S*(?:diff|---|\+\+\+) .*)\.h(?:pp)?\b",
        rb"\1.cuh",
        git(repository, env, "diff", "first", "HEAD", "--color"),
    )
    compare(inputs, repository, "diff of .cuh files, which delta leaves plain", as_cuda)
    word = word_on_first_screen(repository, env)
    rounds = [[first_screen(repository, env, pager, word) for pager in ("hlview", "delta --dark")] for _ in range(10)]
    ours, theirs = map(min, zip(*rounds, strict=True))
    row("first screen of git log -p", milliseconds(ours), milliseconds(theirs), f"{theirs / ours:.1f}x")
