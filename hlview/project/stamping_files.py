"""Finds the files that may have a kernel whose name is pasted together, and so is not among their bytes."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable

from hlview.project.mentions import INCLUDE, mentions
from hlview.project.sifting import Sifter
from hlview.project.stamping import holds_kernel, macros_in

_FILE_NAME = re.compile(rb'[\w.+-]++(?=[ \t]*+[">)])')
_WORD = re.compile(r"\w+")
# Stands for a header that only macros name.
_ANY = ""
# Up to so many files are all tried, since a build may force a header on them.
_FEW_FILES = 1000
_LONGEST_LINE = 1000


def files_that_stamp(sifter: Sifter, paths: Iterable[str]) -> list[str]:
    """They use a macro that leads to a kernel, and that they or their headers define."""

    def survey(path: str) -> tuple[list[tuple[str, str]], tuple[str, ...]]:
        data = sifter.read(path)
        included = (
            _FILE_NAME.search(line) for line in INCLUDE.findall(data, 0, data.rfind(b"include") + _LONGEST_LINE)
        )
        macros = macros_in(data) if b"define" in data and (b"##" in data or b"host_name" in data) else []
        return macros, tuple(os.fsdecode(name[0]) if name else _ANY for name in included)

    surveyed = {path: facts for found in sifter.sweep(survey, paths) for path, facts in found.items()}
    users, includers = defaultdict(list), defaultdict(list)
    for path, (macros, headers) in surveyed.items():
        for name, text in macros:
            for word in set(_WORD.findall(text)):
                users[word].append(name)
        for header in headers:
            includers[header].append(path)
    stamps = _reached((name for macros, _ in surveyed.values() for name, text in macros if holds_kernel(text)), users)
    definers = [path for path, (macros, _) in surveyed.items() if any(name in stamps for name, _ in macros)]
    near = _reached(definers + includers[_ANY], {path: includers[os.path.basename(path)] for path in surveyed})
    names = [name.encode() for name in stamps]

    def uses_one(data: bytes) -> bool:
        return any(name in data and any(mentions(data, name)) for name in names)

    tried = [path for path in surveyed if path in near or len(surveyed) <= _FEW_FILES] if stamps else []
    return [path for passed in sifter.rounds(uses_one, tried) for path in passed]


def _reached(starts: Iterable[str], following: dict[str, list[str]]) -> set[str]:
    reached = set(starts)
    waiting = list(reached)
    while waiting:
        new = set(following.get(waiting.pop(), ())) - reached
        reached |= new
        waiting += new
    return reached
