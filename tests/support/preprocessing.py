"""What hlview dims, for the tests and benchmarks that compare it with a compiler."""

from hlview.project.reading import spans_of
from hlview.source.reader import Input
from hlview.structure.preprocessor.conditions import Condition, nothing_known
from hlview.structure.preprocessor.macros import Macro, Meaning, Undefined
from hlview.syntax.engine.kinds import INACTIVE


def dimmed_lines(path, settings, **options):
    painted = "".join(block.painted() for block in spans_of(Input(str(path)), settings, **options))
    return {number for number, kinds in enumerate(painted.split("\n"), 1) if INACTIVE in kinds}


def evaluate(condition, macros):
    """With only these macros known: each has its replacement text, or None if it is not defined."""

    def meaning_of(name):
        if name not in macros:
            return nothing_known(name)
        return Meaning(Undefined() if macros[name] is None else Macro(name, f" {macros[name]}"))

    return Condition(condition, meaning_of).truth()
