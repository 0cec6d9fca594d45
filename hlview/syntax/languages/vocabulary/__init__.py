"""Reads the word lists that sit beside this file.

A list is words under `[section]` headings, with `#` comment lines. Braces spell a family:
`vload{2,4}` is `vload2` and `vload4`. A later section or file overrides an earlier one.
"""

import os
from collections.abc import Iterable
from itertools import product

FOLDER = os.path.dirname(__file__)


def _family(pattern: str) -> Iterable[str]:
    choices = (piece.split(",") for piece in pattern.replace("}", "{").split("{"))
    return map("".join, product(*choices))


def read_sections(name: str) -> list[tuple[str, list[str]]]:
    """The sections of `name`.txt in order, each with its words."""
    with open(os.path.join(FOLDER, name + ".txt"), encoding="utf-8") as file:
        lines = file.read().split("\n")
    sections: list[tuple[str, list[str]]] = []
    for line in lines:
        if line.startswith("["):
            sections.append((line.strip("[] "), []))
        elif line and not line.startswith("#"):
            words = line.split()
            if "{" in line:
                words = [word for pattern in words for word in _family(pattern)]
            sections[-1][1].extend(words)
    return sections


def read_words(*names: str) -> dict[str, str]:
    """Every word of the named lists, with the section that it stands in."""
    words: dict[str, str] = {}
    for name in names:
        for section, members in read_sections(name):
            words.update(dict.fromkeys(members, section))
    return words
