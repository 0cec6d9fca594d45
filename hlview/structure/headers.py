"""A declaration from its name up to its body or its semicolon."""

from hlview.base.patterns import pattern
from hlview.structure import names
from hlview.structure.nesting import Draft, Scope
from hlview.structure.skeleton import COMMENTS, Skeleton
from hlview.structure.statements import code, opens_requirements, statement_start
from hlview.syntax.c.qualifier_macros import execution_space
from hlview.syntax.engine import kinds as k

_BEFORE_INITIALISER = k.NAME + k.CAPITALISED + k.TYPE + k.ENDS_IN_T + k.BUILTIN_TYPE + k.NUMBER + k.ALL_CAPS
_NAMES = k.NAME + k.CAPITALISED + k.ALL_CAPS + k.PARAMETER + k.TYPE
_OLD_STYLE = pattern(rf". \( [{_NAMES}\n{COMMENTS}]++ \) (?= [^;{{}}=]{{2}} )")
_IN_TEMPLATE_ARGUMENTS = pattern(r"\s*+ (?: [>),.(] | \|\| | && )")
_WRAPPED_RECORD = pattern(rf"{k.MACRO_CALL} \( {k.RECORD} \) \n*+ ([^\n(){{}};:=]) \n*+ (?: : [^(){{}};=]*+ )? \Z")
_LONGEST_BASES = 30
_SPACE_NAMES = {
    k.KERNEL_QUALIFIER: "kernel", k.DEVICE_QUALIFIER: "device", k.HOST_QUALIFIER: "host",
    k.HOST_DEVICE_QUALIFIER: "host-device", None: "host",
}  # fmt: skip


class Header:
    """`names` has the offset of each symbol's name. There are several where branches of `#if` share one body."""

    def __init__(self, symbol: Draft, start: int, name: int, scope: Scope) -> None:
        self.symbols = [symbol]
        self.names = [name]
        self.start = start
        self.scope = scope
        self.parentheses = 0
        self.parentheses_at_if = 0
        self.has_initialisers = False
        self.is_alias = False  # Only an alias is defined without a body.
        self.outlasts_semicolons = False
        self._earlier_text = ""

    def add_twins(self, other: "Header") -> None:
        self.symbols += other.symbols[:8]
        self.names += other.names[:8]
        self.start = min(self.start, other.start)

    def carry_over(self, skeleton: Skeleton) -> None:
        """Keeps what the signature needs from a block that ends inside the header."""
        if len(self._earlier_text) < 1 << 14:
            self._earlier_text += self._text(skeleton, len(skeleton.text), self.names[0]) + " "
        self.start, self.names = 0, [-1] * len(self.names)

    def sign(self, skeleton: Skeleton, end: int) -> None:
        """Gives the symbols their signatures."""
        for symbol, name in zip(self.symbols, self.names, strict=True):
            symbol.signature = (self._earlier_text + self._text(skeleton, end, name)).rstrip(" :")
            if symbol.signature == symbol.name:  # A label says no more.
                symbol.signature = ""

    def _text(self, skeleton: Skeleton, end: int, name: int) -> str:
        return code(skeleton, self.start, end, name, resumes=bool(self._earlier_text))

    def goes_on_after_semicolon(self, skeleton: Skeleton, offset: int) -> bool:
        """As old-style C's declarations of parameters do, and a `.pragma` before a kernel's body in PTX."""
        if not self.outlasts_semicolons and self.symbols[0].is_function and self.names[0] >= 0:
            is_pragma = skeleton.is_word(offset - 2, ".pragma")
            self.outlasts_semicolons = is_pragma or _is_old_style(skeleton, self.names[0], offset)
        return self.outlasts_semicolons

    def is_opened_by(self, skeleton: Skeleton, offset: int) -> bool:
        """Whether this brace opens the body, and not an initialiser, a lambda or a list of requirements."""
        before = skeleton.at(offset - 1)
        if self.parentheses > 0:
            # A macro or a branch may hide the closing parenthesis, and a kernel must not be lost for that.
            return self.symbols[0].kind == "kernel" and before in ")\n" and not _is_in_expression(skeleton, offset)
        if self.has_initialisers and before in _BEFORE_INITIALISER:
            return False
        if before in _BEFORE_INITIALISER and _is_in_expression(skeleton, offset):
            return False
        return not (skeleton.has_requires and opens_requirements(skeleton, offset))


def space_of(skeleton: Skeleton, start: int, name: int) -> str:
    """The kind of function that the qualifiers before its name make it."""
    return _SPACE_NAMES[execution_space(skeleton.text[start:name])]


def header_of_macro(skeleton: Skeleton, offset: int, scope: Scope) -> Header | None:
    """If the brace follows a statement such as `TEST(a, b)` or `ALIGNED(struct) name`."""
    if wrapped := _WRAPPED_RECORD.search(skeleton.text, max(0, offset - _LONGEST_BASES), offset):
        symbol = names.draft("type", skeleton, wrapped.start(1), scope)
        symbol.start = skeleton.number(wrapped.start())
        return Header(symbol, wrapped.start(), wrapped.start(1), scope)
    if (name := names.macro_with_body(skeleton, offset)) < 0:
        return None
    start = statement_start(skeleton, name)
    symbol = names.draft(space_of(skeleton, start, name), skeleton, name, scope)
    if symbol.name != symbol.scope.rpartition("::")[2]:  # Else it constructs a type with a name in capitals.
        symbol.name = code(skeleton, name, offset)
    symbol.start = skeleton.number(start)
    return Header(symbol, start, name, scope)


def _is_old_style(skeleton: Skeleton, name: int, semicolon: int) -> bool:
    """Whether a list of bare names is followed by the declaration of one of them."""
    if not (bare := _OLD_STYLE.match(skeleton.text, name, semicolon)):
        return False
    first, after, last = map(skeleton.index, (name + 1, bare.end(), semicolon))
    words, gaps = skeleton.block.words, skeleton.block.gaps
    return gaps[after].strip() == ")" and not set(words[first:after]).isdisjoint(words[after + 1 : last])


def _is_in_expression(skeleton: Skeleton, offset: int) -> bool:
    """Whether what follows the matching brace can follow no body, as in `-> Int<N{}>`."""
    closer = skeleton.closer_of(offset)
    if closer < 0:
        return False
    gap, place = skeleton.place_in_gap(closer)
    return _IN_TEMPLATE_ARGUMENTS.match(gap, place + 1) is not None
