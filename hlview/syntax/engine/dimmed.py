"""A block in which dead branches are dimmed. It keeps what they held, so that their facts are not lost."""

from hlview.syntax.engine.spans import Spans


class Dimmed(Spans):
    """`dead` has each dimmed stretch as the scanner gave it, with the index of the line on which it starts."""

    __slots__ = ("dead",)

    def __init__(self, spans: Spans, dead: list[tuple[int, Spans]]) -> None:
        super().__init__(spans.gaps, spans.words, spans.kinds)
        self.dead = dead


def keeping_dead(block: Spans, changed: Spans) -> Spans:
    """`changed`, which has the same lines as `block`, with the dead stretches of `block`."""
    return Dimmed(changed, block.dead) if isinstance(block, Dimmed) else changed
