"""What the compiler and its libraries define before a project says anything."""

import os
import re
import sys
from functools import cache

from hlview.structure.preprocessor.macros import Macro, Meaning, Opaque, Undefined, any_of, unknown

_OF_AN_ARCH = re.compile(
    r"__CUDA_ARCH(?:|_SPECIFIC|_FAMILY_SPECIFIC)__|__CUDA_ARCH_FEAT_SM\d+_ALL|__gfx\w+__|__GFX\d+__|__AMD(?:GCN|GPU)__"
    r"|__AMDGCN_WAVEFRONT_SIZE(?:__)?|__amdgcn_(?:processor|target_id)__"
)
_OTHER_SYSTEMS = "_WIN32 _WIN64 _MSC_VER _MSC_FULL_VER _MSVC_LANG __MINGW32__ __MINGW64__ __CYGWIN__ __EMSCRIPTEN__"
_EDITORS = "__INTELLISENSE__ __CLION_IDE__ __JETBRAINS_IDE__ __CDT_PARSER__"
_OTHER_GPUS = "__MUSACC__ __MUSA_ARCH__ __SYCL_DEVICE_ONLY__ __METAL_VERSION__ __METAL__ _NVHPC_CUDA"
_OF_HIP = "__HIP__ __HIPCC__ __HIP_DEVICE_COMPILE__"
_OF_CUDA = "__CUDACC__ __NVCC__ __CUDA__ __CUDACC_VER_MAJOR__ __CUDACC_VER_MINOR__ __CUDACC_RTC__"
_STANDARDS = {"98": 199711, "03": 199711, "11": 201103, "14": 201402, "17": 201703, "20": 202002}
# Only to say which branch is the likelier, never to dim one.
_USUAL = {
    "__cplusplus": 201703, "__GNUC__": 12, "__CUDACC__": 1, "__NVCC__": 1, "__CUDACC_VER_MAJOR__": 13,
    "__CUDACC_VER_MINOR__": 0, "CUDART_VERSION": 13000, "CUDA_VERSION": 13000, "__has_include": 1, "__linux__": 1,
    "__OPENCL_VERSION__": 120, "__OPENCL_C_VERSION__": 120, "HIP_VERSION": 60000000, "__HIP_PLATFORM_AMD__": 1,
}  # fmt: skip


class Compiler:
    """`family` is `nvcc`, `clang` or `gcc` where a database names it; `options` are as in `project.flags.Flags`."""

    def __init__(
        self,
        language: str,
        archs: tuple[str, ...] = (),
        is_exact: bool = False,
        family: str = "",
        options: tuple[str, ...] = (),
        is_at_run_time: bool = False,
    ) -> None:
        self._language = language
        self._archs = archs
        self.is_exact = is_exact
        self._family = family
        self._options = options
        self._is_at_run_time = is_at_run_time
        self._is_opencl = language == "opencl"
        self._prefixes: tuple[str, ...] = ()
        self._meanings: dict[str, Meaning] = {}
        self._settled = [self._settled_for(arch) for arch in archs or ("",)]

    def meaning_of(self, name: str) -> Meaning:
        if name not in self._meanings:
            self._meanings[name] = self._meaning(name)
        return self._meanings[name]

    def settles(self, name: str) -> bool:
        """Whether the name is the compiler's own, and known here."""
        return name in self._settled[0] or (bool(self._archs) and _OF_AN_ARCH.fullmatch(name) is not None)

    def may_define(self, name: str) -> bool:
        """Whether the name is reserved, or belongs to a library whose headers need not be found."""
        if self._is_opencl:
            return name.startswith(("__", "cl_", "CL_", "CLK_", *self._prefixes)) or name in _vocabulary("opencl")
        is_reserved = name.startswith("_") and (name[1:2] == "_" or name[1:2].isupper())
        if is_reserved or name.startswith(self._prefixes):
            return True
        if self._language == "glsl":
            return name.startswith("GL_") or name == "VULKAN"
        return name in _vocabulary("c") or (self._language == "metal" and name in _vocabulary("opencl"))

    def add_vocabulary(self, prefixes: tuple[str, ...]) -> None:
        """A library's header has been included, and it may define any name that starts so."""
        if new := tuple(prefix for prefix in prefixes if prefix not in self._prefixes):
            self._prefixes += new
            self._meanings = {name: meaning for name, meaning in self._meanings.items() if not name.startswith(new)}

    def _meaning(self, name: str) -> Meaning:
        if self.settles(name):
            absent = Meaning(Undefined(f"not for {' or '.join(self._archs)}"))
            return any_of((each.get(name, absent) for each in reversed(self._settled)), frozenset(("--arch",)))
        if self.may_define(name):
            why = "the compiler or a library may define it"
            decider = "--arch" if _OF_AN_ARCH.fullmatch(name) else name
            choices = [Undefined(why), Opaque(why, usual=_USUAL.get(name))]
            return Meaning(*(choices[::-1] if self._is_usual(name) else choices), deciders=frozenset((decider,)))
        why = "no flag and no header defines it"
        return Meaning(Undefined(why)) if self.is_exact else unknown(name, why)

    def _is_usual(self, name: str) -> bool:
        is_amd = self._language == "hip" or any(arch.startswith("gfx") for arch in self._archs)
        if "OPENCL" in name or self._is_opencl:
            return self._is_opencl and (name.startswith(("__OPENCL", "CL_VERSION")) or name in _vocabulary("opencl"))
        if "HIP" in name:
            return name in _USUAL and is_amd
        if "CUDA" in name or "NVCC" in name:
            return name in _USUAL and self._language == "cuda" and not is_amd
        return name in _USUAL and (name != "__cplusplus" or self._language != "c")

    def _settled_for(self, arch: str) -> dict[str, Meaning]:
        values: dict[str, str | Opaque | None] = self._of_a_known_build(arch) if self.is_exact else {}
        if arch.startswith("sm_"):
            values |= _nvidia(arch)
        elif arch:
            values |= _amd(arch, "-mwavefrontsize64" in self._options)
            values |= dict.fromkeys(_OF_HIP.split(), None if self._is_opencl else "1")
        why = f"the compiler, for {arch}" if arch else "the compiler"
        meanings = {name: _as_meaning(name, value, why) for name, value in values.items()}
        if size := meanings.get("__AMDGCN_WAVEFRONT_SIZE"):  # Only some releases of clang have this spelling too.
            meanings["__AMDGCN_WAVEFRONT_SIZE__"] = any_of((size, Meaning(Undefined(why))))
        return meanings

    def _of_a_known_build(self, arch: str) -> dict[str, str | Opaque | None]:
        """The flags are all, and the compiler is one for this system: no run-time compiler, and no editor."""
        absent = f"{_OTHER_SYSTEMS} {_EDITORS}" + ("" if sys.platform == "darwin" else " __APPLE__")
        if self._is_opencl:
            absent += f" {_OTHER_GPUS} {_OF_HIP}" + ("" if arch.startswith("sm_") else f" {_OF_CUDA} __CUDA_ARCH__")
            return dict.fromkeys(absent.split())
        if self._language == "metal":
            return dict.fromkeys(f"{_OTHER_SYSTEMS} {_EDITORS}".split())
        if self._is_at_run_time or self._language not in ("c", "cpp", "cuda", "hip"):
            return {} if self._is_at_run_time else dict.fromkeys(absent.split())
        values: dict[str, str | Opaque | None] = dict.fromkeys(f"{absent} __CUDACC_RTC__ __HIPCC_RTC__".split())
        if arch:
            values |= dict.fromkeys(_OTHER_GPUS.split())
        if arch or self._language in ("cuda", "hip"):
            standard = next((option[-2:] for option in self._options if option.startswith("-std=")), "")
            any_standard = Opaque("it depends on -std", 199711, _USUAL["__cplusplus"])
            values["__cplusplus"] = f"{_STANDARDS[standard]}L" if standard in _STANDARDS else any_standard
        if arch.startswith("sm_"):
            values |= {"__CUDACC__": "1"} | ({} if self._family == "clang" else _nvcc_version(arch))
        return values


def _as_meaning(name: str, value: str | Opaque | None, why: str) -> Meaning:
    if isinstance(value, Opaque):
        return Meaning(value, deciders=frozenset((name,)))
    return Meaning(Undefined(why) if value is None else Macro(name, f" {value}", why))


def _nvidia(arch: str) -> dict[str, str | None]:
    """As the device pass of nvcc."""
    number = arch[3:].rstrip("af")
    values: dict[str, str | None] = {"__CUDA_ARCH__": f"{number}0", "__HIP__": None, "__HIP_PLATFORM_AMD__": None}
    if arch.endswith(("a", "f")):
        values["__CUDA_ARCH_FAMILY_SPECIFIC__"] = f"{number}0"
    if arch.endswith("a"):
        values |= {"__CUDA_ARCH_SPECIFIC__": f"{number}0", f"__CUDA_ARCH_FEAT_SM{number}_ALL": "1"}
    return values


def _nvcc_version(arch: str) -> dict[str, Opaque]:
    """No release is older than the first that compiles for the architecture."""
    number = int(arch[3:].rstrip("af"))
    least = 12 if number > 90 or arch == "sm_90a" else 11 if number >= 80 else 7
    why = f"it depends on nvcc's release, which is {least} or later for {arch}"
    return {
        "__CUDACC_VER_MAJOR__": Opaque(why, least, _USUAL["__CUDACC_VER_MAJOR__"]),
        "__CUDACC_VER_MINOR__": Opaque("it depends on nvcc's release", 0, _USUAL["__CUDACC_VER_MINOR__"]),
    }


def _amd(arch: str, has_wide_waves: bool) -> dict[str, str | None]:
    """As the device pass of clang."""
    processor, *features = arch.split(":")
    generation = int(processor[3:-2])
    return {
        **dict.fromkeys(f"{_OF_CUDA} __HIP_PLATFORM_NVIDIA__ __HIP_PLATFORM_NVCC__".split()),
        **dict.fromkeys(("__AMDGCN__", "__AMDGPU__", "__AMD__", "__clang__", f"__{processor}__"), "1"),
        **{f"__amdgcn_feature_{feature[:-1]}__": str(int(feature.endswith("+"))) for feature in features},
        f"__GFX{generation}__": "1",
        "__amdgcn_processor__": f'"{processor}"',
        "__amdgcn_target_id__": f'"{arch}"',
        "__AMDGCN_WAVEFRONT_SIZE": "64" if generation < 10 or has_wide_waves else "32",
    }


@cache
def _vocabulary(family: str) -> frozenset[str]:
    with open(os.path.join(os.path.dirname(__file__), f"library-macros-{family}.txt"), encoding="ascii") as file:
        return frozenset(name for line in file if not line.startswith("#") for name in line.split())
