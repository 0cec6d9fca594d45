"""Tells whether two names may be one kernel's in two languages, as `kernel_mul_mat_f16` and `mul_mv_f16` are."""

import re
from functools import lru_cache

_PART = re.compile(r"[A-Z]++(?![a-z])\d*+|[A-Z]?[a-z\d]++")
# One back end puts these round each name, and the next does not.
_IDLE_PARTS = ("kernel", "impl")


@lru_cache(1 << 12)
def is_twin(name: str, other: str) -> bool:
    """They have the same parts, however joined; or one is changed or added, beside two or more that are not."""
    shorter, longer = sorted((_parts_of(name), _parts_of(other)), key=len)
    if shorter == longer or len(longer) < 3:
        return bool(shorter) and shorter == longer
    at = next((at for at, part in enumerate(shorter) if part != longer[at]), len(shorter))
    return longer[at + 1 :] == shorter[at + (len(shorter) == len(longer)) :]


def twin_patterns(name: str) -> list[bytes]:
    """In lower case, each twin matches one of these. They begin with plain text, which makes a search quick."""
    parts = _parts_of(name)
    if len(parts) < 3:
        return [r"\w*?".join(parts).encode()] if parts else []
    return [rf"{parts[0]}\w*?(?:{parts[-2]}|{parts[-1]})".encode(), rf"{parts[1]}\w*?{parts[-1]}".encode()]


def _parts_of(name: str) -> list[str]:
    return [part for part in map(str.lower, _PART.findall(name)) if part not in _IDLE_PARTS]
