"""Picks a language from a file's name and the start of its text."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping

from hlview.syntax.languages.dialect import GPU_DIALECTS, dialect_of_string
from hlview.syntax.languages.language import Language
from hlview.syntax.languages.records import CPP, GRAPHICS_GLSL, PLAIN, TRIED_ON_ANY_TEXT
from hlview.syntax.languages.registry import BY_EXTENSION, foreign_for_file, foreign_for_script, language_named

# A template or a leftover is in the language of the name before these.
_WRAPPERS = ("in", "orig", "bak", "jinja", "j2", "tmpl")
# A name that says little leaves more to the text than one that has a rare second meaning.
_LONG_HEAD, _SHORT_HEAD = 1 << 18, 1 << 13


def language_by_name(path: str, patterns: Mapping[str, str]) -> Language | None:
    """The language that the name suggests. `patterns` maps a project's own globs to languages."""
    name = os.path.basename(path)
    if (language := _recorded_language(path, patterns)) or not name or path.startswith(("/dev/", "/proc/")):
        return language
    return foreign_for_file(name)


def _recorded_language(path: str, patterns: Mapping[str, str]) -> Language | None:
    name = os.path.basename(path)
    if patterns:
        from fnmatch import fnmatch

        for glob, language_name in patterns.items():
            if fnmatch(name.lower(), glob.lower()) or fnmatch(os.path.abspath(path), "*/" + glob):
                return language_named(language_name)
    stem, dot, extension = name.rstrip("~").rpartition(".")
    if dot and extension.lower() in _WRAPPERS and (inner := BY_EXTENSION.get(stem.rpartition(".")[2].lower())):
        return inner
    return CPP if dot and extension == "C" else BY_EXTENSION.get(extension.lower() if dot else "")


def head_size(by_name: Language | None) -> int:
    """How much text `language_of` wants to see."""
    if by_name is None or (by_name.may_be and by_name.is_default):
        return _LONG_HEAD
    return _SHORT_HEAD if by_name.may_be else 0


def is_final(language: Language) -> bool:
    """Whether more text could no longer change the choice."""
    return not language.is_default


def language_of(by_name: Language | None, head: str) -> Language:
    if by_name is None:
        return _language_by_text(head)
    if not by_name.may_be:
        return by_name
    from hlview.syntax.languages.weighing import likeliest, signs_of

    suspects = [each for each in by_name.may_be if not (signs := signs_of(each)) or signs.is_mentioned(head)]
    if not suspects:
        return by_name
    if not by_name.is_default:  # The name counts for something, so its own signs are weighed too.
        return (likeliest(suspects, head) and likeliest([by_name, *suspects], head)) or by_name
    # A lone suspect needs only one sign, and the first lines mostly have it.
    first_lines = head[: head.rfind("\n", 0, _SHORT_HEAD) + 1]
    return (likeliest(suspects, first_lines) if len(suspects) == 1 else None) or likeliest(suspects, head) or by_name


def _language_by_text(head: str) -> Language:
    from hlview.syntax.languages.evidence import is_c
    from hlview.syntax.languages.weighing import likeliest

    language = foreign_for_script(head) if head.startswith("#!") else None
    language = language or next((each for each in TRIED_ON_ANY_TEXT if likeliest([each], head)), None)
    if language:
        return language_of(language, head)
    language = dialect_of_string(head) or likeliest([GRAPHICS_GLSL], head)
    return language or (language_of(CPP, head) if is_c(head) else PLAIN)


def may_hold_kernels(path: str, patterns: Mapping[str, str], chunks: Iterable[str]) -> bool:
    """Whether a file met in a folder is worth an outline. Of Python files, only those that name a kernel are."""
    language = _recorded_language(path, patterns)
    if language is None or language.has_outline:
        return language is not None
    from hlview.syntax.languages.weighing import signs_of

    suspects = [*language.may_be, *(GPU_DIALECTS if language.holds_kernels else ())]
    signs = [found for each in suspects if each.has_outline and (found := signs_of(each))]
    return bool(signs) and any(each.is_mentioned(chunk) for chunk in chunks for each in signs)
