"""Finds the compilers and their helpers. No place that is searched depends on the working folder."""

import os
import re
import site
from contextlib import suppress
from functools import cache
from glob import escape, glob

from hlview.errors import InputError

_INSTALL_CUDA = "pip install 'cuda-toolkit[nvcc,cccl,nvdisasm,cuobjdump]'"
_DEVICE_LIBRARIES = ("/usr/lib/*/amdgcn/bitcode", "/usr/lib*/amdgcn/bitcode", "/usr/lib*/clang/*/amdgcn/bitcode")


def path_folders() -> list[str]:
    """PATH less its relative entries, which would lie in whatever project is being viewed."""
    return [folder for folder in os.environ.get("PATH", os.defpath).split(os.pathsep) if os.path.isabs(folder)]


def _named_roots(*variables: str) -> list[str]:
    return [root for variable in variables if os.path.isabs(root := os.environ.get(variable, ""))]


def _program(name: str, folders: list[str]) -> str | None:
    paths = (os.path.join(folder, name) for folder in folders)
    return next((path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), None)


def nvidia_tool(name: str) -> str:
    """From the toolkit that CUDA_HOME names, NVIDIA's wheels, PATH or the usual place, in that order."""
    # cuda-pathfinder searches the same places, but takes 0.1 s, which is most of the time that a cached answer has.
    packages = [*site.getsitepackages(), *([site.getusersitepackages()] if site.ENABLE_USER_SITE else [])]
    wheels = [found for each in packages for found in sorted(glob(f"{escape(each)}/nvidia/cu[0-9]*/bin"), reverse=True)]
    named = [os.path.join(root, "bin") for root in _named_roots("CUDA_HOME", "CUDA_PATH")]
    if path := _program(name, [*named, *wheels, *path_folders(), "/usr/local/cuda/bin"]):
        return path
    raise InputError(f"{name} is not installed; get it with: {_INSTALL_CUDA}")


def host_compiler() -> str:
    """nvcc has this preprocess, even when it makes no host code."""
    if path := _program("g++", path_folders()) or _newest("clang++") or _newest("clang"):
        return path
    raise InputError("nvcc needs a C++ compiler; get one with: apt install g++")


def _newest(name: str) -> str | None:
    """The program of this name, or else the highest of Debian's `NAME-16`, `NAME-17` and so on."""
    folders = path_folders()
    if path := _program(name, folders):
        return path
    versions = set()
    for folder in set(map(os.path.realpath, folders)):
        with suppress(OSError):
            versions |= {entry.removeprefix(f"{name}-") for entry in os.listdir(folder) if entry.startswith(name)}
    version = max(filter(str.isdecimal, versions), key=int, default=None)
    return _program(f"{name}-{version}", folders) if version else None


def _rocm_roots() -> list[str]:
    return [*_named_roots("ROCM_PATH"), "/opt/rocm"]


def llvm_tool(name: str) -> str:
    """ROCm's own if that is installed, since its device libraries need it. Otherwise one that goes with clang."""
    folders = [os.path.join(root, "llvm", "bin") for root in _rocm_roots()]
    if name != "clang" and (clang := _newest("clang")):
        folders.append(os.path.dirname(os.path.realpath(clang)))
    if path := _program(name, folders) or _newest(name):
        return path
    packages = "clang-16 rocm-device-libs" if name == "clang" else "llvm-16"
    raise InputError(f"{name} is not installed; get it with: apt install {packages}")


def device_libraries(clang: str) -> str:
    """The folder of AMD's built-in functions. Without them each one stays a call, and all the numbers are false."""
    home = os.path.dirname(os.path.dirname(os.path.realpath(clang)))
    near = [f"{escape(root)}/{inside}amdgcn/bitcode" for root in (*_rocm_roots(), home) for inside in ("", "lib/")]
    for pattern in (*near, *_DEVICE_LIBRARIES):
        for found in sorted(glob(f"{pattern}/ocml.bc"), reverse=True):
            return os.path.dirname(found)
    raise InputError("the ROCm device libraries are not installed; get them with: apt install rocm-device-libs")


def hip_root() -> str:
    for root in (*_named_roots("HIP_PATH"), *_rocm_roots(), "/usr"):
        if os.path.isfile(os.path.join(root, "include", "hip", "hip_runtime.h")):
            return root
    raise InputError("the HIP headers are not installed; get them with: apt install libamdhip64-dev")


@cache
def _header_packages() -> list[tuple[str, str]]:
    extras = {
        r"cublas\w*": "cublas", r"curand\w*": "curand", r"cufft\w*": "cufft", r"cusparse\w*": "cusparse",
        r"cusolver\w*": "cusolver", r"npp\w*": "npp", "nvjpeg": "nvjpeg", "nvrtc": "nvrtc", "nvml": "nvml",
        r"nvtx3/.*": "nvtx", "cuda_profiler_api": "profiler", r"(?:cub|thrust|cuda|nv)/.*": "cccl",
    }  # fmt: skip
    return [
        *((rf"{stem}(?:\.h)?", f"pip install 'cuda-toolkit[{extra}]'") for stem, extra in extras.items()),
        (r"hip/.*", "apt install libamdhip64-dev"),
    ]


def advice_for_header(header: str) -> str:
    for pattern, command in _header_packages():
        if re.fullmatch(pattern, header):
            return f"get it with: {command}"
    return "name its folder with -I"
