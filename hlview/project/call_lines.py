"""The lines that use a feature, such as barriers, in a function and in all that it calls."""

from collections.abc import Iterator

from hlview.project.calls import callees
from hlview.project.codebase import Codebase
from hlview.project.references import LONGEST_TEXT, Reference
from hlview.source.places import Place
from hlview.structure.excerpts import LinePicker


def feature_lines(codebase: Codebase, question: tuple[str | Place, tuple[str, ...]]) -> Iterator[Reference]:
    """`question` is the function, and the features as `--only` names them."""
    what, features = question
    seen: set[tuple[str, int]] = set()
    for call in callees(codebase, what):
        symbol = call.symbol
        if not call.is_followed or (symbol.file, symbol.line) in seen:
            continue
        seen.add((symbol.file, symbol.line))
        picker = LinePicker(codebase.settings.but(only=features, ranges=((symbol.start, symbol.end),), kernels=()))
        for excerpt in picker.excerpts(codebase.scanned(symbol.file).blocks):
            for number, text in enumerate(excerpt.spans.text().removesuffix("\n").split("\n"), excerpt.number):
                column = len(text) - len(text.lstrip()) + 1
                yield Reference(symbol.file, number, column, "text", symbol.name, text[:LONGEST_TEXT])
