"""The macros that are settled once the flags are known to be all: by this system, the compiler and the standard."""

import sys

from hlview.base.patterns import pattern
from hlview.structure.preprocessor.macros import Meaning, Opaque, Undefined
from hlview.structure.records import NamedTuple

# A replacement text, None for undefined, or what is known of a value.
Values = dict[str, str | Meaning | None]

_WINDOWS = """
    _WIN32 _WIN64 _MSC_VER _MSC_FULL_VER _MSVC_LANG _MSVC_TRADITIONAL _MSVC_STL_VERSION _CPPRTTI _CPPUNWIND _MANAGED
    _M_X64 _M_AMD64 _M_IX86 _M_ARM _M_ARM64 _M_ARM64EC __MINGW32__ __MINGW64__ __CYGWIN__ __EMSCRIPTEN__
"""
_EDITORS = "__INTELLISENSE__ __CLION_IDE__ __JETBRAINS_IDE__ __CDT_PARSER__"
_NEITHER_GCC_NOR_CLANG = """
    __INTEL_COMPILER __ICC __NVCOMPILER __PGI __NVCOMPILER_CUDA__ __IBMCPP__ __ibmxl__ _NVHPC_RDC _NVHPC_STDPAR_OPENMP
    _CRAYC
"""
# They are reserved, but with gcc and clang only a build defines them.
_SWITCHES_OF_A_BUILD = "_DEBUG _GLIBCXX_DEBUG"
_OF_CLANG = (
    "__clang__ __clang_major__ __clang_minor__ __clang_patchlevel__ __llvm__ __INTEL_LLVM_COMPILER __CLANG_RDC__"
)
_OF_GNU_C = ("__GNUC__", "__GNUC_MINOR__", "__GNUC_PATCHLEVEL__")
_OF_NVCC_RELEASE = ("__CUDACC_VER_MAJOR__", "__CUDACC_VER_MINOR__")
_OF_NVCC_SWITCHES = {
    "__CUDACC_EXTENDED_LAMBDA__": "--expt-extended-lambda", "__CUDACC_RELAXED_CONSTEXPR__": "--expt-relaxed-constexpr",
    "__CUDACC_RDC__": "-rdc=true", "__CUDACC_EWP__": r"-ewp\b | --extensible-whole-program",
    "__CUDACC_DEBUG__": r"(?<!\S) (?: -G | --device-debug ) (?!\S)",
}  # fmt: skip
_STANDARDS = {"98": 199711, "03": 199711, "11": 201103, "14": 201402, "17": 201703, "20": 202002}
USUAL_STANDARD = 201703
# Features that neither compiler nor library offers before C++20, each with the option that would turn it on.
FEATURES_OF_20 = {
    "__cpp_concepts": "-fconcepts", "__cpp_char8_t": "-fchar8_t", "__cpp_lib_char8_t": "-fchar8_t",
    "__cpp_impl_coroutine": "-fcoroutines", "__cpp_lib_coroutine": "-fcoroutines",
    **dict.fromkeys("""
        __cpp_consteval __cpp_constinit __cpp_impl_three_way_comparison __cpp_constexpr_dynamic_alloc __cpp_if_consteval
        __cpp_multidimensional_subscript __cpp_lib_concepts __cpp_lib_ranges __cpp_lib_format __cpp_lib_span
        __cpp_lib_three_way_comparison __cpp_lib_bit_cast __cpp_lib_bitops __cpp_lib_source_location __cpp_lib_mdspan
        __cpp_lib_is_constant_evaluated __cpp_lib_math_constants __cpp_lib_atomic_ref __cpp_lib_expected
    """.split(), ""),
}  # fmt: skip


class NamedCompiler(NamedTuple):
    """What a database tells. `family` is `nvcc`, `clang` or `gcc`, and `host` that of the one which preprocesses.

    `runtime` is the toolkit's `CUDART_VERSION`. What is not known is empty or 0.
    """

    family: str = ""
    host: str = ""
    host_release: int = 0
    is_for_another_system: bool = False
    other_options: str = ""
    has_unread_options: bool = False
    runtime: int = 0
    nvcc_release: tuple[int, ...] = ()


def undefined(*names: str) -> Values:
    return dict.fromkeys(" ".join(names).split())


def of_system(compiler: NamedCompiler, is_apples: bool) -> Values:
    """The compiler is no editor, and is one for this system unless its name or its target says otherwise."""
    if compiler.is_for_another_system:
        return undefined(_EDITORS)
    return undefined(_EDITORS, _WINDOWS, "" if is_apples or sys.platform == "darwin" else "__APPLE__")


def of_host_compiler(compiler: NamedCompiler) -> Values:
    if not compiler.host or compiler.is_for_another_system:
        return {}
    values = undefined(
        _NEITHER_GCC_NOR_CLANG, _SWITCHES_OF_A_BUILD, "" if "openmp" in compiler.other_options else "_OPENMP"
    )
    if "-fgnuc-version" not in compiler.other_options:
        values |= {name: _release(name, least=0) for name in _OF_GNU_C}
    if compiler.host == "gcc":
        values |= undefined(_OF_CLANG) | {"__GNUC__": _release("__GNUC__", 4, compiler.host_release)}
        values |= undefined("" if pattern("-stdlib | -nostdinc").search(compiler.other_options) else "_LIBCPP_VERSION")
    else:
        values |= {"__clang__": "1", "__clang_major__": _release("__clang_major__", 3, compiler.host_release)}
    return values


def of_nvcc(compiler: NamedCompiler, options: tuple[str, ...]) -> Values:
    """nvcc includes the runtime's header by itself, and leaves the driver's to the program."""
    if compiler.has_unread_options:
        return {}
    values: Values = dict(zip(_OF_NVCC_RELEASE, map(str, compiler.nvcc_release), strict=False))
    written = " ".join((*options, compiler.other_options))
    values |= {name: "1" if pattern(switch).search(written) else None for name, switch in _OF_NVCC_SWITCHES.items()}
    if compiler.runtime:
        why = "it depends on whether <cuda.h> is included"
        version = Opaque(why, compiler.runtime, compiler.runtime, is_only_least=True)
        values["CUDART_VERSION"] = str(compiler.runtime)
        values["CUDA_VERSION"] = Meaning(version, Undefined(why), deciders=frozenset(("CUDA_VERSION",)))
    return values


def of_cpp_standard(options: tuple[str, ...], compiler: NamedCompiler) -> Values:
    year = next((each[-2:] for each in options if "++" in each and "-std=" in each), "")
    if year not in _STANDARDS:
        is_recent = year.startswith("2")  # Releases differ on the number of a standard that was new to them.
        bound = Opaque("it depends on -std", 201707 if is_recent else 199711, 202302 if is_recent else USUAL_STANDARD)
        return {"__cplusplus": Meaning(bound, deciders=frozenset(("__cplusplus",)))}
    absent = [name for name, option in FEATURES_OF_20.items() if not (option and option in compiler.other_options)]
    return {"__cplusplus": f"{_STANDARDS[year]}L", **undefined(*absent if year != "20" else ())}


def _release(name: str, least: int, known: int = 0) -> str | Meaning:
    return str(known) if known else Meaning(Opaque("it is the compiler's release", least), deciders=frozenset((name,)))
