"""Which names exist in each language, and what the headers alone say about them."""

import re
from functools import cache
from pathlib import Path

from hlview.reference.explanation import Explanation
from hlview.syntax.languages.registry import language_named
from hlview.syntax.languages.vocabulary import read_words

LANGUAGES = ("cuda", "opencl", "hip", "ptx", "metal", "glsl", "sycl", "triton", "numba")

# Tried in order; the last of each language takes what is left.
_ORIGINS = {
    "cuda": (
        (r"nvrtc|NVRTC", "NVRTC, CUDA's run-time compiler"),
        (r"cuda|make_cuda", "the CUDA runtime API"),
        (r"cu[A-Z]|CU_|CU[a-z]", "the CUDA driver API"),
        (r"", "the CUDA toolkit"),
    ),
    "opencl": ((r"cl[A-Z_]|CL_", "the OpenCL host API"), (r"", "OpenCL C")),
    "hip": ((r"", "HIP"),),
    "metal": ((r"", "Metal"),),
    "glsl": ((r"", "GLSL"),),
    "sycl": ((r"", "SYCL"),),
    "triton": ((r"", "Triton"),),
    "numba": ((r"", "Numba"),),
}
# A library's macro needs no entry of its own, since its section says what it is for.
_QUALIFIERS = {
    "kernel-qualifier": "declares a kernel",
    "device-qualifier": "compiles a function for the device",
    "host-qualifier": "compiles a function for the host",
    "host-device-qualifier": "compiles a function for both host and device",
    "gpu.qualifier": "makes a function callable on the device in some builds",
    "gpu.memory.constant": "puts a variable or a kernel's parameter in constant memory",
    "gpu.memory.global": "puts a variable in memory that host and device share",
    "gpu.memory.shared": "puts a variable in shared memory",
}
_GPU_SECTIONS = ("gpu.", "kernel-", "device-", "host-", "shared-", "barrier-")
_GLSL_SECTIONS = ("gpu", "function", "type", "constant", "attribute")
UNDESCRIBED = "There is no description of it here."
_KINDS = {"type.builtin": "A type", "constant": "A constant", "macro": "A macro"}


@cache
def words(language: str) -> dict[str, str]:
    """Each name that the language adds to C, with its section. What libraries add goes under CUDA."""
    lists = [name for name in language_named(language).words if name not in ("c", "cpp")]
    found = read_words(*(name for name in lists if language == "cuda" or name.startswith(language)))
    return {word: section for word, section in found.items() if language != "glsl" or _is_glsls_own(word, section)}


def _is_glsls_own(word: str, section: str) -> bool:
    """GLSL's list has C's words too."""
    return word not in ("bool", "int", "float", "double", "true", "false") and section.startswith(_GLSL_SECTIONS)


@cache
def signatures(language: str) -> dict[str, str]:
    paths = Path(__file__).with_name("signatures").glob(f"{language}*.txt")
    lines = (line for path in paths for line in path.read_text(encoding="utf-8").split("\n"))
    return {match[1]: line for line in lines if (match := re.match(r"[^#(]*\b(\w+)\(", line))}


def bare_summary(name: str, language: str) -> str:
    """All that can be said of a name that nobody has described."""
    section = words(language)[name]
    if section in _QUALIFIERS and name.isupper():
        return f"A library's macro that {_QUALIFIERS[section]}."
    kind = "A function" if section.endswith("()") else _KINDS.get(section, "A name")
    origin = next(origin for prefix, origin in _ORIGINS[language] if re.match(prefix, name))
    return f"{kind} of {origin}. {UNDESCRIBED}"


def is_gpu_word(found: Explanation) -> bool:
    """Whether it is about threads, their memory or their cooperation. A library's macro is only a spelling of one."""
    name = re.sub(r"^\w+::", "::", found.name)
    section = words(found.language).get(name) or (words("cuda").get(name) if found.language == "hip" else None)
    return (section or "").startswith(_GPU_SECTIONS) and not name.isupper()
