"""Counts the vector registers that are live at each of AMD's instructions, since no tool of LLVM's prints that.

A write ends a value's life even if only some lanes make it, and a call's arguments are not seen, so it can be low.
"""

import re
from functools import lru_cache
from itertools import pairwise

from hlview.toolchain.code import is_label

_REGISTER = re.compile(r"(?<![\w.])([va])(?:(\d{1,3})\b|\[(\d{1,3}):(\d{1,3})\])")
_WRITES_FIRST = re.compile(
    r"v_(?!cmp)|\w+_load(?!\w*_lds|.* lds\b)|ds_(?:read|\w+_rtn|b?permute|swizzle)|image_(?:sample|gather|get)"
    r"|(?:global|flat)_atomic.* (?:glc|sc0)\b"
)
# These add to their destination, or write only a part of it.
_KEEPS_FIRST = re.compile(r"v_(?:(?:pk_)?f?mac|dot\d+c|writelane|swap|\w+_mix(?:lo|hi))|.*(?:_d16|_dpp|PRESERVE)")
_ENDS_BLOCK = ("s_branch", "s_endpgm", "s_setpc")
_FIRST_ACCUMULATOR = 1000


def _registers(text: str) -> int:
    """As a set of bits."""
    bits = 0
    for kind, single, first, last in _REGISTER.findall(text):
        count = 1 if single else max(0, int(last) - int(first) + 1)
        bits |= ((1 << count) - 1) << (int(single or first) + _FIRST_ACCUMULATOR * (kind == "a"))
    return bits


@lru_cache(1 << 12)
def _written_and_read(line: str) -> tuple[int, int]:
    written = read = 0
    for part in line.split(" :: "):  # Two that are issued together.
        first, _, rest = part.partition(",")
        writes = bool(_WRITES_FIRST.match(part))
        written |= _registers(first) if writes else 0
        read |= _registers(rest if writes and not _KEEPS_FIRST.match(part) else part)
    return written, read


def live_counts(lines: list[str]) -> list[int]:
    """For each line. Those that the instruction itself writes count."""
    labels = {line[:-1]: index for index, line in enumerate(lines) if is_label(line)}
    after_jumps = (index + 1 for index, line in enumerate(lines) if line.startswith((*_ENDS_BLOCK, "s_cbranch")))
    blocks = list(pairwise(sorted({0, len(lines), *labels.values(), *after_jumps})))
    effects = list(map(_written_and_read, lines))
    counts, live_at = [0] * len(lines), dict[int, int]()
    has_changed = True
    while has_changed:
        has_changed = False
        for start, end in reversed(blocks):
            last = lines[end - 1]
            live = 0 if last.startswith(_ENDS_BLOCK) else live_at.get(end, 0)
            if last.startswith(("s_branch", "s_cbranch")):
                live |= live_at.get(labels.get(last.rpartition(" ")[2], -1), 0)
            for index in range(end - 1, start - 1, -1):
                written, read = effects[index]
                after = (live | written).bit_count()
                live = live & ~written | read
                counts[index] = 0 if is_label(lines[index]) else max(after, live.bit_count())
            has_changed = has_changed or live != live_at.get(start, 0)
            live_at[start] = live
    return counts
