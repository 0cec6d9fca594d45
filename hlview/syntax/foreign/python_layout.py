"""Where the functions and classes of a Python text begin and end. Python's own parser would refuse a fragment."""

from collections.abc import Iterator

from hlview.base.patterns import pattern
from hlview.syntax.foreign.python_kernels import STRING_OR_COMMENT

_SQUARE = pattern(r"\[ | \] \(?")
_BRACKET_OR_LINE = pattern(r"[][(){}] | (?<!\\) \n | \Z")
_BRACKET_OR_COLON = pattern(r"[][(){}:]")
_BRACKET_OR_COMMA = pattern(r"[][(){},]")
_PARAMETER = pattern(r"(?u: [\s*]*+ (?! self\b | cls\b ) (\w++) )")
IMPORT = pattern(r"(?m: ^ [ \t]*+ (?: from [ \t]++ ([\w.]++) [ \t]++ )? import [ \t]++ ( \( [^()]*+ | .* ) )")
_IMPORTED = pattern(r"([\w.*]++) (?: \s++ as \s++ (\w++) )?")
_STATEMENT = pattern(r"(?u: ([ \t]*+) (?: (@) | (?: async [ \t]++ )? (def|class) [ \t]++ (\w++) | \S ) )")
# No bracket stays open past one of these. That mends a fragment, and a file that is being written.
_NEW_START = pattern(r"[ \t]*+ (?: (?:async[ ])? def[ ] | class[ ] ) \w | @\w")


class Definition:
    """Offsets. `colon` ends the header, and `end` follows the body's last code."""

    def __init__(self, decorators: list[int], name: int, name_end: int, colon: int, is_class: bool) -> None:
        self.decorators = decorators
        self.name, self.name_end = name, name_end
        self.colon = self.end = colon
        self.is_class = is_class

    def ending_at(self, end: int) -> "Definition":
        self.end = end
        return self


def code_of(text: str) -> str:
    """The text with its comments as blanks and its strings as quotes, line ends and all, so that offsets hold."""
    return STRING_OR_COMMENT.sub(lambda match: (" " if match[0][0] == "#" else '"') * len(match[0]), text)


def imports_in(code: str) -> Iterator[tuple[str, str]]:
    """Each imported name with what it stands for: `c` and `a.b` for `from a import b as c`."""
    for module, imported in IMPORT.findall(code):
        prefix = module if module.endswith(".") or not module else module + "."
        yield from ((alias or name, prefix + name) for name, alias in _IMPORTED.findall(imported))


def called_subscripts(code: str) -> dict[int, int]:
    """For each `[…](`, where it opens and where it closes."""
    found, unclosed = {}, []
    for bracket in _SQUARE.finditer(code):
        if bracket[0] == "[":
            unclosed.append(bracket.start())
        elif unclosed:
            opener = unclosed.pop()
            if bracket[0] == "](":
                found[opener] = bracket.start()
    return found


def definitions_in(code: str) -> Iterator[Definition]:
    """Each as it ends, so an inner one comes before the one around it."""
    unfinished: list[tuple[int, Definition]] = []
    decorators: list[int] = []
    last_end = 0
    for start, end in _logical_lines(code):
        if not (statement := _STATEMENT.match(code, start, end)):
            continue
        indent = len(statement[1].expandtabs())
        while unfinished and unfinished[-1][0] >= indent:
            yield unfinished.pop()[1].ending_at(last_end)
        last_end = start + len(code[start:end].rstrip())
        if statement[3] and (colon := _colon(code, statement.end(), end)):
            name, name_end = statement.span(4)
            unfinished.append((indent, Definition(decorators, name, name_end, colon, statement[3] == "class")))
        if statement[2]:
            decorators.append(statement.start(2))
        else:
            decorators = []
    yield from (definition.ending_at(last_end) for _, definition in reversed(unfinished))


def parameters_of(code: str, function: Definition) -> Iterator[tuple[int, int]]:
    """The start and end of each one's name."""
    depth = 0
    for sign in _BRACKET_OR_COMMA.finditer(code, function.name_end, function.colon):
        depth += (sign[0] in "([{") - (sign[0] in ")]}")
        if depth == 1 and sign[0] in "(," and (name := _PARAMETER.match(code, sign.end())):
            yield name.span(1)
        elif not depth and sign[0] == ")":
            return


def _logical_lines(code: str) -> Iterator[tuple[int, int]]:
    start = depth = 0
    for sign in _BRACKET_OR_LINE.finditer(code):
        if sign[0] not in "\n":
            depth = depth + 1 if sign[0] in "([{" else max(0, depth - 1)
        elif not depth or not sign[0] or _NEW_START.match(code, sign.end()):
            yield start, sign.start()
            start, depth = sign.end(), 0


def _colon(code: str, start: int, end: int) -> int | None:
    depth = 0
    for sign in _BRACKET_OR_COLON.finditer(code, start, end):
        if sign[0] == ":" and not depth:
            return sign.start()
        depth += (sign[0] in "([{") - (sign[0] in ")]}")
    return None
