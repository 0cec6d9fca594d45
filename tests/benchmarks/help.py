"""How many of the uses of built-ins in real source have a description, asked for as `K` asks.

The words of C, C++ and Python themselves are not counted.
"""

import builtins
import re
from collections import Counter
from functools import cache

from hlview.base.settings import Settings
from hlview.project.reading import highlighter_for
from hlview.reference import explain, language_around
from hlview.reference.manual import UNDESCRIBED
from hlview.reference.manuals import MANUALS
from hlview.syntax.engine.kinds import kinds_of
from hlview.syntax.engine.spans import Spans
from hlview.syntax.languages.vocabulary import read_words
from hlview.tui.model.names import names_at
from hlview.tui.model.text import Findings, Text
from tests.benchmarks.inputs import PACKAGES

SUFFIXES = (".cu", ".cuh", ".cl", ".hip", ".ptx", ".metal", ".comp", ".glsl", ".h", ".hpp", ".cpp", ".c", ".py")
FILES_A_PACKAGE, LARGEST = 400, 200_000
_SURE = set(kinds_of("gpu", "function.builtin", "function.api", "asm.instruction")) - set(
    kinds_of("gpu.kernel", "gpu.launch")
)
# C's own words and a file's own names have these classes too.
_IF_LISTED = set(kinds_of("type.builtin", "constant", "macro", "attribute"))


@cache
def _listed():
    listed = {
        word.removeprefix("::") for manual in MANUALS.values() if not manual.is_machine_code for word in manual.words
    }
    return listed - read_words("c", "cpp").keys()


@cache
def _is_described(names):
    found = next(filter(None, (explain(*each) for each in names)), None)
    return bool(found) and UNDESCRIBED not in found[0].summary


def uses_in(paths):
    """How often each built-in is used, by its language, its spelling, and whether it has a description."""
    uses = Counter()
    for path in paths:
        highlighter = highlighter_for(str(path), Settings())
        spans = Spans.join(highlighter.spans([path.read_text(encoding="utf-8", errors="replace")]))
        language = highlighter.language.name
        in_strings = language_around(language, [spans.text()])
        lines = Counter(zip(spans.text().split("\n"), spans.painted().split("\n"), strict=True))
        for (line, painted), count in lines.items():
            for word in re.finditer(r"[A-Za-z_]\w*", line):
                kind = painted[word.start()]
                goes_on = word.start() and line[word.start() - 1] == "." and painted[word.start() - 1] == kind
                is_pythons = path.suffix == ".py" and hasattr(builtins, word[0]) and line[word.start() - 1] != "."
                if not (goes_on or is_pythons) and (kind in _SURE or (kind in _IF_LISTED and word[0] in _listed())):
                    names = tuple(names_at(Text(line, Findings(painted, language)), (0, word.start())))
                    names = (*((name, in_strings if each == language else each) for name, each in names), *names)
                    uses[language, names[0][0], _is_described(names)] += count
    return uses


def run(inputs):
    print("| package | files | uses of built-ins | described | most used of the rest |\n|---|--:|--:|--:|---|")
    everything = Counter()
    for package in PACKAGES:
        paths = [path for path in inputs.files(*SUFFIXES, package=package) if path.stat().st_size < LARGEST]
        uses = uses_in(paths[:FILES_A_PACKAGE])
        everything += uses
        _print_row(package, len(paths[:FILES_A_PACKAGE]), uses)
    _print_row("all", "", everything)
    for language in sorted({language for language, _, _ in everything}):
        _print_row(f"in {language}", "", Counter({use: n for use, n in everything.items() if use[0] == language}))


def _print_row(title, files, uses):
    missing = Counter({use: count for use, count in uses.items() if not use[2]})
    share = f"{1 - missing.total() / uses.total():.2%}" if uses else ""
    rest = ", ".join(f"`{name}`" for (_, name, _), _ in missing.most_common(3))
    print(f"| {title} | {files} | {uses.total():,} | {share} | {rest} |")
