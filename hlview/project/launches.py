"""Finds where a kernel is launched."""

import os
import re
from collections.abc import Iterator

from hlview.project.codebase import Codebase
from hlview.project.matches import matches
from hlview.project.references import Reference, references
from hlview.source.places import Place


def launches(codebase: Codebase, what: str | Place) -> Iterator[Reference]:
    """Or else its other uses, since it may be launched through a wrapper or a variable.

    A kernel that is compiled as the program runs has none, and is named only in the host's strings.
    """
    others: list[Reference] = []
    is_launched = False
    for reference in references(codebase, what):
        if reference.role == "launch":
            is_launched = True
            yield reference
        else:
            others.append(reference)
    if is_launched or not others:
        return
    yield from [each for each in others if each.role in ("use", "call")] or _in_text(codebase, others)


def _in_text(codebase: Codebase, declarations: list[Reference]) -> Iterator[Reference]:
    first = declarations[0]
    name = first.text[first.column - 1 : first.column - 1 + first.length]
    lines = {(os.path.abspath(each.file), each.line) for each in declarations}
    found = matches(codebase, rf"\b{re.escape(name)}\b") if name else ()
    return (each for each in found if (os.path.abspath(each.file), each.line) not in lines)
