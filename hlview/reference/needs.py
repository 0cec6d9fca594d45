"""The least version or architecture that a word needs, from `needs.txt`."""

import re
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from hlview.reference import ptx
from hlview.reference.catalog import paragraphs_in
from hlview.reference.explanation import Explanation

_EVERY_GPU_WORD = "*"


def with_needs(found: Explanation, is_gpu_word: bool) -> Explanation:
    needs = _listed(found)
    if not needs and (is_gpu_word or found.name.startswith("ptx::")):
        needs = _of_instruction(found) or _rules(found.language).get(_EVERY_GPU_WORD, "") * is_gpu_word
    return found._replace(summary=f"{found.summary} Needs {needs}.") if needs else found


def _listed(found: Explanation) -> str:
    rules = _rules(found.language).items()
    return next((needs for glob, needs in rules if glob != _EVERY_GPU_WORD and _fits(found.name, glob)), "")


def _fits(name: str, glob: str) -> bool:
    """Compiling every pattern would cost more than all the rest of a look-up."""
    start = re.split(r"[*?[]", glob, maxsplit=1)[0]
    return name.startswith(start) and name.endswith(re.split(r"[]*?]", glob)[-1]) and fnmatchcase(name, glob)


def _of_instruction(found: Explanation) -> str:
    """A wrapper of one instruction needs what that does."""
    wrapped = re.fullmatch(r"PTX: ([a-z][\w.:]*)", found.counterpart) if found.language == "cuda" else None
    return ptx.least_architecture(wrapped[1]) if wrapped else ""


@cache
def _rules(language: str) -> dict[str, str]:
    sections = paragraphs_in(Path(__file__).with_suffix(".txt"))
    rules: dict[str, str] = {}
    for line in next((lines[1:] for lines in sections if lines[0] == f"[{language}]"), ()):
        globs, _, needs = line.partition(" | ")
        for glob in globs.split():
            rules.setdefault(glob, needs)
    return rules
