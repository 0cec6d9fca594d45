"""What can be told of the compiler that a database names, from its name and its files. It is never run."""

import mmap
import os
import re
import sys
from functools import lru_cache
from glob import escape, glob

from hlview.project.compile_flags import Flags
from hlview.project.contents import LARGEST_FILE
from hlview.structure.preprocessor.builds import NamedCompiler

_FOR_ANOTHER_SYSTEM = r"mingw|windows|cygwin|android|wasm|\bem(?:cc|\+\+)|\bq(?:cc|\+\+)|clang-cl|\bcl\.exe"
_HOST_COMPILER = r"(?:^| )(?:-ccbin|--compiler-bindir)[ =](\S+)"
_MORE_FOLDERS = r"(?:^|[ =,])(?:-I|-i[a-z]|-F|-B|@|-optf|--(?:sysroot|options-file)|--?target)"
_INCLUDE_FOLDERS = (
    "/include", "/include/*-linux-*", "/include/c++/*", "/targets/*/include", "/*/sysroot/usr/include",
    "/lib*/gcc/*/*/include",
)  # fmt: skip
_SEARCH_PATHS = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH")
_NVCC_RELEASE = rb"Cuda compilation tools, release (\d{1,3})\.(\d{1,3}),"
_RUNTIME = rb"#define +CUDART_VERSION +(\d{4,6})\b"
_UNREAD_OPTIONS = r"(?:^|[ =,])(?:@(?!\S+\.modmap)|-optf|--options-file)"
_TARGET = r"(?:^|[ =,])--?target[ =,](\S+)"


def family_of(program: str) -> str:
    name = os.path.basename(program)
    if "nvcc" in name:
        return "nvcc"
    return "clang" if re.search("clang|hipcc|icp?x", name) else "gcc" if re.search(r"gcc|g\+\+", name) else ""


def named_compiler(flags: Flags) -> NamedCompiler:
    others = " ".join(flags.dropped)
    if re.search(_UNREAD_OPTIONS, others):
        return NamedCompiler(flags.compiler, has_unread_options=True)
    host = flags.program
    if flags.compiler == "nvcc":
        host = ["gcc", *re.findall(_HOST_COMPILER, others)][-1]
    # A link such as `c++` leads to a name that says more.
    names = [os.path.basename(each) for each in (host, os.path.realpath(host) if os.path.isabs(host) else host)]
    family = family_of(names[1]) or family_of(names[0])
    release = re.search(r"(?:gcc|g\+\+|clang|clang\+\+)-(\d{1,3})$", names[1])
    compiler = NamedCompiler(
        family=flags.compiler or family,
        host="" if family == "gcc" and sys.platform == "darwin" else family,  # Apple's gcc is clang.
        host_release=int(release[1]) if release else 0,
        is_for_another_system=bool(re.search(_FOR_ANOTHER_SYSTEM, " ".join(names + re.findall(_TARGET, others)))),
        other_options=others,
    )
    return _with_toolkit(compiler, flags) if flags.compiler == "nvcc" and os.path.isabs(flags.program) else compiler


def _with_toolkit(compiler: NamedCompiler, flags: Flags) -> NamedCompiler:
    """nvcc and the runtime's headers may be of two releases."""
    program = os.path.realpath(flags.program)
    folders = (*flags.include, os.path.dirname(os.path.dirname(program)) + "/include")
    header = next(filter(os.path.isfile, (folder + "/cuda_runtime_api.h" for folder in folders)), "")
    runtime = _numbers_in(header, _RUNTIME)
    return compiler._replace(nvcc_release=_numbers_in(program, _NVCC_RELEASE), runtime=runtime[0] if runtime else 0)


def own_folders(flags: Flags) -> tuple[str, ...]:
    """All in which a compiler on this Linux may find a third party's header by itself; or none, if that is unknown.

    clang looks for CUDA, ROCm and gcc in many places.
    """
    is_here = sys.platform == "linux" and os.path.isabs(flags.program) and os.path.isfile(flags.program)
    others = " ".join(flags.dropped)
    if not is_here or flags.compiler not in ("nvcc", "gcc") or re.search(_MORE_FOLDERS, others):
        return ()
    programs = [flags.program, *filter(os.path.isabs, re.findall(_HOST_COMPILER, others))]
    programs += list(map(os.path.realpath, programs))
    roots = {"/usr", "/usr/local", *(os.path.dirname(os.path.dirname(each)) for each in programs)}
    folders = [found for root in roots for inside in _INCLUDE_FOLDERS for found in glob(escape(root) + inside)]
    return (*folders, *(each for name in _SEARCH_PATHS for each in os.environ.get(name, "").split(":") if each))


@lru_cache(16)
def _numbers_in(path: str, pattern: bytes) -> tuple[int, ...]:
    """Mapped, since nvcc is 30 MB."""
    try:
        if not os.path.isfile(path) or os.path.getsize(path) > LARGEST_FILE:
            return ()
        with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            return tuple(map(int, found.groups())) if (found := re.search(pattern, data)) else ()
    except (OSError, ValueError):
        return ()
