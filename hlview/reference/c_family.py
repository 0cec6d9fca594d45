"""Explains names as they are written in CUDA, OpenCL and HIP source."""

import re
from functools import cache

from hlview.reference.catalog import catalog
from hlview.reference.explanation import Explanation
from hlview.reference.known_names import bare_summary, signatures, words

# The namespaces under which descriptions are filed, and other ways to write them.
NAMESPACES = ("cg", "wmma", "cuda", "ptx")
_NAMESPACE_ALIASES = {
    "cooperative_groups": "cg",
    "nvcuda::wmma": "wmma",
    "rocwmma": "wmma",
    "cuda::ptx": "ptx",
}


def explain_word(word: str, language: str) -> list[Explanation]:
    """The meanings of `word`, which may have a namespace, an object or a component attached."""
    if component := re.fullmatch(r"(\w+)\.[xyz]", word):
        return _plain(component[1], language) if words(language).get(component[1]) == "gpu.index" else []
    if method := re.fullmatch(r"\w*(?:\.|->)(\w+)", word):
        return _plain("." + method[1], language)
    namespace, _, name = word.removeprefix("::").rpartition("::")
    if namespace:
        if words(language).get(namespace) == "type.builtin":  # An enumerator, with its type.
            return _plain(name, language)
        namespace = _NAMESPACE_ALIASES.get(namespace, namespace)
        return _namespaced(name, language, (namespace,))
    return _plain(name, language) or [*_namespaced(name, language, NAMESPACES), *_plain("." + name, language)]


def _plain(name: str, language: str) -> list[Explanation]:
    if language == "hip" and name not in words("hip") and name in words("cuda"):
        # HIP takes CUDA's words, and describes only those whose meaning differs.
        return [*filter(None, [catalog().describe(name, "hip")])]
    # Syntax such as `<<<` is described without being a word.
    if name not in words(language) and name not in catalog().entries[language]:
        return []
    found = catalog().describe(name, language) or (_through_cuda if language == "hip" else _through_runtime)(name)
    found = found or Explanation(name, language, "", bare_summary(name, language), "")
    return [found._replace(signature=found.signature or signatures(language).get(name, ""))]


def _namespaced(name: str, language: str, namespaces: tuple[str, ...]) -> list[Explanation]:
    if "::" + name not in words("cuda" if language == "hip" else language):
        return []
    return [found for space in namespaces if (found := catalog().describe(f"{space}::{name}", language))]


def _through_runtime(name: str) -> Explanation | None:
    """Most of the driver API's names are the runtime's, spelt another way."""
    twin = _runtime_names().get(_gist(name)) if re.match("CU|cu[A-Z]", name) else None
    described = catalog().describe(twin, "cuda") if twin else None
    if described is None:
        return None
    return Explanation(name, "cuda", "", f"The driver API's form of {twin}. {described.summary}", "")


@cache
def _runtime_names() -> dict[str, str]:
    return {_gist(name): name for name in words("cuda") if name.startswith("cuda")}


def _gist(name: str) -> str:
    """What is left of a name without either API's habits. Calls, types and constants stay apart."""
    letters = re.sub(r"^(?:cuda|CUDA_|CU_?|cu)|_t$|_", "", name).lower().replace("deviceattribute", "devattr")
    return f"{letters} {words('cuda').get(name)}"


def _through_cuda(name: str) -> Explanation | None:
    """HIP's host API copies CUDA's under another prefix, so it can share the descriptions."""
    if not name.startswith("hip"):
        return None
    twins = (prefix + name.removeprefix("hip") for prefix in ("cuda", "cu", "nv"))
    twin = next((twin for twin in twins if twin in words("cuda")), None)
    if twin is None:
        return None
    described = catalog().describe(twin, "cuda")
    summary = re.sub(r"\b(?:cuda|cu|nv(?=rtc))(\w+)", _in_hip, described.summary) if described else ""
    return Explanation(name, "hip", "", f"HIP's form of {twin}. {summary}".strip(), f"CUDA: {twin}")


def _in_hip(cuda_name: re.Match[str]) -> str:
    hip_name = "hip" + cuda_name[1]
    return hip_name if hip_name in words("hip") else cuda_name[0]
