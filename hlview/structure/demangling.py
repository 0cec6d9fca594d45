"""The names that compilers give to C++ functions, as people write them."""

from functools import lru_cache

from hlview.base.patterns import pattern
from hlview.structure.records import NamedTuple

# A name that refers back to its own parts can grow exponentially, and none that a person reads is this long.
_LONGEST_SYMBOL = 1 << 14
# With relocatable code, nvcc puts an id of the stated length before a static kernel's name.
_STATIC = pattern(r"__nv_static_(\d{1,4})_")
_OPERATOR = pattern(r"\boperator\b(?:[ ][\w: *&]+(?:\[\])?|\(\)|\[\]|[^\w\s(]{1,3}?(?=<\w|\(|$))")
_BRACKET = pattern(r"[][(){}<> ] | ::")


class Demangled(NamedTuple):
    """For `void a::b::scale<float>(float*)`: "a::b", "scale" and "<float>"."""

    scope: str
    name: str
    template_arguments: str


@lru_cache(1024)
def demangled(symbol: str) -> str:
    """The whole declaration. Any other name than a mangled one comes back as it is."""
    if static := _STATIC.match(symbol):
        symbol = symbol[static.end() + int(static[1]) + 1 :] or symbol
    if not symbol.startswith("_Z") or len(symbol) > _LONGEST_SYMBOL:
        return symbol
    from pycxxfilt import demangle

    try:
        return demangle(symbol) or symbol
    except ValueError:
        return symbol


def plain_name(symbol: str) -> str:
    """As in the outline: with no return type, scope, template arguments or parameters."""
    return parts_of(symbol).name


def short_name(symbol: str) -> str:
    """Enough to tell a template's instances apart, such as `reduce<float, 256>`."""
    parts = parts_of(symbol)
    return parts.name + parts.template_arguments


def parts_of(symbol: str) -> Demangled:
    text = demangled(symbol)
    if text == symbol:
        return Demangled("", symbol, "")
    # An operator's signs are no brackets.
    masked = _OPERATOR.sub(lambda operator: "_" * len(operator[0]), text)
    start = name_start = 0
    found = Demangled("", text, "")
    name_end = None
    opened: list[str] = []
    is_variable = ")" not in masked.rpartition("::")[2]
    for sign in _BRACKET.finditer(masked + "(" * is_variable):
        mark, at = sign[0], sign.start()
        if opened:
            if mark in "([{" or (mark == "<" and opened[-1] == "<"):
                opened.append(mark)
            elif mark in ")]}" or (mark == ">" and opened[-1] == "<"):
                opened.pop()
        elif mark in ("::", " "):
            start, name_start, name_end = sign.end() if mark == " " else start, sign.end(), None
        elif mark in "<([{":
            opened.append(mark)
            name_end = name_end or at
            if mark == "(" and at > name_start:
                found = Demangled(text[start:name_start][:-2], text[name_start:name_end], text[name_end:at])
    return found
