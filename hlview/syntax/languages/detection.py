"""Picks a language from a file's name and the start of its text."""

import os
from collections.abc import Iterable, Mapping

from hlview.syntax.languages import evidence
from hlview.syntax.languages.registry import (
    BY_EXTENSION,
    CPP,
    DIFF,
    OPENCL,
    PLAIN,
    PTX,
    C,
    Language,
    ScannedLanguage,
    language_named,
)

# A template or a leftover is in the language of the name before these.
_WRAPPERS = ("in", "orig", "bak", "jinja", "j2")
_LISP_HEAD = 1 << 13


def language_by_name(path: str, patterns: Mapping[str, str]) -> Language | None:
    """The language that the name suggests. `patterns` maps a project's own globs to languages."""
    name = os.path.basename(path)
    if (language := _own_language(path, patterns)) or not name or path.startswith(("/dev/", "/proc/")):
        return language
    from hlview.syntax.foreign.lexers import foreign_for_file

    return foreign_for_file(name)


def _own_language(path: str, patterns: Mapping[str, str]) -> Language | None:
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
    return 1 << 18 if by_name in (None, C, CPP) else _LISP_HEAD if by_name is OPENCL else 0


def is_final(language: Language) -> bool:
    """Whether more text could no longer change the choice."""
    return language not in (PLAIN, C, CPP)


def language_of(by_name: Language | None, head: str) -> Language:
    if by_name is OPENCL:
        return language_named("common-lisp") if evidence.is_lisp(head[:_LISP_HEAD]) else OPENCL
    if by_name in (C, CPP):
        return language_named(evidence.gpu_dialect(head) or by_name.name)
    return by_name or _language_by_text(head)


def _language_by_text(head: str) -> Language:
    if evidence.is_diff(head):
        return DIFF
    if head.startswith("#!"):
        from hlview.syntax.foreign.lexers import foreign_for_script

        if language := foreign_for_script(head):
            return language
    if evidence.is_python(head):
        return language_named("python")
    if evidence.is_ptx(head):
        return PTX
    if dialect := evidence.embedded_dialect(head) or (evidence.is_c(head) and evidence.gpu_dialect(head)):
        return language_named(dialect)
    return CPP if evidence.is_c(head) else PLAIN


def may_hold_kernels(path: str, patterns: Mapping[str, str], chunks: Iterable[str]) -> bool:
    """Whether a file met in a folder is worth an outline. Of Python files, only those that name a kernel are."""
    if path.lower().endswith(".py"):
        return any(map(evidence.mentions_gpu, chunks))
    return isinstance(_own_language(path, patterns), ScannedLanguage)
