"""Every feature of the command, and the plug-in, as a ratio to a peer."""

import shlex

from tests.benchmarks.timing import best_times, header, milliseconds, peak_megabytes, row

HIGHLIGHT = "highlight -S c -O truecolor"


def run(inputs):
    names = "cuda opencl ptx small huge diff python large pygmentize".split()
    cuda, opencl, ptx, small, huge, diff, python, large, pygmentize = (
        shlex.quote(str(getattr(inputs, name))) for name in names
    )

    def compare(title, ours, peers, **options):
        our_time, *times = best_times(inputs.env, ours, *peers.values(), **options)
        ratios = (f"{time / our_time:.2f}x {name}" for name, time in zip(peers, times, strict=True))
        row(title, milliseconds(our_time), ", ".join(ratios))

    print(", ".join(f"{name} {getattr(inputs, name).stat().st_size:,} bytes" for name in names[:-1]), end="\n\n")
    header("what", "hlview", "speed, as a multiple of")
    slowly = {"rounds": 2, "runs": 1}
    compare("varied CUDA", f"hlview {cuda}", {"highlight": f"{HIGHLIGHT} {cuda}"})
    compare("varied CUDA, on one core", f"taskset 1 hlview {cuda}", {"highlight": f"{HIGHLIGHT} {cuda}"})
    compare("varied OpenCL", f"hlview {opencl}", {"highlight": f"{HIGHLIGHT} {opencl}"})
    compare(
        "one 2.4 MB kernel",
        f"hlview {large}",
        {"highlight": f"{HIGHLIGHT} {large}", "bat": f"bat -f -l cpp {large}"},
        **slowly,
    )
    compare("PTX", f"hlview {ptx}", {"pygmentize": f"{pygmentize} -f terminal16m -l ptx {ptx}"}, **slowly)
    compare("Python, through Pygments", f"hlview {python}", {"pygmentize": f"{pygmentize} -f terminal16m {python}"})

    starts = {
        "pygmentize": f"{pygmentize} {small}",
        "pygmentize -l cuda": f"{pygmentize} -l cuda {small}",
        "bat": f"bat -f -l cpp {small}",
    }
    compare("5 KB, no options", f"hlview {small}", starts, runs=15)
    compare("5 KB, with options", f"hlview -n --color=always -H 7 {small}", starts, runs=15)
    cache = inputs.folder / "cache"
    compare("5 KB, first run ever", f"hlview {small}", starts, runs=5, prepare=f"rm -rf {cache}")
    for options in ("--format json", "--format html", "--format svg", "--outline"):
        compare(f"5 KB, `{options}`", f"hlview {options} {small}", {"pygmentize": starts["pygmentize"]})
    compare("`--explain`", "hlview --explain __shfl_xor_sync", {"pygmentize on 5 KB": starts["pygmentize"]})

    plain = {"plain printing": f"hlview {cuda}"}
    for options in ("-n", "--format json", "--outline", "--only sync,shared", "--arch sm_90", "-n --wrap character"):
        compare(f"varied CUDA, `{options}`", f"hlview {options} {cuda}", plain)
    same_size = inputs.write("part.cu", inputs.cuda.read_bytes()[: inputs.diff.stat().st_size])
    compare("a diff", f"hlview {diff}", {"plain printing of as many bytes": f"hlview {shlex.quote(str(same_size))}"})
    compare("`-r :100` on 24 MB", f"hlview -r :100 {huge}", {"the same on 5 KB": f"hlview -r :100 {small}"}, runs=15)
    compare("HTML", f"hlview --format html {cuda}", {"pygmentize": f"{pygmentize} -l cuda -f html {cuda}"}, **slowly)
    compare(
        "the plug-in",
        f"pygmentize -f terminal16m -l cuda-cpp {cuda}",
        {"Pygments' own lexer": f"{pygmentize} -f terminal16m -l cuda {cuda}"},
        **slowly,
    )

    code = b"".join(b"float a%dx = f%d(b%d, %d);\n" % (n, n, n, n) for n in range(1_000_000))
    distinct = inputs.write("distinct.cu", code)
    print()
    header("streaming", "peak memory")
    for title, path in (
        ("varied CUDA", inputs.cuda),
        ("24 MB", inputs.huge),
        (f"{len(code) >> 20} MB, every name different", distinct),
    ):
        peaks = [peak_megabytes(inputs.env, ["hlview", *options, path]) for options in (["-f"], ["--format=json"])]
        row(title, f"{max(peaks):.0f} MB")
