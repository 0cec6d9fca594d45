"""Expands macros as C23 and C++20 do, and `, ## __VA_ARGS__` as gcc and clang do."""

from collections.abc import Callable

from hlview.errors import InputError
from hlview.structure.preprocessor.macros import Macro
from hlview.structure.preprocessor.tokens import Token, is_one_token, spelling, tokens_of

# The work allowed for one line, in tokens handled.
MOST_TOKENS = 250_000
DEEPEST = 100
_CHARACTERS_A_TOKEN = 16
_PASTE, _QUOTE = ("##", "%:%:"), ("#", "%:")
_OPTIONAL = "__VA_OPT__", "("
# Stands for an empty argument next to `##`.
_PLACEMARKER = Token("")

Lookup = Callable[[str], Macro | None]
# The tokens still to read, the next one last. A bare name marks where that macro's replacement ends.
Waiting = list[Token | str]


class ExpansionError(InputError):
    pass


def expand(text: str, lookup: Lookup, most_tokens: int = MOST_TOKENS) -> str:
    return spelling(Expander(lookup, most_tokens).expanded(tokens_of(text)))


class Expander:
    def __init__(self, lookup: Lookup, most_tokens: int = MOST_TOKENS) -> None:
        self._lookup = lookup
        self._most_tokens = most_tokens
        self.spent = 0
        self._active: set[str] = set()
        self._outermost = ""
        # How many arguments the token being read lies in.
        self.depth = 0
        self.used: dict[str, Macro] = {}

    def expanded(self, tokens: list[Token]) -> list[Token]:
        waiting: Waiting = [*reversed(tokens)]
        output: list[Token] = []
        while token := self.next_token(waiting):
            macro = None if token.is_final else self._lookup(token.text)
            if macro is None or (macro.takes_arguments and not self._opens_call(waiting)):
                output.append(self.plain(token, waiting))
                continue
            if not self._active and not self.depth:
                self._outermost = macro.name
            self.used[macro.name] = macro
            replacement = self._replacement(macro, self._arguments(macro, waiting) if macro.takes_arguments else {})
            if replacement:
                replacement[0] = replacement[0].spaced(token.is_spaced)
            self._active.add(macro.name)
            waiting.append(macro.name)
            waiting += reversed(replacement)
            if token.is_spaced and not replacement:
                _space_next(waiting)
        return output

    def plain(self, token: Token, waiting: Waiting) -> Token:
        """What a token that is no macro becomes. A condition has its own operators to read here."""
        return token

    def more_tokens(self, is_in_call: bool) -> list[Token]:
        """What follows the text, for a call that is still open at its end or may open after it."""
        return []

    def _next_in_call(self, waiting: Waiting) -> Token | None:
        if (token := self.next_token(waiting)) or self.depth:
            return token
        waiting += reversed(self.more_tokens(is_in_call=True))
        return self.next_token(waiting)

    def next_token(self, waiting: Waiting) -> Token | None:
        while waiting:
            token = waiting.pop()
            if isinstance(token, str):
                self._active.discard(token)
            else:
                return Token(token.text, token.is_spaced, True) if token.text in self._active else token
        return None

    def _opens_call(self, waiting: Waiting) -> bool:
        while waiting and isinstance(ended := waiting[-1], str):
            self._active.discard(ended)
            waiting.pop()
        if not waiting and not self.depth:
            waiting += reversed(self.more_tokens(is_in_call=False))
        return bool(waiting) and isinstance(token := waiting[-1], Token) and token.text == "("

    def _arguments(self, macro: Macro, waiting: Waiting) -> dict[str, list[Token]]:
        names = macro.parameters
        waiting.pop()
        arguments: list[list[Token]] = [[]]
        depth = 0
        while (token := self._next_in_call(waiting)) and (depth or token.text != ")"):
            if token.text == "," and not depth and not (macro.is_variadic and len(arguments) == len(names)):
                arguments.append([])
            else:
                depth += (token.text == "(") - (token.text == ")")
                arguments[-1].append(token)
        if token is None:
            raise ExpansionError(f"the call of {macro.name} is never closed")
        self._spend(sum(map(len, arguments)) + len(arguments))
        if not names and arguments == [[]]:
            return {}
        if len(names) - len(arguments) not in (0, macro.is_variadic):
            wanted = f"at least {len(names) - 1}" if macro.is_variadic else str(len(names))
            raise ExpansionError(f"{macro.name} takes {wanted} argument{'s' * (wanted != '1')}, not {len(arguments)}")
        # A variadic argument that is left out is not the same as an empty one: see `_substituted`.
        return dict(zip(names, arguments, strict=False)) if names[1:] or arguments[0] or not macro.is_variadic else {}

    def _replacement(self, macro: Macro, arguments: dict[str, list[Token]]) -> list[Token]:
        return [token for token in self._substituted(macro, macro.body, arguments, {}) if token.text]

    def _substituted(
        self, macro: Macro, body: list[Token], arguments: dict[str, list[Token]], ready: dict[str, list[Token]]
    ) -> list[Token]:
        """`ready` holds the arguments that have been expanded so far."""
        output: list[Token] = []
        self._spend(_size(body) + 1)
        index = 0
        while index < len(body):
            is_pasted = body[index].text in _PASTE and 0 < index < len(body) - 1
            index += is_pasted
            first = body[index]
            is_quoted = macro.takes_arguments and first.text in _QUOTE and _is_operand(macro, body, index + 1)
            index += is_quoted
            name = body[index].text
            index += 1
            if name in macro.parameter_set:
                is_raw = is_pasted or is_quoted or (index < len(body) and body[index].text in _PASTE)
                operand = arguments.get(name, []) if is_raw else self._argument(name, arguments, ready)
                self._spend(_size(operand))
                if is_pasted and macro.is_variadic and name == macro.parameters[-1] and output[-1].text == ",":
                    is_pasted = False
                    if name not in arguments:
                        output.pop()
            elif _is_operand(macro, body, index - 1):
                end = _closer(body, index)
                is_wanted = self._argument(macro.parameters[-1], arguments, ready)
                inside = [token for token in body[index + 1 : end] if token.text != name]
                operand = self._substituted(macro, inside, arguments, ready) if is_wanted else []
                index = end + 1
            else:
                operand = [first]
            head, *rest = [self._quoted(operand)] if is_quoted else operand or [_PLACEMARKER]
            output += self.pasted(output.pop(), head) if is_pasted else [head.spaced(first.is_spaced)]
            output += rest
        return _with_spaces_passed_on(output)

    def _argument(self, name: str, arguments: dict[str, list[Token]], ready: dict[str, list[Token]]) -> list[Token]:
        if name not in ready:
            self.depth += 1
            if self.depth > DEEPEST:
                raise ExpansionError(f"{self._outermost} nests macro calls more than {DEEPEST} deep")
            ready[name] = self.expanded(arguments.get(name, []))
            self.depth -= 1
        return ready[name]

    def pasted(self, left: Token, right: Token) -> list[Token]:
        if not left.text or not right.text:
            return [left if left.text else right.spaced(left.is_spaced)]
        text = left.text + right.text
        self._spend(len(text) // _CHARACTERS_A_TOKEN)
        # A compiler stops at a paste that gives no single token; a reader is better served by the two.
        return [Token(text, left.is_spaced)] if text.isidentifier() or is_one_token(text) else [left, right]

    def _quoted(self, tokens: list[Token]) -> Token:
        self._spend(_size(tokens))
        pieces = [" " * token.is_spaced + _escaped(token.text) for token in tokens if token.text]
        return Token('"' + "".join(pieces).lstrip(" ") + '"')

    def _spend(self, tokens: int) -> None:
        self.spent += tokens
        if self.spent > self._most_tokens:
            raise ExpansionError(f"the expansion of {self._outermost} is too large: over {self._most_tokens:,} tokens")


def _size(tokens: list[Token]) -> int:
    """A long string counts as many tokens."""
    return len(tokens) + sum([len(token.text) for token in tokens]) // _CHARACTERS_A_TOKEN


def _is_operand(macro: Macro, body: list[Token], index: int) -> bool:
    """Whether a parameter or a `__VA_OPT__(` stands at `index`."""
    if index < len(body) and body[index].text in macro.parameter_set:
        return True
    return macro.is_variadic and index + 1 < len(body) and (body[index].text, body[index + 1].text) == _OPTIONAL


def _closer(tokens: list[Token], opener: int) -> int:
    depth = 0
    for index in range(opener, len(tokens)):
        depth += (tokens[index].text == "(") - (tokens[index].text == ")")
        if not depth:
            return index
    return len(tokens)


def _escaped(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"') if text.endswith(("'", '"')) else text


def _with_spaces_passed_on(tokens: list[Token]) -> list[Token]:
    """The blank before an empty argument is still there, as `#` shows."""
    for index in range(len(tokens) - 1):
        if not tokens[index].text and tokens[index].is_spaced:
            tokens[index + 1] = tokens[index + 1].spaced(True)
    return tokens


def _space_next(waiting: Waiting) -> None:
    for index in range(len(waiting) - 1, -1, -1):
        if isinstance(token := waiting[index], Token):
            waiting[index] = token.spaced(True)
            return
