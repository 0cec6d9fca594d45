"""Recognises macros that stand for GPU qualifiers, as in `#define HD __host__ __device__`."""

from __future__ import annotations

from hlview.base.patterns import pattern
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import Spans

_GPU = k.kinds_of("gpu.qualifier", "gpu.memory")
_HAS_QUALIFIER = pattern(f"[{_GPU}]")
_DECLARES = f"[{k.DECLARED_FUNCTION}{k.DECLARED_KERNEL}{k.NAME}{k.CALL}{k.KEYWORDS}]"


def has_qualifier(kinds: str) -> bool:
    return _HAS_QUALIFIER.search(kinds) is not None


def kind_of_macro(definition: Spans, kind_so_far: str) -> str | None:
    """The kind that uses of the macro defined here should have, if that is not `kind_so_far`."""
    kinds = definition.kinds
    if not has_qualifier(kinds):
        # A library's name for a qualifier, such as KERNEL, may be this file's name for a number.
        return k.ALL_CAPS if kind_so_far in _GPU and kinds[2] == k.NUMBER else None
    signs = "".join(definition.gaps)
    if "{" in signs or ";" in signs or "=" in signs or "[" in signs:
        return None
    if k.DECLARED_KERNEL in kinds and definition.words[kinds.index(k.DECLARED_KERNEL)] == definition.words[2]:
        kind: str | None = k.KERNEL_QUALIFIER  # A kernel's whole header, with its name as the first argument.
    elif pattern(_DECLARES).search(kinds):
        return None
    else:
        kind = execution_space(kinds) or _lone_address_space(kinds)
    return kind if kind != kind_so_far else None


def execution_space(kinds: str) -> str | None:
    """The one qualifier that sums up those among `kinds`."""
    if k.KERNEL_QUALIFIER in kinds:
        return k.KERNEL_QUALIFIER
    if k.HOST_DEVICE_QUALIFIER in kinds or (k.HOST_QUALIFIER in kinds and k.DEVICE_QUALIFIER in kinds):
        return k.HOST_DEVICE_QUALIFIER
    return next((kind for kind in (k.DEVICE_QUALIFIER, k.HOST_QUALIFIER) if kind in kinds), None)


def _lone_address_space(kinds: str) -> str | None:
    found = _HAS_QUALIFIER.findall(kinds)
    is_lone = len(found) == 1 and not set(kinds) & {k.BUILTIN_TYPE, k.VOID, k.TYPE, k.PARAMETER, k.ALL_CAPS}
    return found[0] if is_lone else None
