"""How a dialect of C differs from the others, beyond its words."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence

    from hlview.syntax.engine.grammar import Rule

    # From a block's gaps, words and kinds, and the vocabulary, to better kinds.
    Revise = Callable[[list[str], list[str], str, Mapping[str, str]], str]


class Traits:
    """Make one for each dialect and keep it, since its grammar is built once.

    `swizzles`: `v.xyz` picks parts of a vector.
    `host_side`: a function with no qualifier is the host's. Otherwise all are the device's.
    `stringifies`: a macro's argument may be a kernel in another dialect, which the macro turns into a string.
    `has_library_words`: some of its words count only as methods, or in a namespace.
    `extra_rules`: gives, for the name of a group of rules, those that run just before it; or for "end", last of all.
    It is called only when a file is scanned, so that other languages' runs compile none of its patterns.
    `revise`: runs on each block after the rules, for what depends on how words are spelt.
    """

    def __init__(
        self,
        *,
        swizzles: bool = False,
        host_side: bool = True,
        stringifies: bool = False,
        has_library_words: bool = False,
        extra_rules: Callable[[], Mapping[str, Sequence[Rule]]] = dict,
        revise: Revise | None = None,
    ) -> None:
        self.swizzles = swizzles
        self.host_side = host_side
        self.stringifies = stringifies
        self.has_library_words = has_library_words
        self.extra_rules = extra_rules
        self.revise = revise
