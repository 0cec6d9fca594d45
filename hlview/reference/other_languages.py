"""Explains names as they are written in Metal, GLSL, SYCL, Triton and Numba."""

import re

from hlview.reference.catalog import catalog
from hlview.reference.counterparts import with_counterparts
from hlview.reference.explanation import Explanation
from hlview.reference.manual import Manual
from hlview.reference.needs import with_needs

_NAMESPACES = "std cg cuda wmma nvcuda cooperative_groups ptx sycl metal"


def explain_word(manual: Manual, word: str) -> list[Explanation]:
    spellings = _python_spellings(manual, word) if manual.module else _spellings(manual, word)
    described = catalog().entries[manual.name]  # An attribute is in no word list.
    listed = next((spelling for spelling in spellings if spelling in manual.words or spelling in described), None)
    if listed is None:
        return []
    found = catalog().describe(listed, manual.name) or _as_in_model(manual, listed) or manual.undescribed(listed)
    found = found._replace(name=manual.name + listed if listed.startswith("::") else listed)
    return [with_counterparts(manual, with_needs(manual, found))]


def _spellings(manual: Manual, word: str) -> list[str]:
    """The ways in which a word list might hold the word."""
    word = word.removeprefix("[[").removesuffix("]]")
    if manual.stands_alone:
        return [re.sub(r"^(gl_\w+)\.[xyz]+$", r"\1", word)]
    if method := re.fullmatch(r"\w*(?:\.|->)(\w+)", word):
        return ["." + method[1]]
    namespace, _, name = word.rpartition("::")
    is_foreign = namespace.partition("::")[0] in {*_NAMESPACES.split()} - {manual.name}
    return [] if is_foreign else ["::" + name, name] if namespace else [name, "::" + name, "." + name]


def _python_spellings(manual: Manual, word: str) -> list[str]:
    """The module may go by any name, or the word may have been imported from it."""
    word = re.sub(r"(Idx|Dim)\.[xyz]$", r"\1", word.removeprefix("@"))
    inner = re.sub(r"^(?:triton\.language|numba\.cuda|tl|gl|cuda)\.(?:math\.|core\.)?", "", word)
    return [word, f"{manual.module}.{inner}", f"{manual.name}.{inner}"]


def _as_in_model(manual: Manual, listed: str) -> Explanation | None:
    name = listed.removeprefix("::")
    if not manual.model or not manual.model.section_of(name).startswith(("function.builtin", "constant")):
        return None
    found = catalog().describe(name, manual.model.name)
    return found and found._replace(language=manual.name, signature="", counterpart="")
