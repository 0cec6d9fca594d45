"""Finds the meanings of whatever a user types or points at."""

import re
from difflib import get_close_matches
from functools import cache

from hlview.reference import c_family, ptx
from hlview.reference.catalog import catalog
from hlview.reference.explanation import Explanation
from hlview.reference.known_names import LANGUAGES, words

# Far above any real name, and low enough to keep fuzzy matching quick.
_LONGEST_NAME = 300
# A call's arguments, with any template arguments before them.
_ARGUMENTS = re.compile(r"(?<=\w)\s*(?:<[^<]*>)?\s*(?:\(.*\))?;?$")


def explain(name: str, language: str | None = None) -> list[Explanation]:
    """The meanings of `name` in `language` if it has any there, otherwise in every language."""
    word = _word_in(name)
    # `bar.sync` could be a method call too, but is far likelier to be inline PTX.
    if "." in word[1:] and "(" not in name and (instruction := ptx.explain_word(word)):
        return instruction
    preferred = ("hip", "cuda") if language == "hip" else (language,)
    for candidate in preferred:
        if candidate in LANGUAGES and (found := _explain_in(word, candidate)):
            return found
    return [found for candidate in LANGUAGES for found in _explain_in(word, candidate)]


def similar_names(name: str) -> list[str]:
    """Up to five real names that `name` may have been meant as, the nearest first."""
    word = _word_in(name)
    names = _names_by_lower_case()
    near = [names[match] for match in get_close_matches(word.lower(), names, n=6, cutoff=0.7)]
    # A wrong modifier can leave a long instruction far from every listed name.
    instruction = ptx.nearest_spellings(word)
    return [match for match in dict.fromkeys(instruction + near) if match != word][:5]


def _word_in(text: str) -> str:
    text = text.strip()[:_LONGEST_NAME]
    return text.replace(" ", "") if text[:1] in "<>" else _ARGUMENTS.sub("", text)


def _explain_in(word: str, language: str) -> list[Explanation]:
    return ptx.explain_word(word) if language == "ptx" else c_family.explain_word(word, language)


@cache
def _names_by_lower_case() -> dict[str, str]:
    listed = [word.removeprefix("::") for language in LANGUAGES if language != "ptx" for word in words(language)]
    described = [name for entries in catalog().entries.values() for name in entries]
    return {name.lower(): name for name in listed + described}
