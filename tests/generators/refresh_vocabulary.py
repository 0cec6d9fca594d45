"""Rewrites the `*-headers.txt` word lists, and the signatures that the help shows, from a toolkit's include folders.

    python tests/generators/refresh_vocabulary.py --cuda /usr/local/cuda/include \\
        --opencl-c "$(clang -print-resource-dir)/include" --opencl /usr/include/CL --hip /opt/rocm/include/hip

Only the lists whose folder is given are rewritten. Names that the curated list already has are left out.
"""

import argparse
import re
import textwrap
from collections.abc import Iterable
from pathlib import Path

from hlview.syntax.languages.vocabulary import read_words

Sections = dict[str, set[str]]

PACKAGE = Path(__file__).parents[2] / "hlview"
BANNER = "# Written by tests/generators/refresh_vocabulary.py."

CUDA_DEVICE_HEADERS = """
    crt/device_*functions.h crt/device_*functions.hpp crt/math_functions.h crt/sm_*_rt.h device_atomic_functions.h
    sm_*.h cuda_fp*.h cuda_bf16.h cuda_*_primitives.h cuComplex.h vector_functions.h *_indirect_functions.h
"""
CUDA_HOST_HEADERS = """
    cuda.h cudaGL.h cudaProfiler.h cuda_runtime_api.h cuda_runtime.h cuda_device_runtime_api.h cuda_gl_interop.h
    cudaEGL.h cuda_egl_interop.h cudaVDPAU.h cuda_vdpau_interop.h cuda_profiler_api.h
    channel_descriptor.h driver_functions.h *_types.h
"""
OPENCL_HOST_HEADERS = "cl.h cl_platform.h cl_gl.h"
HIP_HOST_HEADERS = "hip_runtime_api.h hip_ext.h hiprtc.h *_types.h"

COMMENT_OR_STRING = re.compile(r'/\*.*?\*/|//[^\n]*|"(?:[^"\\\n]|\\.)*"', re.DOTALL)
DIRECTIVE = re.compile(r"^[ \t]*#(?:.*\\\n)*.*", re.MULTILINE)
# A name between a return type and `(`. The look-behinds keep out calls in inline bodies.
FUNCTION = re.compile(r"(?<!return)(?<!else)(?<=[\w*&>])(?:\s+|(?<=\*))(\w+)\s*\(")
DEVICE_HELPERS = r"""
    __\w+__ | \w+_impl\w* | __internal\w+ | __itex\w+ | __isurf\w+ | __nv_(?!cvt_|fp128_)\w+ | [A-Z_0-9]+ | _[A-Za-z]\w+
    | __[a-z]+Atomic\w+ | __(finite|isinf|isnan|signbit)[fl]? | __pm\d | operator | asm | volatile | throw | if
    | __half2?(_raw)? | __declspec | constexpr | bool | char | short | int | long | float | double | noexcept | sizeof
    | __(cmath|cuda|host_|libcpp_|pow_|u128Atomic|isfinite)\w* | __(isinf|isnan|signbit)d
"""
DECLARATION = re.compile(r"(?<=[;{}])([^;{}()=]*?[\s*&])(\w+)\s*\(((?:[^;{}()]|\([^;{}()]*\))*)\)")
UNNAMED_PARAMETER = re.compile(r"\s*\w+\s*(,|$)")
DEFAULT_ARGUMENT = re.compile(r"\b__dv\(([^()]*)\)|\b__dparm\(([^()]*)\)")
# Linkage, calling conventions and attributes, which tell a reader nothing about a call.
DECORATION = re.compile(
    r"""\b(?: (?:__attribute__|__declspec|\w*DEPRECATED\w*|__NV_SILENCE\w+) (?:\s*\((?:[^()]|\([^()]*\))*\))?
        | __[a-zA-Z]\w*__ | __CUDA_\w+ | __THROW | __cdecl | _ACRTIMP | _CRTIMP | _CUDA_\w*QUALIFIER
        | CUDA(?:RT)?API | CUDART_CB | CUDA_CB | CL_API_\w+ | CL_EXT_\w+ | CL_CALLBACK | HIP_PUBLIC_API
        | extern | static | inline | struct | enum | template\s*<[^>]*> )(?!\w)""",
    re.VERBOSE,
)


def read_headers(folder: Path, patterns: str) -> str:
    paths = [path for pattern in patterns.split() for path in sorted(folder.glob(pattern))]
    if not paths:
        raise SystemExit(f"{folder} has none of {' '.join(patterns.split())}")
    return COMMENT_OR_STRING.sub(" ", "\n".join(path.read_text(errors="replace") for path in paths))


def matching(pattern: str, names: Iterable[str]) -> set[str]:
    return set(filter(re.compile(pattern, re.VERBOSE).fullmatch, names))


def functions(text: str) -> set[str]:
    return set(FUNCTION.findall(DIRECTIVE.sub(";", text)))


def types(text: str) -> set[str]:
    code = DIRECTIVE.sub("", text)
    tags = re.findall(r"\b(?:struct|union|enum|class)\s+(?:__\w+__(?:\([^)]*\))?\s+)*(\w+)", code)
    aliases = re.findall(r"\btypedef\b[^;{(]*?(\w+)\s*(?:__attribute__[^;]*)?;", code)
    after_bodies = re.findall(r"\}\s*(\w+)\s*;", code)
    callbacks = re.findall(r"\btypedef\b[^;{(]*\(\s*\w*\s*\*\s*(\w+)\s*\)", code)
    return {*tags, *aliases, *after_bodies, *callbacks}


def constants(text: str) -> set[str]:
    """Enumerators, and macros that stand for a value."""
    bodies = re.findall(r"\benum\b[^;{}()]*\{([^}]*)\}", DIRECTIVE.sub("", text))
    enumerators = re.findall(r"(?:^|,)\s*(\w+)", ",".join(bodies))
    macros = re.findall(r"#\s*define[ \t]+(\w+)[ \t]+(?!__\w+__\b)\S", text)
    return {*enumerators, *macros} - functions(text) - types(text)


def declarations(text: str) -> dict[str, str]:
    """The first declaration of each function, on one line. Those that name their parameters are preferred."""
    code = DECORATION.sub(" ", DEFAULT_ARGUMENT.sub(r" = \1\2", DIRECTIVE.sub(" ", text)))
    found: dict[str, str] = {}
    matches = DECLARATION.findall(";" + re.sub(r"\b_\w*DEF_IF_HOST\w*", ";", code))
    for result, name, parameters in sorted(matches, key=lambda match: bool(UNNAMED_PARAMETER.match(match[2]))):
        if re.fullmatch(r"\s*(?!return|else|operator|typedef)\w[\w\s*&]*", result):
            line = " ".join(f"{result} {name}({parameters})".replace(",", ", ").split())
            line = re.sub(r" ?(\*[* ]*)", lambda stars: " " + stars[1].replace(" ", ""), line)
            found.setdefault(name, re.sub(r"(?<=\() | (?=[),])", "", line))
    return found


def cuda_device(folder: Path) -> Sections:
    text = read_headers(folder, CUDA_DEVICE_HEADERS)
    type_names = types(text + read_headers(folder, "vector_types.h cuda_fp*.hpp cuda_bf16.hpp"))
    public_types = r"__half\w* | __nv_(half|bfloat|fp\d|saturation)\w* | nv_\w+ | half2? | cu\w*Complex | dim3"
    vectors = r"(u?(char|short|int|long|longlong)|float|double)[1-4](_\d+a)?"
    numbers = constants(text + read_headers(folder, "math_constants.h"))
    return {
        "function.builtin()": functions(text) - matching(DEVICE_HELPERS, functions(text)),
        "type.builtin": matching(f"{public_types} | {vectors}", type_names),
        "constant": matching(r"CUDART_\w+ | __NV_(E\dM\d|NOSAT|SATFINITE)", numbers),
    }


def cuda_host(folder: Path) -> Sections:
    text = read_headers(folder, CUDA_HOST_HEADERS)
    return {
        "function.api()": matching(r"(?!\w+_(ptsz|ptds|v\d)$|cudaCDP)(cu|cuda|make_cuda)[A-Z]\w+", functions(text)),
        "type.builtin": matching(r"(?!\w+_(st|enum|union|v\d)$)(CU|cuda|cuuint|libraryPropertyType)\w*", types(text)),
        "constant": matching(r"(?!CUDA_CB$)(CU_|CUDA_|CUDART_VERSION|cuda[A-Z])\w*", constants(text)),
    }


def opencl_device(folder: Path) -> Sections:
    text = read_headers(folder, "opencl-c-base.h opencl-c.h")
    return {
        "function.builtin()": matching(r"(?!(vload|vstore|vloada_half|vstorea_half(_rt.)?)$)[a-z]\w+", functions(text)),
        "type.builtin": set(re.findall(r"\bintel_\w+_t\b", text)),
        "constant": matching(r"[A-Z]\w+", constants(text)),
    }


def opencl_host(folder: Path) -> Sections:
    text = read_headers(folder, OPENCL_HOST_HEADERS)
    return {
        "function.api()": matching(r"cl[A-Z]\w+", functions(text)),
        "type.builtin": matching(r"cl_\w+", types(text)),
        "constant": matching(r"CL_(?!API_|EXT_|CALLBACK)\w+", constants(text)),
    }


def hip_host(folder: Path) -> Sections:
    text = read_headers(folder, HIP_HOST_HEADERS)
    return {
        "function.api()": matching(r"(make_)?hip(rtc)?[A-Z]\w+", functions(text)),
        "type.builtin": matching(r"(hip|HIP)\w+", types(text)),
        "constant": matching(r"(hip[A-Z]|HIP_|HIPRTC_)\w+", constants(text)),
    }


def word_list(name: str, sections: Sections) -> list[str]:
    curated = read_words(name)
    lines = [f"{BANNER} Add or correct names in {name}.txt."]
    for section, words in sections.items():
        listed = " ".join(sorted(words - curated.keys()))
        lines += ["", f"[{section}]", *textwrap.wrap(listed, 120, break_long_words=False)]
    return lines


def signature_list(name: str, sections: Sections, text: str) -> list[str]:
    # A few device functions are declared among the runtime's.
    curated = read_words(name, "cuda") if name == "cuda-host" else read_words(name)
    known = set(curated).union(*sections.values())
    return [BANNER, *(line for function, line in sorted(declarations(text).items()) if function in known)]


def write(path: Path, lines: list[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(lines) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cuda", type=Path, help="the folder that holds cuda_runtime.h")
    parser.add_argument("--opencl-c", type=Path, help="the folder that holds clang's opencl-c.h")
    parser.add_argument("--opencl", type=Path, help="the folder that holds cl.h")
    parser.add_argument("--hip", type=Path, help="the folder that holds hip_runtime_api.h")
    parser.add_argument("--package", type=Path, default=PACKAGE, help="where to write, instead of hlview/")
    folders = parser.parse_args()
    if not (folders.cuda or folders.opencl_c or folders.opencl or folders.hip):
        parser.error("give at least one include folder")
    # OpenCL C's functions have dozens of overloads each, so their signatures are written in generic form instead.
    for name, extract, folder, declared_in in [
        ("cuda", cuda_device, folders.cuda, CUDA_DEVICE_HEADERS),
        ("cuda-host", cuda_host, folders.cuda, CUDA_HOST_HEADERS),
        ("opencl", opencl_device, folders.opencl_c, None),
        ("opencl-host", opencl_host, folders.opencl, OPENCL_HOST_HEADERS),
        ("hip-host", hip_host, folders.hip, HIP_HOST_HEADERS),
    ]:
        if not folder:
            continue
        sections = extract(folder)
        write(folders.package / f"syntax/languages/vocabulary/{name}-headers.txt", word_list(name, sections))
        if declared_in:
            signatures = signature_list(name, sections, read_headers(folder, declared_in))
            write(folders.package / f"reference/signatures/{name}.txt", signatures)


if __name__ == "__main__":
    main()
