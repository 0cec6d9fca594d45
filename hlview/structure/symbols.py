"""What an outline is made of."""

import re
from bisect import bisect_right
from collections.abc import Iterable

FUNCTION_KINDS = ("kernel", "device", "host", "host-device")
_LAUNCH_BOUNDS = r"""(?ix)
    (?: \w*launch_bounds\w* | \w*(?:work_group|wg)_size\w* | __cluster_dims__ | __maxnreg__ ) \s* \(
    | \.(?:maxntid|reqntid) [\s\d,]* \d"""


class Symbol:
    """Lines are numbers, from 1. `line` holds the name; `start` is where the declaration begins."""

    __slots__ = (
        "atomics",
        "barriers",
        "end",
        "kind",
        "line",
        "name",
        "shared",
        "signature",
        "start",
        "warp_operations",
    )

    def __init__(self, kind: str, name: str, line: int) -> None:
        self.kind = kind
        self.name = name
        self.line = self.start = line
        self.end = 0  # Until it is known.
        # Only kernels have these.
        self.signature = ""
        self.shared: list[str] = []
        self.barriers = self.atomics = self.warp_operations = 0

    @property
    def is_function(self) -> bool:
        return self.kind in FUNCTION_KINDS

    def update_from(self, later: "Symbol") -> None:
        for name in self.__slots__:
            setattr(self, name, getattr(later, name))

    def launch_bounds(self) -> list[str]:
        """The attributes that bound or fix a kernel's block size, as written."""
        found = []
        for opener in re.finditer(_LAUNCH_BOUNDS, self.signature):
            end, depth = opener.end(), int(opener[0].endswith("("))
            while depth and end < len(self.signature):
                depth += (self.signature[end] == "(") - (self.signature[end] == ")")
                end += 1
            found.append(self.signature[opener.start() : end])
            if len(found) == 4:
                break
        return found

    def counts(self) -> str:
        """Such as "2 barriers, 1 atomic"."""
        counts = {"barrier": self.barriers, "atomic": self.atomics, "warp operation": self.warp_operations}
        return ", ".join(f"{count} {noun}{'s' * (count > 1)}" for noun, count in counts.items() if count)

    def as_json(self) -> dict[str, object]:
        entry: dict[str, object] = {"kind": self.kind, "name": self.name, "line": self.line, "end": self.end}
        if self.kind == "kernel":
            entry |= {
                "signature": self.signature, "launch_bounds": self.launch_bounds(), "shared": self.shared,
                "barriers": self.barriers, "atomics": self.atomics, "warp_operations": self.warp_operations,
            }  # fmt: skip
        return entry


def function_at(functions: list[Symbol], number: int) -> Symbol | None:
    """The innermost of `functions`, which are in order, that holds the line."""
    index = bisect_right(functions, number, key=lambda function: function.start)
    nearest = reversed(functions[max(0, index - 50) : index])
    return next((function for function in nearest if not function.end or number <= function.end), None)


def is_named(symbol: Symbol, name: str) -> bool:
    """Whether `name` means this function. It may be qualified, and a kernel in PTX may be mangled."""
    name = name.rpartition("::")[2]
    is_mangled = symbol.name.startswith("_Z") and f"{len(name)}{name}" in symbol.name
    return symbol.is_function and (symbol.name == name or is_mangled)


def no_such_function(name: str, functions: Iterable[str]) -> str:
    from difflib import get_close_matches

    names = list(dict.fromkeys(functions))
    near = [each for each in names if name.lower() in each.lower()] + get_close_matches(name, names, n=5, cutoff=0.5)
    if near:
        return f"no function '{name}'; near it: {', '.join(list(dict.fromkeys(near))[:8])}"
    return f"no function '{name}'" + (f"; there are {', '.join(names[:8])}{', …' * (len(names) > 8)}" if names else "")
