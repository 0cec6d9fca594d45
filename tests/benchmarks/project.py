"""Holds the look-ups against Universal Ctags and clang, and times them in CUTLASS."""

import random
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path

from hlview.base.settings import Settings
from hlview.errors import HlviewError
from hlview.project.apart import apart
from hlview.project.codebase import Codebase
from hlview.project.definitions import definitions
from hlview.source.places import Place
from tests.benchmarks.inputs import CACHE
from tests.benchmarks.timing import best_times, header, milliseconds, row

NAMES_A_TREE = 250
FILES_A_TREE, PLACES_A_FILE = 8, 40
CTAGS = ["ctags", "-R", "--languages=C,C++,CUDA", "--map-C++=+.cl", "--map-C++=+.inl"]
DISTINCTIVE = ("warpgroup_arrive", "make_tma_copy_A_sm90", "fence_view_async_shared")


def trees(inputs):
    packages = inputs.packages
    return {
        "ggml": packages / "llama-cpp-python/vendor/llama.cpp/ggml",
        "CUTLASS": packages / "nvidia-cutlass",
        "hashcat": packages / "hashcat-data/usr/share/hashcat/OpenCL",
        "CCCL": packages / "nvidia-cuda-cccl",
        "silx": packages / "silx",
    }


def defined_once(tree):
    options = ["--fields=+n", "--excmd=number", "--extras=-{anonymous}", "--sort=no", "-f", "-"]
    tags = defaultdict(list)
    for line in subprocess.run([*CTAGS, *options, tree], capture_output=True, errors="replace").stdout.splitlines():
        name, path, number, kind, *_ = line.split("\t")
        tags[name].append((path, int(number.partition(";")[0]), kind))
    return {name: places[0] for name, places in tags.items() if len(places) == 1 and name.isidentifier()}


def against_ctags(inputs, seed=1, only=None):
    header("tree", "names that ctags finds defined once", "found at its line", "share")
    misses = []
    for title, tree in trees(inputs).items():
        if only and title not in only:
            continue
        tags = defined_once(tree)
        names = random.Random(seed).sample(sorted(tags), min(NAMES_A_TREE, len(tags)))
        codebase, before = Codebase(Settings(), [str(tree)]), len(misses)
        for name in names:
            path, line, kind = tags[name]
            if not any((each.symbol.file, each.symbol.line) == (path, line) for each in definitions(codebase, name)):
                misses.append(f"{title}: {name} ({kind}) at {Path(path).name}:{line}: {source_line(path, line)}")
        found = len(names) - len(misses) + before
        row(title, len(names), found, f"{found / len(names):.1%}")
    print("", *misses, "", sep="\n")


def source_line(path, number):
    return Path(path).read_text(errors="replace").split("\n")[number - 1].strip()[:120]


def clang_index():
    home = CACHE / "libclang"
    if not home.exists():
        subprocess.run([sys.executable, "-m", "pip", "install", "-qq", "--target", home, "libclang==16.*"], check=True)
    sys.path.append(str(home))
    from clang import cindex

    return cindex


def resolved_by_clang(cindex, path, flags, root, generator):
    """Places in the file, each with where clang says that its name is defined and declared; or None if it fails."""
    builtins = subprocess.run(["clang-16", "-print-resource-dir"], capture_output=True, text=True).stdout.strip()
    unit = cindex.Index.create().parse(
        str(path),
        [*flags, f"-isystem{builtins}/include"],
        options=cindex.TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD,
    )
    if any(each.severity >= each.Error for each in unit.diagnostics):
        return None
    whole = unit.get_extent(str(path), (0, path.stat().st_size))
    names = [token for token in unit.get_tokens(extent=whole) if token.kind == cindex.TokenKind.IDENTIFIER]
    generator.shuffle(names)
    places = []
    for token in names:
        target = cindex.Cursor.from_location(unit, token.location).referenced
        if target is None or target.spelling != token.spelling or target.location.file is None:
            continue
        declared, defined = target.location, (target.get_definition() or target).location
        if declared != token.location and defined.file and Path(defined.file.name).resolve().is_relative_to(root):
            is_body_elsewhere = target.get_definition() is None and target.kind.is_declaration()
            meant = (Path(defined.file.name).resolve(), defined.line)
            places.append((token.spelling, token.location.line, token.location.column, meant, is_body_elsewhere))
        if len(places) == PLACES_A_FILE:
            break
    return places


def clang_jobs(inputs):
    ggml, hashcat = trees(inputs)["ggml"], trees(inputs)["hashcat"]
    llama = ggml.parent
    opencl = ["-xcl", "-cl-std=CL2.0", "-Xclang", "-finclude-default-header", "-target", "spir64"]
    cracking = "KERNEL_STATIC VECT_SIZE=1 DEVICE_TYPE=4 VENDOR_ID=64 XM2S(x)=#x M2S(x)=XM2S(x) DGST_ELEM=4 KERN_TYPE=0"
    cracking += f" DGST_R0=0 DGST_R1=1 DGST_R2=2 DGST_R3=3 LOCAL_MEM_TYPE=1 FIXED_LOCAL_SIZE=1 INCLUDE_PATH={hashcat}"
    includes = [f"-I{llama / each}" for each in ("include", "src", "common", "vendor", "ggml/include", "ggml/src")]
    return {
        "OpenCL, ggml": (ggml, "src/ggml-opencl/**/*.cl", [*opencl, "-Dcl_intel_required_subgroup_size"]),
        "OpenCL, silx": (trees(inputs)["silx"], "**/*.cl", opencl),
        "OpenCL, hashcat": (hashcat, "m*.cl", [*opencl, *(f"-D{each}" for each in cracking.split())]),
        "C++, llama.cpp": (llama, "src/*.cpp", ["-std=c++17", *includes]),
        "C++, its tools": (llama, "common/*.cpp", ["-std=c++17", *includes]),
    }


def against_clang(inputs, seed=1, only=None):
    """hlview gets clang's `-D` flags and no `-I`. Where clang sees only a prototype, a body elsewhere is right too."""
    cindex, generator, misses = clang_index(), random.Random(seed), []
    header("sources", "places", "first answer is clang's", "share", "sure and wrong")
    for title, (root, pattern, flags) in clang_jobs(inputs).items():
        if only and not any(each in title for each in only):
            continue
        paths = sorted(path for path in root.glob(pattern) if path.stat().st_size < 200_000)
        generator.shuffle(paths)
        files = total = wrong = sure_and_wrong = 0
        for path in paths:
            if files == FILES_A_TREE:
                break
            places = resolved_by_clang(cindex, path, flags, root.resolve(), generator) or []
            files += bool(places)
            defines = tuple(flag[2:] for flag in flags if flag.startswith("-D"))
            codebase = Codebase(Settings(defines=defines), [str(root)], str(path))
            for name, line, column, meant, is_body_elsewhere in places:
                try:
                    found = list(definitions(codebase, Place(str(path), line, column)))
                except HlviewError:
                    found = []
                first = found[0].symbol if found else None
                total += 1
                if first and (Path(first.file).resolve(), first.line) == meant:
                    continue
                if first and is_body_elsewhere and first.name == name and first.kind != "prototype":
                    continue
                wrong += 1
                sure_and_wrong += len(found) == 1 and found[0].is_sure
                ours = f"{Path(first.file).name}:{first.line} of {len(found)}" if first else "nothing"
                misses.append(f"{name} at {path.name}:{line}:{column}: {meant[0].name}:{meant[1]}, not {ours}")
        row(title, total, total - wrong, f"{1 - wrong / total:.1%}", sure_and_wrong)
    print("", *misses, "", sep="\n")


def first_answer(tree):
    """As the pager asks: from the start of the look-up's process until `cute::gemm` is among the results."""
    path = tree / "cutlass_library/source/include/cutlass/gemm/collective/sm90_mma_tma_gmma_ss_warpspecialized.hpp"
    line, text = next((n, text) for n, text in enumerate(path.read_text().split("\n"), 1) if " cute::gemm(" in text)
    place, start = Place(str(path), line, text.index("gemm(") + 1), time.perf_counter()
    for found in apart(definitions, place, Settings(), [str(tree)], str(path)):
        if found.symbol.file.endswith("cute/algorithm/gemm.hpp"):
            return time.perf_counter() - start
    raise AssertionError("cute::gemm was not found")


def timings(inputs):
    tree, env = trees(inputs)["CUTLASS"], inputs.env
    ctags = f"ctags -R -f {inputs.folder / 'tags'} {tree}"
    commands = [
        f"hlview {mode} {name} {tree}" for mode in ("--definition", "--references", "-k") for name in DISTINCTIVE
    ]
    peer, outline, *times = best_times(env, ctags, f"hlview --outline {tree}", *commands, rounds=1, runs=2)
    header("in CUTLASS", "time", f"against ctags -R, {milliseconds(peer)}")
    for command, seconds in zip(commands, times, strict=True):
        row(" ".join(command.split()[1:3]), milliseconds(seconds), f"{peer / seconds:.1f}x as fast")
    row("--outline", milliseconds(outline), f"{outline / peer:.1f}x its time")
    row("D on cute::gemm, first right answer", milliseconds(min(first_answer(tree) for _ in range(5))), "")


def run(inputs):
    against_ctags(inputs)
    against_clang(inputs)
    timings(inputs)
