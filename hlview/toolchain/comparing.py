"""What is left of an instruction when addresses and register numbers are ignored."""

import re

_NUMBERED = re.compile(
    r"""(?x)
    (?<![\w.]) (U?[RP]|B|SB) \d+ \b (?:\.reuse)?        # SASS
    | (\.L_x_|\$L__BB|\.LBB|\.L|\$L__tmp) [\d_]+  # labels
    | (%[a-z]{1,2}) \d+ \b                       # PTX
    | (?<![\w.]) ([sva]) (?: \d+ \b | \[\d+:\d+\] )  # AMD
    """
)
# Parameters and stack slots move when another is added, or between architectures.
_ADDRESS = re.compile(r"(?<=c\[0x0\])\[0x[\da-f]+\]|(?<=\[R1)\+0x[\da-f]+|desc\[UR\d+\]")
_SYMBOL = re.compile(r"_Z[\w$]+?(?=_param_\d|[^\w$]|$)")


def essence(line: str) -> str:
    line = _SYMBOL.sub("", _ADDRESS.sub("", line))
    return _NUMBERED.sub(lambda found: found[found.lastindex or 0], line).replace(" ;", ";")
