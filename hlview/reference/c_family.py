"""Explains names as they are written in CUDA, OpenCL and HIP source."""

import re
from functools import cache

from hlview.reference.catalog import catalog
from hlview.reference.counterparts import with_counterparts
from hlview.reference.explanation import Explanation
from hlview.reference.manual import Manual
from hlview.reference.needs import with_needs

# The namespaces under which descriptions are filed, and other ways to write them.
_NAMESPACES = "cg wmma cuda ptx"
_NAMESPACE_ALIASES = {"cooperative_groups": "cg", "nvcuda::wmma": "wmma", "rocwmma": "wmma", "cuda::ptx": "ptx"}


def explain_word(manual: Manual, word: str) -> list[Explanation]:
    """The meanings of `word`, which may have a namespace, an object or a component attached."""
    return [with_counterparts(manual, with_needs(manual, each)) for each in _meanings(manual, word)]


def _meanings(manual: Manual, word: str) -> list[Explanation]:
    if component := re.fullmatch(r"(\w+)\.[xyz]", word):
        return _plain(manual, component[1]) if manual.words.get(component[1]) == "gpu.index" else []
    if method := re.fullmatch(r"\w*(?:\.|->)(\w+)", word):
        return _plain(manual, "." + method[1])
    namespace, _, name = word.removeprefix("::").rpartition("::")
    if not namespace:
        return _plain(manual, name) or [*_namespaced(manual, name, _NAMESPACES), *_plain(manual, "." + name)]
    if manual.words.get(namespace) == "type.builtin":  # An enumerator, with its type.
        return _plain(manual, name)
    return _namespaced(manual, name, _NAMESPACE_ALIASES.get(namespace, namespace))


def _plain(manual: Manual, name: str) -> list[Explanation]:
    found = None
    if name in manual.words:
        found = catalog().describe(name, manual.name) or _through_twin(manual, name) or manual.undescribed(name)
    # Syntax such as `<<<` is described without being a word.
    elif name in catalog().entries[manual.name] or (manual.base and name in manual.base.words):
        found = catalog().describe(name, manual.name)
    return [found._replace(signature=found.signature or manual.signatures.get(name, ""))] if found else []


def _namespaced(manual: Manual, name: str, namespaces: str) -> list[Explanation]:
    if "::" + name not in (manual.base or manual).words:
        return []
    return [found for space in namespaces.split() if (found := catalog().describe(f"{space}::{name}", manual.name))]


def _through_twin(manual: Manual, name: str) -> Explanation | None:
    if manual.base:
        return _through_cuda(manual, manual.base, name) if name.startswith("hip") else None
    return _through_runtime(manual, name) if re.match("CU|cu[A-Z]", name) else None


def _through_runtime(cuda: Manual, name: str) -> Explanation | None:
    """Most of the driver API's names are the runtime's, spelt another way."""
    twin = _runtime_names(cuda).get(_gist(cuda, name))
    described = catalog().describe(twin, cuda.name) if twin else None
    return described and Explanation(name, cuda.name, "", f"The driver API's form of {twin}. {described.summary}", "")


@cache
def _runtime_names(cuda: Manual) -> dict[str, str]:
    return {_gist(cuda, name): name for name in cuda.words if name.startswith("cuda")}


def _gist(cuda: Manual, name: str) -> str:
    """What is left of a name without either API's habits. Calls, types and constants stay apart."""
    letters = re.sub(r"^(?:cuda|CUDA_|CU_?|cu)|_t$|_", "", name).lower().replace("deviceattribute", "devattr")
    return f"{letters} {cuda.words.get(name)}"


def _through_cuda(hip: Manual, cuda: Manual, name: str) -> Explanation | None:
    """HIP's host API copies CUDA's under another prefix, so it can share the descriptions."""
    twins = (prefix + name.removeprefix("hip") for prefix in ("cuda", "cu", "nv"))
    twin = next((twin for twin in twins if twin in cuda.words), None)
    if twin is None:
        return None

    def in_hip(cuda_name: re.Match[str]) -> str:
        return "hip" + cuda_name[1] if "hip" + cuda_name[1] in hip.words else cuda_name[0]

    described = catalog().describe(twin, cuda.name)
    summary = re.sub(r"\b(?:cuda|cu|nv(?=rtc))(\w+)", in_hip, described.summary) if described else ""
    return Explanation(name, hip.name, "", f"HIP's form of {twin}. {summary}".strip(), f"CUDA: {twin}")
