"""Explains names as they are written in Metal, GLSL, SYCL, Triton and Numba."""

import re

from hlview.reference.catalog import catalog
from hlview.reference.explanation import Explanation
from hlview.reference.known_names import bare_summary, words

# Their libraries were modelled on OpenCL C's, and each describes the functions in which it departs from that.
_LIKE_OPENCL = ("metal", "glsl", "sycl")
_NAMESPACES = {"std", "cg", "cuda", "wmma", "nvcuda", "cooperative_groups", "ptx", "sycl", "metal"}
_PYTHON_MODULES = {"triton": "tl", "numba": "cuda"}


def explain_word(word: str, language: str) -> list[Explanation]:
    spellings = _python_spellings(word, language) if language in _PYTHON_MODULES else _spellings(word, language)
    listed = next((spelling for spelling in spellings if spelling in words(language)), None)
    if listed is None:
        return []
    found = catalog().describe(listed, language) or _as_in_opencl(listed, language)
    found = found or Explanation(listed, language, "", bare_summary(listed, language), "")
    return [found._replace(name=language + listed if listed.startswith("::") else listed)]


def _spellings(word: str, language: str) -> list[str]:
    """The ways in which a word list might hold the word."""
    word = word.removeprefix("[[").removesuffix("]]")
    if language == "glsl":
        return [re.sub(r"^(gl_\w+)\.[xyz]+$", r"\1", word)]
    if method := re.fullmatch(r"\w*(?:\.|->)(\w+)", word):
        return ["." + method[1]]
    namespace, _, name = word.rpartition("::")
    is_foreign = namespace.partition("::")[0] in _NAMESPACES - {language}
    return [] if is_foreign else ["::" + name, name] if namespace else [name, "::" + name, "." + name]


def _python_spellings(word: str, language: str) -> list[str]:
    """The module may go by any name, or the word may have been imported from it."""
    module = _PYTHON_MODULES[language]
    word = re.sub(r"(Idx|Dim)\.[xyz]$", r"\1", word.removeprefix("@"))
    inner = re.sub(r"^(?:triton\.language|numba\.cuda|tl|gl|cuda)\.(?:math\.|core\.)?", "", word)
    return [word, f"{module}.{inner}"]


def _as_in_opencl(listed: str, language: str) -> Explanation | None:
    name = listed.removeprefix("::")
    section = words("opencl").get(name, "")
    if language not in _LIKE_OPENCL or not section.startswith(("function.builtin", "constant")):
        return None
    found = catalog().describe(name, "opencl")
    return found and found._replace(language=language, signature="", counterpart="")
