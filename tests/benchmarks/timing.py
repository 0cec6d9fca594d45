"""Timing whole processes, and printing tables."""

import json
import subprocess
import tempfile


def best_times(env, *commands, rounds=3, runs=3, prepare=None):
    """The least time of each command, writing into a pipe. Rounds take turns, so a busy spell slows all alike."""
    best = [float("inf")] * len(commands)
    options = ["-N", "--warmup=1", f"--runs={runs}", "--output=pipe", *(["--prepare", prepare] if prepare else [])]
    for _ in range(rounds):
        with tempfile.NamedTemporaryFile() as report:
            subprocess.run(
                ["hyperfine", *options, "--export-json", report.name, *commands],
                env=env,
                capture_output=True,
                check=True,
            )
            best = [
                min(so_far, result["min"]) for so_far, result in zip(best, json.load(report)["results"], strict=True)
            ]
    return best


def peak_megabytes(env, command):
    """Through a small parent, since a child starts out charged with its parent's peak."""
    probe = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
    probe += "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    return (
        int(subprocess.run(["python", "-c", probe, *command], env=env, capture_output=True, check=True).stdout) / 1024
    )


def header(*titles):
    row(*titles)
    print("|" + "---|" * len(titles))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def milliseconds(seconds):
    return f"{seconds * 1000:,.0f} ms"
