"""Finds the compilers and their helpers. No place that is searched depends on the working folder."""

import os
import site
import sys

from hlview.base.cache import change_time, remember
from hlview.base.patterns import pattern
from hlview.errors import InputError
from hlview.source.short_paths import short_path

_CUDA_TOOLS = ("nvcc", "cccl", "nvdisasm", "cuobjdump")
# Where Debian and Fedora have the ROCm device libraries. A star stands for each entry of a folder.
_DEVICE_LIBRARIES = ("/usr/lib", "/usr/lib/*", "/usr/lib64", "/usr/lib/clang/*", "/usr/lib64/clang/*")
# The extra of cuda-toolkit that brings a header.
_EXTRAS = {
    r"cublas\w*": "cublas", r"curand\w*": "curand", r"cufft\w*": "cufft", r"cusparse\w*": "cusparse",
    r"cusolver\w*": "cusolver", r"npp\w*": "npp", "nvjpeg": "nvjpeg", "nvrtc": "nvrtc", "nvml": "nvml",
    r"nvtx3/.*": "nvtx", "cuda_profiler_api": "profiler", r"(?:cub|thrust|cuda|nv)/.*": "cccl",
}  # fmt: skip


def _entries(folder: str, prefix: str = "") -> list[str]:
    """The paths of those whose names start so, the last by name first. Importing glob would take 6 ms."""
    try:
        return sorted([f"{folder}/{name}" for name in os.listdir(folder) if name.startswith(prefix)], reverse=True)
    except OSError:
        return []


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
    wheels = [f"{found}/bin" for each in packages for found in _entries(f"{each}/nvidia", "cu1")]
    named = [os.path.join(root, "bin") for root in _named_roots("CUDA_HOME", "CUDA_PATH")]
    if path := _program(name, [*named, *wheels, *path_folders(), "/usr/local/cuda/bin"]):
        return path
    raise _missing(name, _cuda_installer())


def _cuda_installer(*extras: str) -> str:
    """A command for hlview's own environment. It always names nvcc, since only the wheels' sees their headers."""
    if os.path.exists(f"{sys.prefix}/pipx_metadata.json"):
        command = "pipx inject hlview"
    elif _program("pip", [f"{sys.prefix}/bin"]) or not _program("uv", path_folders()):
        command = f"{short_path(sys.executable)} -m pip install"
    else:
        command = f"uv pip install --python {short_path(sys.executable)}"
    return f"{command} 'cuda-toolkit[{','.join(dict.fromkeys((*_CUDA_TOOLS, *extras)))}]'"


def _missing(subject: str, command: str) -> InputError:
    advice = f"get it with: {command}" if sys.platform == "linux" else "the GPU compilers need Linux"
    return InputError(f"{subject} is not installed; {advice}")


def host_compiler() -> str:
    """nvcc has this preprocess, even when it makes no host code."""
    if path := _program("g++", path_folders()) or _newest("clang++") or _newest("clang"):
        return path
    raise _missing("a C++ compiler, which nvcc needs,", "apt install g++")


def _newest(name: str) -> str | None:
    """The program of this name, or else the highest of Debian's `NAME-16`, `NAME-17` and so on."""
    folders = path_folders()
    if path := _program(name, folders):
        return path

    def highest() -> str:
        versions = [path.rpartition(f"/{name}-")[2] for folder in folders for path in _entries(folder, f"{name}-")]
        return max(filter(str.isdecimal, versions), key=int, default="")

    # Listing all of PATH takes 2 ms, and tells nothing new until one of its folders changes.
    version = remember((name, folders, *map(change_time, folders)), highest, made_from=[__file__])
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
    raise _missing(name, f"apt install {packages}")


def device_libraries(clang: str) -> str:
    """The folder of AMD's built-in functions. Without them each one stays a call, and all the numbers are false."""
    home = os.path.dirname(os.path.dirname(os.path.realpath(clang)))
    near = [f"{root}{inside}" for root in (*_rocm_roots(), home) for inside in ("", "/lib")]
    for place in (*near, *_DEVICE_LIBRARIES):
        for folder in _entries(place[:-2]) if place.endswith("/*") else [place]:
            if os.access(f"{folder}/amdgcn/bitcode/ocml.bc", os.R_OK):
                return f"{folder}/amdgcn/bitcode"
    raise _missing("ROCm's device library", "apt install rocm-device-libs")


def hip_root() -> str:
    for root in (*_named_roots("HIP_PATH"), *_rocm_roots(), "/usr"):
        if os.path.isfile(os.path.join(root, "include", "hip", "hip_runtime.h")):
            return root
    raise _missing("hip/hip_runtime.h", "apt install libamdhip64-dev")


def installer_of(header: str) -> str:
    """The command that brings a toolkit's header. Nothing for any other."""
    for stem, extra in _EXTRAS.items():
        if pattern(rf"{stem}(?:\.h)?").fullmatch(header):
            return _cuda_installer(extra)
    return "apt install libamdhip64-dev" if header.startswith("hip/") else ""
