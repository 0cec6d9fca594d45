"""What hlview dims, for the tests and benchmarks that compare it with a compiler."""

from hlview.project.reading import spans_of
from hlview.source.reader import Input
from hlview.syntax.engine.kinds import INACTIVE


def dimmed_lines(path, settings, **options):
    painted = "".join(block.painted() for block in spans_of(Input(str(path)), settings, **options))
    return {number for number, kinds in enumerate(painted.split("\n"), 1) if INACTIVE in kinds}
