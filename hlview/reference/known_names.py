"""Which names exist in each language, and what the headers alone say about them."""

import re
from functools import cache
from pathlib import Path

from hlview.syntax.languages.vocabulary import read_words

_WORD_LISTS = {
    "cuda": ("cuda-host-headers", "cuda-host", "cuda-headers", "cuda", "libraries"),
    "opencl": ("opencl-host-headers", "opencl-host", "opencl-headers", "opencl", "opencl-libraries"),
    "hip": ("hip-host-headers", "hip-host", "hip"),
    "ptx": ("ptx",),
}
LANGUAGES = tuple(_WORD_LISTS)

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
}
_KINDS = {"type.builtin": "A type", "constant": "A constant", "macro": "A macro"}


@cache
def words(language: str) -> dict[str, str]:
    """Each name that the scanner knows, with its section."""
    return read_words(*_WORD_LISTS[language])


@cache
def signatures(language: str) -> dict[str, str]:
    paths = Path(__file__).with_name("signatures").glob(f"{language}*.txt")
    lines = (line for path in paths for line in path.read_text(encoding="utf-8").split("\n"))
    return {match[1]: line for line in lines if (match := re.match(r"[^#(]*\b(\w+)\(", line))}


def bare_summary(name: str, language: str) -> str:
    """All that can be said of a name that nobody has described."""
    section = words(language)[name]
    kind = "A function" if section.endswith("()") else _KINDS.get(section, "A name")
    origin = next(origin for prefix, origin in _ORIGINS[language] if re.match(prefix, name))
    return f"{kind} of {origin}. There is no description of it here."
