"""The least version or architecture that a word needs, from `needs.txt`."""

import re
from functools import cache

from hlview.reference import ptx
from hlview.reference.catalog import fits, paragraphs_in
from hlview.reference.explanation import Explanation
from hlview.reference.manual import Manual

_EVERY_GPU_WORD = "*"


def with_needs(manual: Manual, found: Explanation) -> Explanation:
    rules = _rules(manual.name)
    listed = (needs for glob, needs in rules.items() if glob != _EVERY_GPU_WORD and fits(found.name, glob))
    needs, is_gpu_word = next(listed, ""), manual.is_gpu_word(found.name)
    if not needs and (is_gpu_word or found.name.startswith("ptx::")):
        needs = (manual.wraps_ptx and _of_instruction(found)) or rules.get(_EVERY_GPU_WORD, "") * is_gpu_word
    return found._replace(summary=f"{found.summary} Needs {needs}.") if needs else found


def _of_instruction(found: Explanation) -> str:
    """A wrapper of one instruction needs what that does."""
    wrapped = re.fullmatch(r"PTX: ([a-z][\w.:]*)", found.counterpart)
    return ptx.least_architecture(wrapped[1]) if wrapped else ""


@cache
def _rules(language: str) -> dict[str, str]:
    sections = paragraphs_in("needs.txt")
    rules: dict[str, str] = {}
    for line in next((lines[1:] for lines in sections if lines[0] == f"[{language}]"), ()):
        globs, _, needs = line.partition(" | ")
        for glob in globs.split():
            rules.setdefault(glob, needs)
    return rules
