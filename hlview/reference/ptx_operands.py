"""Writes out a PTX instruction's operands, which follow from its modifiers.

In a form, `policy?L2::cache_hint` is there only with that modifier, and `d*v` is a vector of as many registers as the
rule `v` gives, or a number does.
"""

import re
from collections.abc import Sequence

_CONDITIONAL = re.compile(r", ([^,]+?)\?([\w:|]+)")
_VECTOR = re.compile(r"(\w+)\*(\w+)")
_TYPE = re.compile(r"(?:[subf]|bf|tf)(\d+)(?:x(\d))?|u?e(\d)m(\d)(?:x(\d))?|s2f6x2")
_SHAPE = re.compile(r"m(\d+)n(\d+)k(\d+)")
_COORDINATES = {"1d": 1, "2d": 2, "a1d": 2}  # Any other geometry takes four.
_GRADIENTS = {"1d": 1, "a1d": 1, "2d": 2, "a2d": 2}
_PER_REPEAT = {"16x128b": 2, "16x256b": 4}
# These kinds keep each 4-bit or 6-bit value in a byte.
_PADDED_KINDS = ("kind::f8f6f4", "kind::mxf8f6f4")


def operands_for(template: str, opcode: str, modifiers: Sequence[str], possible: set[str] | None = None) -> str:
    """While more modifiers are `possible`, vectors go by their names, and what those may add stands in braces."""

    def conditional(match: re.Match[str]) -> str:
        conditions = set(match[2].split("|"))
        if conditions.intersection(modifiers):
            return ", " + match[1]
        return f"{{, {match[1]}}}" if conditions.intersection(possible or ()) else ""

    def vector(match: re.Match[str]) -> str:
        name, count = match[1], _count(match[2], opcode, modifiers) if possible is None else 0
        members = [f"{name}{index}" for index in range(count)]
        return "{" + ", ".join(members if count <= 4 else (members[0], "...", members[-1])) + "}" if count else name

    return _VECTOR.sub(vector, _CONDITIONAL.sub(conditional, template))


def type_widths(modifiers: Sequence[str]) -> list[int]:
    """The bits of each modifier that is a type, in order."""
    widths = []
    for match in filter(None, map(_TYPE.fullmatch, modifiers)):
        bits, packed, exponent, fraction, narrow_packed = match.groups()
        if bits:
            widths.append(int(bits) * int(packed or 1))
        elif exponent:
            widths.append((4 if (exponent, fraction) == ("2", "1") else 8) * int(narrow_packed or 1))
        else:
            widths.append(16)
    return widths


def _count(rule: str, opcode: str, modifiers: Sequence[str]) -> int:
    def number(pattern: str) -> int:
        return next((int(match[1]) for each in modifiers if (match := re.fullmatch(pattern, each))), 0)

    def looked_up(table: dict[str, int], otherwise: int) -> int:
        return next((table[each] for each in modifiers if each in table), otherwise)

    match rule:
        case "v":
            return number(r"v(\d)")
        case "tensor":
            return looked_up({"tile::gather4": 5, "tile::scatter4": 5}, number(r"(\d)d"))
        case "im2col":
            return looked_up({"im2col": number(r"(\d)d") - 2}, 2)
        case "geometry":
            return looked_up(_COORDINATES, 4)
        case "gradient":
            return looked_up(_GRADIENTS, 4)
        case "matrices":
            return number(r"x(\d)") * looked_up({"m16n16": 2}, 1)
        case "lanes":
            return number(r"x(\d+)") * looked_up(_PER_REPEAT, 1)
        case "group":
            return 4 * number(r"cta_group::(\d)")
        case "wmma":
            matrix = next(each for each in modifiers if each in ("a", "b", "c", "d")).upper()
            is_half_factor = matrix in "AB" and "f16" in modifiers
            return 8 if is_half_factor else _fragment(matrix, type_widths(modifiers)[0], opcode, modifiers)
        case "mmaD" | "mmaA" | "mmaB" | "mmaC":
            widths = type_widths(modifiers)
            return _fragment(rule[-1], widths[min("DABC".index(rule[-1]), len(widths) - 1)], opcode, modifiers)
    return int(rule)


def _fragment(matrix: str, bits: int, opcode: str, modifiers: Sequence[str]) -> int:
    """How many registers of each thread hold its share of a matrix."""
    m, n, k = map(int, next(filter(None, map(_SHAPE.fullmatch, modifiers))).groups())
    elements = {"A": m * k, "B": k * n}.get(matrix, m * n)
    if matrix == "A" and any(each.startswith("sp") for each in modifiers):
        elements //= 2
    if any(kind in modifiers for kind in _PADDED_KINDS):
        bits = max(bits, 8)
    # With halves, m8n8k4 is four products at once, each on 8 threads.
    threads = 128 if opcode.startswith("wgmma") else 8 if (m, n, k) == (8, 8, 4) and bits < 64 else 32
    return elements * bits // threads // max(32, bits)
