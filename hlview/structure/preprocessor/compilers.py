"""What the compiler and its libraries define before a project says anything."""

import os
from collections import defaultdict
from functools import cache

from hlview.structure.preprocessor import builds
from hlview.structure.preprocessor.architectures import (
    AMD_EXTENSIONS,
    AMD_MAY_HAVE,
    OF_AN_ARCH,
    OF_CUDA,
    amd_macros,
    nvcc_release,
    nvidia_macros,
)
from hlview.structure.preprocessor.builds import NamedCompiler, Values, undefined
from hlview.structure.preprocessor.macros import Macro, Meaning, Opaque, Undefined, any_of, unknown
from hlview.structure.records import NamedTuple
from hlview.syntax.languages.language import NO_TOOLKIT, Toolkit

_OTHER_GPUS = "__MUSACC__ __MUSA_ARCH__ __SYCL_DEVICE_ONLY__ __METAL_VERSION__ __METAL__ _NVHPC_CUDA"
_OF_HIP = "__HIP__ __HIPCC__ __HIP_DEVICE_COMPILE__"
# Only to say which branch is the likelier, never to dim one.
_USUAL = {
    "__cplusplus": builds.USUAL_STANDARD, "__GNUC__": 12, "__CUDACC__": 1, "__NVCC__": 1, "__CUDACC_VER_MAJOR__": 13,
    "__CUDACC_VER_MINOR__": 0, "CUDART_VERSION": 13000, "CUDA_VERSION": 13000, "__has_include": 1, "__linux__": 1,
    "__OPENCL_VERSION__": 120, "__OPENCL_C_VERSION__": 120, "HIP_VERSION": 60000000, "__HIP_PLATFORM_AMD__": 1,
    "__CUDA_ARCH__": 750, "__HIPCC__": 1, "__HIP__": 1, "__HIP_DEVICE_COMPILE__": 1,
}  # fmt: skip

_ENOUGH_OF_A_FAMILY = 20
# These libraries are parts of CCCL.
_SAME_FAMILY = {"_LIBCUDACXX_": "_CCCL_", "_CUDAX_": "_CCCL_"}


class Target(NamedTuple):
    """`options` are as in `project.compile_flags.Flags`.

    A kernel in a string has no `toolkit`. That of a header which any language may include is only a guess.
    """

    toolkit: Toolkit | None
    is_guess: bool = False
    archs: tuple[str, ...] = ()
    is_exact: bool = False
    options: tuple[str, ...] = ()
    compiler: NamedCompiler = NamedCompiler()


class Compiler:
    def __init__(self, target: Target) -> None:
        self._target = target
        self._toolkit, self._archs, self.is_exact = target.toolkit or NO_TOOLKIT, target.archs, target.is_exact
        self._is_opencl = self._toolkit.has_extensions
        self._is_amd = bool(target.archs) and all(arch.startswith("gfx") for arch in target.archs)
        self._prefixes = self._toolkit.macro_prefixes
        self._families: dict[str, int] = defaultdict(int)
        self._meanings: dict[str, Meaning] = {}
        self._settled = [self._settled_for(arch) for arch in target.archs or ("",)]

    def meaning_of(self, name: str) -> Meaning:
        if name not in self._meanings:
            self._meanings[name] = self._meaning(name)
        return self._meanings[name]

    def settles(self, name: str) -> bool:
        """Whether the name is the compiler's own, and known here."""
        return name in self._settled[0] or (bool(self._archs) and OF_AN_ARCH.fullmatch(name) is not None)

    def may_define(self, name: str) -> bool:
        """Whether the name is reserved, or belongs to a library whose headers need not be found."""
        if name.startswith(("__", *self._prefixes)):
            return True
        may_be_opencl = self._target.is_guess or self._toolkit.has_cl_macros
        if may_be_opencl and (name.startswith(("cl_", "CL_", "CLK_")) or name in _vocabulary("opencl")):
            return True
        # OpenCL C has no standard headers to use the other reserved names.
        is_reserved = name.startswith("_") and name[1:2].isupper() and not self._is_opencl
        is_reserved = is_reserved and self._families[_family_of(name)] < _ENOUGH_OF_A_FAMILY
        return is_reserved or ((self._target.is_guess or not self._is_opencl) and name in _vocabulary("c"))

    def note_definition(self, name: str) -> None:
        """A project that defines many names such as `_CCCL_HOST` has made that prefix its own."""
        if name.startswith("_") and name[1:2].isupper():
            self._families[family := _family_of(name)] += 1
            if self._families[family] == _ENOUGH_OF_A_FAMILY:
                self._forget((family, *_SAME_FAMILY))

    def _forget(self, prefixes: tuple[str, ...]) -> None:
        self._meanings = {name: meaning for name, meaning in self._meanings.items() if not name.startswith(prefixes)}

    def add_vocabulary(self, prefixes: tuple[str, ...]) -> None:
        """A library's header has been included, and it may define any name that starts so."""
        if new := tuple(prefix for prefix in prefixes if prefix not in self._prefixes):
            self._prefixes += new
            self._forget(new)

    def _meaning(self, name: str) -> Meaning:
        if self.settles(name):
            absent = Meaning(Undefined(f"not for {' or '.join(self._archs)}"))
            meanings = [each.get(name, absent) for each in self._settled]
            # One compiler serves them all, so what any of them says of its release holds.
            is_same = len(meanings) == 1 or name.startswith("__CUDACC_VER")
            return meanings[0] if is_same else any_of(meanings[::-1], frozenset(("--arch",)))
        is_amds_opencl = self.is_exact and self._is_opencl and self._is_amd
        if is_amds_opencl and name.startswith("cl_") and not name.startswith(AMD_MAY_HAVE):
            return Meaning(Undefined("clang has no such extension for AMD's GPUs"))
        if self.may_define(name):
            why = "the compiler or a library may define it"
            decider = "--arch" if OF_AN_ARCH.fullmatch(name) else name
            choices = [Undefined(why), Opaque(why, usual=_USUAL.get(name))]
            return Meaning(*(choices[::-1] if self._is_usual(name) else choices), deciders=frozenset((decider,)))
        why = "no flag and no header defines it"
        return Meaning(Undefined(why)) if self.is_exact else unknown(name, why)

    def _is_usual(self, name: str) -> bool:
        toolkit = self._toolkit
        is_amd = (toolkit.is_hosted and toolkit.forms == ("gcn",)) or self._is_amd
        if "OPENCL" in name or self._is_opencl:
            return self._is_opencl and (name.startswith(("__OPENCL", "CL_VERSION")) or name in _vocabulary("opencl"))
        if "HIP" in name:
            return name in _USUAL and is_amd
        if "CUDA" in name or "NVCC" in name:
            return name in _USUAL and "sass" in toolkit.forms and not is_amd
        return name in _USUAL and (name != "__cplusplus" or toolkit.is_cpp or not toolkit.is_hosted)

    def _settled_for(self, arch: str) -> dict[str, Meaning]:
        values = self._of_a_known_build(arch) if self.is_exact else {}
        if arch.startswith("sm_"):
            values |= nvidia_macros(arch)
        elif arch:
            values |= amd_macros(arch, "-mwavefrontsize64" in self._target.options)
            if self._is_opencl:
                values |= undefined(_OF_HIP) | dict.fromkeys(AMD_EXTENSIONS.split(), "1")
            elif self._is_cpp():
                values |= dict.fromkeys(_OF_HIP.split(), "1")
        why = f"the compiler, for {arch}" if arch else "the compiler"
        meanings = {name: _as_meaning(name, value, why) for name, value in values.items()}
        if size := meanings.get("__AMDGCN_WAVEFRONT_SIZE"):  # Only some releases of clang have this spelling too.
            meanings["__AMDGCN_WAVEFRONT_SIZE__"] = any_of((size, Meaning(Undefined(why))))
        return meanings

    def _of_a_known_build(self, arch: str) -> Values:
        """The flags are all, and the compiler is none that a program starts as it runs."""
        toolkit, compiler, is_nvidia = self._toolkit, self._target.compiler, arch.startswith("sm_")
        values = builds.of_system(compiler, toolkit.is_apples) if self._target.toolkit else {}
        if self._is_opencl:
            return values | undefined(_OTHER_GPUS, _OF_HIP, "" if is_nvidia else f"{OF_CUDA} __CUDA_ARCH__")
        if not toolkit.is_hosted:
            return values
        values |= undefined("__CUDACC_RTC__ __HIPCC_RTC__") | builds.of_host_compiler(compiler)
        if arch:
            values |= undefined(_OTHER_GPUS)
        elif compiler.family == "gcc":
            values |= undefined(_OTHER_GPUS, _OF_HIP, OF_CUDA, "__CUDA_ARCH__")
        if self._is_cpp() or is_nvidia:
            values |= builds.of_cpp_standard(self._target.options, compiler)
        if is_nvidia:
            values["__CUDACC__"] = "1"
            if compiler.family != "clang":
                values |= {"__NVCC__": "1", "__CUDA__": None, **nvcc_release(arch)}
        return values | (builds.of_nvcc(compiler, self._target.options) if compiler.family == "nvcc" else {})

    def _is_cpp(self) -> bool:
        return self._toolkit.is_cpp and not self._target.is_guess


def _family_of(name: str) -> str:
    family = name[: name.find("_", 1) + 1 or None]
    return _SAME_FAMILY.get(family, family)


def _as_meaning(name: str, value: str | Meaning | None, why: str) -> Meaning:
    if isinstance(value, Meaning):
        return value
    return Meaning(Undefined(why) if value is None else Macro(name, f" {value}", why))


@cache
def _vocabulary(family: str) -> frozenset[str]:
    with open(os.path.join(os.path.dirname(__file__), f"library-macros-{family}.txt"), encoding="ascii") as file:
        return frozenset(name for line in file if not line.startswith("#") for name in line.split())
