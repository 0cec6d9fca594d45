"""How gaps appear in a shape: one character for each sign that the grammar cares about.

Brackets and `; , . : = ? ~ # < >` stand for themselves. Spacing is a good witness where the grammar alone
cannot tell, so `a * b` and `a < b` get other signs than `T* p` and `Box<T>`.
"""

from hlview.base.memo import Memo
from hlview.base.patterns import Match, pattern

# None of these means anything special in a pattern.
SCOPE = "@"  # a::b
ROOT = "%"  # ::b
ARROW = "'"
RETURNS = '"'  # An arrow that a rule found to introduce a return type.
ELLIPSIS = "`"
POINTER = "\x1c"  # * & && leaning to one side
TIMES = "&"  # * & evenly spaced
LOGICAL = "!"  # || and an evenly spaced &&
LESS = "/"  # < with space on both sides
OTHER = "\x1d"
BREAK = "\x1e"  # Put in by a rule: a declaration may start here.

ALL = "()[]{};,.:=?~#<>" + SCOPE + ROOT + ARROW + RETURNS + ELLIPSIS + POINTER + TIMES + LOGICAL + LESS + OTHER + BREAK

_SIGN = pattern(r"""
      (?P<skipped> [\s\\]++ | [^!-~]++ )
    | (?P<same> [][(){};,?~]++ | \#++ )
    | (?P<ellipsis> \.\.\. )
    | (?P<root> (?<=[^>)]) :: (?!\s) )
    | (?P<scope> :: )
    | (?P<arrow> -> (?!\*) )
    | (?P<other> (?: <=> | <<=? | >>= | [-+*/%&|^!=<>]= | ->\* | \.\* | \+\+ | -- ) )
    | (?P<logical> \|\| | (?<=\s) && (?=\s) | \A && \Z )
    | (?P<times> (?<=\s) [*&] (?=\s) | \A [*&] \Z )
    | (?P<pointer> [*&]++ )
    | (?P<less> (?<=\s) < (?=\s) )
    | (?P<single> [.:=<>] )
    | .
""")
_MEANINGS = {
    "skipped": "", "ellipsis": ELLIPSIS, "root": ROOT, "scope": SCOPE, "arrow": ARROW, "other": OTHER,
    "logical": LOGICAL, "times": TIMES, "pointer": POINTER, "less": LESS, None: OTHER,
}  # fmt: skip


def _meaning(sign: Match[str]) -> str:
    return _MEANINGS.get(sign.lastgroup, sign[0])


def _shape(gap: str) -> str:
    # Most gaps are new only in how wide their white space is.
    squeezed = " " * gap[:1].isspace() + " ".join(gap.split()) + " " * gap[-1:].isspace()
    return _shapes[squeezed]


_shapes = Memo(lambda gap: _SIGN.sub(_meaning, gap))
shape_of_gap = Memo(_shape)
