"""The records that a file's facts are made of. Lines and columns count from 1, and an `end` of 0 is still to come."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence

from hlview.base.patterns import pattern
from hlview.structure.records import NamedTuple

FUNCTION_KINDS = ("kernel", "device", "host", "host-device")
OUTLINE_KINDS = (*FUNCTION_KINDS, "launch", "type", "macro")
_LAUNCH_BOUNDS = r"""(?i:
    \b (?: (?=\w++\s*+\() \w*? (?: launch_bounds | (?:work_group|wg)_size ) \w*+ | __cluster_dims__ | __maxnreg__
      | max_total_threads_per_threadgroup | layout (?=\s*\([^()]*local_size_) ) \s* \(
    | \.(?:maxntid|reqntid) [\s\d,]* \d )"""


class Symbol(NamedTuple):
    """A name where it is defined, declared or launched.

    Besides the outline's kinds there are prototype, variable, field, enumerator, namespace and label; and alias, for
    the further names that a typedef gives to a record.
    """

    kind: str
    name: str
    line: int  # Of the name.
    column: int = 1
    start: int = 0  # Where the declaration begins.
    end: int = 0
    scope: str = ""  # Such as "a::S".
    depth: int = 0  # How many types and functions it stands in.
    file: str = ""
    is_dead: bool = False
    signature: str = ""
    # Of a function.
    shared: tuple[str, ...] = ()
    barriers: int = 0
    atomics: int = 0
    warp_operations: int = 0
    mangled: str = ""
    stamped_by: str = ""  # The macro whose use, at `line`, defines it.
    # Of a macro. One that is not like a function has no parameters.
    parameters: tuple[str, ...] | None = None
    body: str = ""
    is_conditional: bool = False  # It stands in a branch of an `#if` that is no include guard.

    @property
    def is_function(self) -> bool:
        return self.kind in FUNCTION_KINDS

    @property
    def qualified(self) -> str:
        return f"{self.scope}::{self.name}" if self.scope else self.name

    def launch_bounds(self) -> list[str]:
        """The attributes that bound or fix a kernel's block size, as written."""
        found = []
        for opener in pattern(_LAUNCH_BOUNDS).finditer(self.signature):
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
        return counted({"barrier": self.barriers, "atomic": self.atomics, "warp operation": self.warp_operations})

    def as_json(self) -> dict[str, object]:
        entry: dict[str, object] = {"kind": self.kind, "name": self.name, "line": self.line, "end": self.end}
        if self.kind == "kernel":
            entry |= {
                "signature": self.signature, "launch_bounds": self.launch_bounds(), "shared": self.shared,
                "barriers": self.barriers, "atomics": self.atomics, "warp_operations": self.warp_operations,
            }  # fmt: skip
        entry["column"], entry["scope"] = self.column, self.scope
        if self.mangled:
            entry["symbol"] = self.mangled
        if self.stamped_by:
            entry["macro"] = self.stamped_by
        return entry


class Region(NamedTuple):
    """Lines that belong together: a function, type, namespace, loop, block, branch or comment.

    A branch of `#if` ends on the line before the next directive of its group.
    """

    kind: str
    start: int  # The first line of its header.
    body: int  # The line of its opening brace, or the last of its directive.
    end: int
    is_dead: bool = False
    group: int = 0  # The line of a branch's `#if`.


class Include(NamedTuple):
    header: str  # Without its quotes or brackets; if it is computed, as written.
    line: int
    form: str  # quoted, angled or computed
    is_dead: bool = False


def counted(counts: dict[str, int]) -> str:
    return ", ".join(f"{count} {noun}{'s' * (count > 1)}" for noun, count in counts.items() if count)


def function_at(functions: Sequence[Symbol], number: int) -> Symbol | None:
    """The innermost of `functions`, which are in order, that holds the line."""
    index = bisect_right(functions, number, key=lambda function: function.start)
    nearest = reversed(functions[max(0, index - 50) : index])
    return next((function for function in nearest if not function.end or number <= function.end), None)


def split_name(name: str) -> tuple[list[str], str]:
    """The qualifiers of `a::b<int>::f`, and its last part."""
    name, operator, sign = name.partition("operator") if pattern(r"\boperator\b").search(name) else (name, "", "")
    while name != (name := pattern(r"<[^<>]*>").sub("", name)):
        pass
    *qualifiers, last = name.split("::")
    return [each.strip() for each in qualifiers if each.strip()], last.strip() + operator + sign


def is_within(symbol: Symbol, qualifiers: Sequence[str]) -> bool:
    """Whether `qualifiers` may lead to the symbol. A macro may open a namespace, so outer ones need not show."""
    scope = symbol.scope.split("::") if symbol.scope else []
    return all(wanted == actual for wanted, actual in zip(reversed(qualifiers), reversed(scope), strict=False))


def is_named(symbol: Symbol, name: str) -> bool:
    """Whether `name` means this function. It may be qualified or mangled, or be part of a name like `TEST(a, b)`."""
    if not symbol.is_function:
        return False
    if name in (symbol.name, symbol.mangled):
        return True
    if symbol.name.endswith(")") and not symbol.name.startswith("operator"):
        words = pattern(r"(?u:\w+)").findall(symbol.name)
        return name in words or name.replace(" ", "") == symbol.name.replace(" ", "")
    if symbol.name not in name:
        return False
    qualifiers, last = split_name(name)
    return symbol.name == last and is_within(symbol, qualifiers)


def no_such_function(name: str, functions: Iterable[str]) -> str:
    from difflib import get_close_matches

    names = list(dict.fromkeys(functions))
    near = [each for each in names if name.lower() in each.lower()] + get_close_matches(name, names, n=5, cutoff=0.5)
    if near:
        return f"no function '{name}'; near it: {', '.join(list(dict.fromkeys(near))[:8])}"
    return f"no function '{name}'" + (f"; there are {', '.join(names[:8])}{', …' * (len(names) > 8)}" if names else "")
