"""Finds the meanings of whatever a user types or points at."""

import re
from collections.abc import Iterable
from functools import cache

from hlview.reference import ptx
from hlview.reference.catalog import catalog
from hlview.reference.explanation import Explanation
from hlview.reference.manual import Manual
from hlview.reference.manuals import MANUALS
from hlview.syntax.languages.dialect import GPU_DIALECTS
from hlview.syntax.languages.registry import language_named
from hlview.syntax.languages.weighing import likeliest

# Far above any real name, and low enough to keep fuzzy matching quick.
_LONGEST_NAME = 300
# A call's arguments, with any template arguments before them.
_ARGUMENTS = re.compile(r"(?<=\w)\s*(?:<[^<]*>)?\s*(?:\(.*\))?;?$")
_NOT_IN_HIP = " It is CUDA's alone: HIP's headers for AMD GPUs lack it, as of ROCm 6.2."

_EMBEDDED = [manual for manual in MANUALS.values() if manual.is_embedded]
_MACHINE_CODE = [manual for manual in MANUALS.values() if manual.is_machine_code]
_OTHERS = [manual for manual in MANUALS.values() if not (manual.is_embedded or manual.is_machine_code)]


def explain(name: str, language: str | None = None) -> list[Explanation]:
    """The meanings of `name` in `language` or else in those that it may embed; with no language, in all."""
    word, manual = _word_in(name), MANUALS.get(language or "")
    if manual and not manual.is_embedded:
        return manual.read(manual, word)
    # `bar.sync` could be a method call too, but is far likelier to be inline PTX.
    if "." in word[1:] and "(" not in name and (instruction := ptx.explain_word(word)):
        return instruction
    if manual and (found := manual.read(manual, word) or _as_in_base(manual, word)):
        return found
    return _explain_in(word, _EMBEDDED) if language else _explain_anywhere(word)


def language_around(language: str, lines: Iterable[str]) -> str:
    """That of the kernel that these lines hold in a string, if they do; otherwise the file's `language`."""
    record = language_named(language or "text")
    if not (record.is_default or record.holds_kernels):
        return language
    code = re.sub(r'\b[A-Z]\w*"?\(|"|\\n', " ", "\n".join(lines))  # Evidence passes over what is in quotes or macros.
    return (likeliest(GPU_DIALECTS, code) or record).name


def similar_names(name: str) -> list[str]:
    """Up to five real names that `name` may have been meant as, the nearest first."""
    from difflib import get_close_matches

    word = _word_in(name)
    names = _names_by_lower_case()
    near = [names[match] for match in get_close_matches(word.lower(), names, n=6, cutoff=0.7)]
    return [match for match in dict.fromkeys(ptx.nearest_spellings(word) + near) if match != word][:5]


def _word_in(text: str) -> str:
    text = text.strip()[:_LONGEST_NAME]
    return text.replace(" ", "") if text[:1] in "<>" else _ARGUMENTS.sub("", text)


def _explain_in(word: str, manuals: Iterable[Manual]) -> list[Explanation]:
    return [found for manual in manuals for found in manual.read(manual, word)]


def _as_in_base(manual: Manual, word: str) -> list[Explanation]:
    found = _explain_in(word, filter(None, [manual.base]))
    return [
        each._replace(summary=each.summary + _NOT_IN_HIP * bool(re.match(manual.lacks, each.name))) for each in found
    ]


def _explain_anywhere(word: str) -> list[Explanation]:
    # `tl.load` or `cuda.syncthreads` is no method call.
    is_dotted = word.startswith(("tl.", "triton.", "cuda.", "numba.", "@"))
    if is_dotted and (found := _explain_in(word, (manual for manual in _OTHERS if manual.module))):
        return found
    # Every language has its `min`, so the others come in only with their own GPU words, or when nothing else does.
    found, others = _explain_in(word, _EMBEDDED), _explain_in(word, _OTHERS)
    found += [
        each for each in others if not (manual := MANUALS[each.language]).module and manual.is_gpu_word(each.name)
    ]
    return found or others or _explain_in(word, _MACHINE_CODE)


@cache
def _names_by_lower_case() -> dict[str, str]:
    manuals = (*_OTHERS, *reversed(_EMBEDDED))  # So that CUDA's spelling wins.
    listed = [word.removeprefix("::") for manual in manuals for word in manual.words]
    described = [name.removeprefix("::") for entries in catalog().entries.values() for name in entries]
    return {name.lower(): name for name in described + listed}
