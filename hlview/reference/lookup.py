"""Finds the meanings of whatever a user types or points at."""

import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from functools import cache

from hlview.reference import c_family, machine_code, other_languages, ptx
from hlview.reference.catalog import catalog
from hlview.reference.counterparts import with_counterparts
from hlview.reference.explanation import Explanation
from hlview.reference.known_names import is_gpu_word, words
from hlview.reference.needs import with_needs

# Far above any real name, and low enough to keep fuzzy matching quick.
_LONGEST_NAME = 300
# A call's arguments, with any template arguments before them.
_ARGUMENTS = re.compile(r"(?<=\w)\s*(?:<[^<]*>)?\s*(?:\(.*\))?;?$")

_ASSEMBLY: dict[str, Callable[[str], list[Explanation]]] = {
    "ptx": ptx.explain_word,
    "sass": machine_code.explain_sass,
    "amdgcn": machine_code.explain_amd,
}
# Kernels in these are met inside files of any language, in strings or inline.
_EMBEDDED = ("cuda", "opencl", "hip", "ptx")
_OTHERS = ("metal", "glsl", "sycl", "triton", "numba")
_CUDA_ONLY = re.compile(
    r"__(?:cluster|mbarrier_|pipeline_|nv_atomic_|barrier_sync|threadfence_cluster|uni_sync|maxnreg__|grid_constant__)"
    r"|atomic\w+_block$|ptx::"
)
_NOT_IN_HIP = " It is CUDA's alone: HIP's headers for AMD GPUs lack it, as of ROCm 6.2."
_MACHINE_CODE = ("sass", "amdgcn")


def explain(name: str, language: str | None = None) -> list[Explanation]:
    """The meanings of `name` in `language` or else in those that it may embed; with no language, in all."""
    word = _word_in(name)
    if language in (*_OTHERS, *_MACHINE_CODE):
        return _explain_in(word, [language])
    # `bar.sync` could be a method call too, but is far likelier to be inline PTX.
    if "." in word[1:] and "(" not in name and (instruction := ptx.explain_word(word)):
        return instruction
    if language in _EMBEDDED and (found := _explain_in(word, [language])):
        return found
    if language == "hip" and (found := _explain_in(word, ["cuda"])):
        return [each._replace(summary=each.summary + _NOT_IN_HIP * bool(_CUDA_ONLY.match(each.name))) for each in found]
    if language:
        return _explain_in(word, _EMBEDDED)
    # `tl.load` or `cuda.syncthreads` is no method call.
    if word.startswith(("tl.", "triton.", "cuda.", "numba.", "@")) and (found := _explain_in(word, _OTHERS[-2:])):
        return found
    # Every language has its `min`, so the others come in only with their own GPU words, or when nothing else does.
    found, others = _explain_in(word, _EMBEDDED), _explain_in(word, _OTHERS)
    found += [each for each in others if is_gpu_word(each) and each.language not in ("triton", "numba")]
    return found or others or _explain_in(word, _MACHINE_CODE)


def similar_names(name: str) -> list[str]:
    """Up to five real names that `name` may have been meant as, the nearest first."""
    word = _word_in(name)
    names = _names_by_lower_case()
    near = [names[match] for match in get_close_matches(word.lower(), names, n=6, cutoff=0.7)]
    return [match for match in dict.fromkeys(ptx.nearest_spellings(word) + near) if match != word][:5]


def _word_in(text: str) -> str:
    text = text.strip()[:_LONGEST_NAME]
    return text.replace(" ", "") if text[:1] in "<>" else _ARGUMENTS.sub("", text)


def _explain_in(word: str, languages: Iterable[str]) -> list[Explanation]:
    found = []
    for language in languages:
        if language in _ASSEMBLY:
            found += _ASSEMBLY[language](word)
        else:
            meanings = (other_languages if language in _OTHERS else c_family).explain_word(word, language)
            found += [with_counterparts(with_needs(each, is_gpu_word(each))) for each in meanings]
    return found


@cache
def _names_by_lower_case() -> dict[str, str]:
    languages = (*_OTHERS, "hip", "opencl", "cuda")
    listed = [word.removeprefix("::") for language in languages for word in words(language)]
    described = [name.removeprefix("::") for entries in catalog().entries.values() for name in entries]
    return {name.lower(): name for name in described + listed}
