"""Dimming under `--exact` and expansions, against `nvcc -E` and `clang -E`; and the time that `--exact` takes."""

import json
import random
import re
import shlex
import shutil
import subprocess
import sysconfig
import tempfile
from itertools import islice
from pathlib import Path

from hlview.base.settings import Settings
from hlview.project.expansion import expansion_of
from hlview.project.macro_view import MacroView
from hlview.structure.preprocessor.expander import ExpansionError
from hlview.structure.preprocessor.tokens import tokens_of
from tests.benchmarks.timing import best_times, header, milliseconds, row
from tests.support.preprocessing import dimmed_lines

FILES = 40
WHEEL_NVCC = Path(sysconfig.get_path("purelib"), "nvidia/cu13/bin/nvcc")
NVCC = str(WHEEL_NVCC) if WHEEL_NVCC.exists() else shutil.which("nvcc")
CONDITIONAL = re.compile(r"\s*#\s*(if|el|endif)")
HASHCAT = (
    "KERNEL_STATIC", "INCLUDE_PATH=.", "XM2S(x)=#x", "M2S(x)=XM2S(x)", "VECT_SIZE=1", "DEVICE_TYPE=4", "VENDOR_ID=32",
    "DGST_R0=0", "DGST_R1=3", "DGST_R2=2", "DGST_R3=1", "DGST_ELEM=4", "ATTACK_KERN=0", "LOCAL_MEM_TYPE=1",
)  # fmt: skip


class Build:
    """A compiler's command, and the same flags for hlview."""

    def __init__(self, title, files, command, include=(), defines=(), arch=None):
        self.title, self.files = title, files
        self.command = [*command, *(f"-I{folder}" for folder in include), *(f"-D{define}" for define in defines)]
        self.settings = Settings(include=tuple(map(str, include)), defines=defines, arch=arch, exact=True)

    def settings_by_database(self, path, folder):
        """As a build system would record it. C++17 is what these compilers take when none is named."""
        arguments = [*map(str, self.command), "-std=c++17", str(path)]
        database = Path(tempfile.mkdtemp(dir=folder), "compile_commands.json")
        database.write_text(json.dumps([{"directory": str(path.parent), "file": str(path), "arguments": arguments}]))
        return Settings(compile_commands=str(database))

    def preprocessed(self, path, lines, *options):
        """Of other text in place of the file's, or None if the compiler refuses it."""
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, "copy" + (".cl" if path.suffix == ".cl" else ".cu"))
            copy.write_text(f'#line 1 "{path}"\n' + "\n".join(lines) + "\n")
            command = [self.command[0], f"-I{path.parent}", *self.command[1:], *options, "-E", copy]
            result = subprocess.run(command, capture_output=True, text=True, errors="replace")
        return None if result.returncode else result.stdout


def dead_lines(build, view, path):
    """The lines of code that the compiler keeps, and those that it skips: a macro marks each stretch."""
    marked, stretch_of, stretch = [], {}, 0
    for number, (line, code) in enumerate(zip(view.lines, view.code, strict=True), 1):
        marked.append(line)
        first, last = view.extent(number)
        if not CONDITIONAL.match(view.code[first - 1]):
            stretch_of |= {number: stretch} if code.strip() else {}
        elif number == last:
            stretch = number
            marked.append(f"#define STRETCH_{number}")
    output = build.preprocessed(path, marked, *(["-Xcompiler"] * (build.command[0] == NVCC)), "-dM")
    if output is None:
        return None
    kept = {0, *map(int, re.findall(r"#define STRETCH_(\d+)", output))}
    dead = {number for number, stretch in stretch_of.items() if stretch not in kept}
    return set(stretch_of) - dead, dead


def compare_dimming(build, scratch, count=FILES):
    """With `--exact`; and for nvcc with a database too, which names the compiler and the standard."""
    files = live_count = wrongly = dead_count = by_flags = by_database = 0
    for path in build.files:
        view = MacroView(str(path), build.settings)
        if len(view.trace.branches) < 3 or not (answer := dead_lines(build, view, path)):
            continue
        (live, dead), dimmed = answer, dimmed_lines(path, build.settings)
        named = dimmed_lines(path, build.settings_by_database(path, scratch)) if build.command[0] == NVCC else dimmed
        live_count, wrongly = live_count + len(live), wrongly + len(live & (dimmed | named))
        dead_count += len(dead)
        by_flags, by_database = by_flags + len(dead & dimmed), by_database + len(dead & named)
        if (files := files + 1) == count:
            break
    shares = [f"{each / max(1, dead_count):.1%}" for each in (by_flags, by_database)]
    row(build.title, files, f"{wrongly} of {live_count:,}", f"{shares[0]} of {dead_count:,}", shares[1])


def compare_expansions(build, count=FILES, show=lambda *_: None):
    files = compared = equal = 0
    for path in build.files:
        view = MacroView(str(path), build.settings)
        marked, depth = list(view.lines), 0
        for index, code in enumerate(view.code):
            if view.code[view.extent(index + 1)[0] - 1].lstrip().startswith("#"):
                continue
            # Only whole lines that lie in no call's arguments: a mark there could be quoted or repeated.
            before = depth
            depth += 0 if view.trace.is_dead(index + 1) else code.count("(") - code.count(")")
            marked[index] = f"@{index + 1}@ {code} @@" if code.strip() and not before and not depth else code
        if (output := build.preprocessed(path, marked, "-P")) is None:
            continue
        for number, text in re.findall(r"@(\d+)@(.*?)@@", output, re.DOTALL):
            wanted = spellings(text)
            try:
                ours = spellings(expansion_of(view, int(number)).text)
            except ExpansionError as error:
                ours = [str(error)]
            if not wanted == ours == spellings(view.code[int(number) - 1]):
                compared, equal = compared + 1, equal + (wanted == ours)
                if wanted != ours:
                    show(path, number, wanted, ours)
        if (files := files + 1) == count:
            break
    row(build.title, files, f"{equal / max(1, compared):.2%} of {compared:,}")


def spellings(text):
    # In C++, clang writes a launch's brackets as two tokens, and `_Pragma` as a directive.
    text = re.sub(
        r'#\s*pragma[^\n]*|_Pragma\s*\(\s*"[^\n]*?"\s*\)', "", text.replace("<<<", "<< <").replace(">>>", ">> >")
    )
    return [token.text for token in tokens_of(text)]


def shuffled(folder, *suffixes):
    paths = sorted(path for path in folder.rglob("*") if path.suffix in suffixes)
    random.Random(7).shuffle(paths)
    return paths


def empty_toolkit(ggml, folder):
    """The toolkits' own macros are not expanded, so their headers are empty for the compiler too."""
    for path in [*shuffled(ggml / "src/ggml-cuda", ".cu", ".cuh", ".h"), *ggml.glob("*/*.h")]:
        for name in re.findall(r"#\s*include <([\w./]+)>", path.read_text()):
            if not name.startswith("ggml"):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).touch()
    return ["-nostdinc", f"-isystem{folder}"]


def builds(packages, scratch):
    """Those for dimming, and those for expansions."""
    cutlass = next(packages.glob("nvidia-cutlass/*/source"))
    ggml = packages / "llama-cpp-python/vendor/llama.cpp/ggml"
    kernels = next((packages / "hashcat-data").rglob("inc_vendor.h")).parent
    in_cutlass = [cutlass / "include", cutlass / "tools/util/include", cutlass / "examples/common"]
    in_ggml, ggml_files = [ggml / "include", ggml / "src"], shuffled(ggml / "src/ggml-cuda", ".cu", ".cuh")
    # The wheels of cuBLAS and cuRAND are large, and no condition asks about them.
    stubs = scratch / "stubs"
    stubs.mkdir()
    for name in ("cublas_v2.h", "cublasLt.h", "curand.h", "curand_kernel.h"):
        (stubs / name).touch()
    empty = empty_toolkit(ggml, scratch / "empty")
    # Debian's HIP is older than ggml accepts.
    hip = ["clang-16", "-xhip", "--cuda-device-only", "--offload-arch=gfx1030", "-nogpulib", "-nogpuinc", *empty]
    hip += ["-DHIP_VERSION=60300000", "-D__HIP_PLATFORM_AMD__"]
    flashinfer = packages / "flashinfer-python/flashinfer/data/include"
    in_flashinfer = [flashinfer, *(flashinfer.parent / "cutlass" / each for each in ("include", "tools/util/include"))]
    cccl = next((packages / "nvidia-cuda-cccl").rglob("cub/cub.cuh")).parents[1]
    any_toolkit = ("CCCL_DISABLE_CTK_COMPATIBILITY_CHECK",)
    nvcc = [NVCC, f"-I{stubs}"]
    opencl = ["clang-16", "-xcl", "-cl-std=CL2.0", "-target", "amdgcn-amd-amdhsa", "-mcpu=gfx90a", "-nogpulib"]
    hashcat = [path for path in shuffled(kernels, ".cl") if path.name.startswith("m")]
    cutlass_files = shuffled(cutlass, ".cu", ".h", ".hpp")
    # With `-E`, nvcc leaves out what its device pass defines for an `a` architecture.
    hopper = ["-D__CUDA_ARCH_FEAT_SM90_ALL", "-D__CUDA_ARCH_SPECIFIC__=900", "-D__CUDA_ARCH_FAMILY_SPECIFIC__=900"]
    dimming = [
        Build("CUTLASS, nvcc, sm_80", cutlass_files, [*nvcc, "-arch=sm_80"], in_cutlass, arch="sm_80"),
        Build(
            "CUTLASS, nvcc, sm_90a", cutlass_files[::-1], [*nvcc, "-arch=sm_90a", *hopper], in_cutlass, arch="sm_90a"
        ),
        Build("ggml, nvcc, sm_86", ggml_files, [*nvcc, "-arch=sm_86"], in_ggml, arch="sm_86"),
        Build(
            "FlashInfer, nvcc, sm_89", shuffled(flashinfer, ".cuh"), [*nvcc, "-arch=sm_89"], in_flashinfer, arch="sm_89"
        ),
        Build("CCCL, nvcc, sm_90", shuffled(cccl, ".h", ".cuh"), [*nvcc, "-arch=sm_90"], [cccl], any_toolkit, "sm_90"),
        Build("ggml as HIP, clang, gfx1030", ggml_files, hip, in_ggml, ("GGML_USE_HIP",), "gfx1030"),
        Build("hashcat, clang, gfx90a", hashcat, opencl, [kernels], HASHCAT, "gfx90a"),
        Build("ggml's OpenCL, clang, gfx90a", shuffled(ggml / "src/ggml-opencl", ".cl"), opencl, arch="gfx90a"),
    ]
    toolkit = ["clang-16", "-xc++", *empty, "-D__CUDACC__", "-D__CUDA_ARCH__=800"]
    expanding = [
        Build("hashcat", hashcat, [*opencl, "-cl-no-stdinc"], [kernels], HASHCAT, "gfx90a"),
        Build("ggml", ggml_files, toolkit, in_ggml, ("CUDART_VERSION=13000",), "sm_80"),
    ]
    return [build for build in dimming if build.command[0]], expanding


def time_exact(inputs, build):
    examples = (path for path in build.files if path.suffix == ".cu" and "/examples/" in str(path))
    flags = shlex.join(f"-I{folder}" for folder in build.settings.include)
    for path in islice((path for path in examples if build.preprocessed(path, [path.read_text()])), 3):
        commands = f"hlview --exact --arch sm_80 {flags} {path}", f"{shlex.join(build.command)} -E {path}"
        ours, theirs = best_times(inputs.env, *commands, rounds=2, runs=2)
        row(path.name, milliseconds(ours), milliseconds(theirs), f"{theirs / ours:.1f}x")


def run(inputs):
    with tempfile.TemporaryDirectory() as scratch:
        dimming, expanding = builds(inputs.packages, Path(scratch))
        header("--exact", "files", "live lines dimmed", "dead lines dimmed", "with nvcc's database")
        for build in dimming:
            compare_dimming(build, scratch)
        print()
        header("--expand", "files", "lines with macros that have clang's tokens")
        for build in expanding:
            compare_expansions(build)
        if NVCC:
            print()
            header("file", "hlview --exact", "nvcc -E", "ratio")
            time_exact(inputs, dimming[0])
