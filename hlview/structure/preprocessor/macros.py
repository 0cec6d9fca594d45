"""What a name may mean to the preprocessor: a macro, nothing, or something that hlview cannot see."""

from __future__ import annotations

from collections.abc import Iterable

from hlview.base.patterns import pattern
from hlview.structure.lazy import cached_property
from hlview.structure.preprocessor.tokens import Token, is_name, spelling, spliced, tokens_of

_NAME = pattern(r"(?: \s++ | /\* (?s:.*?) \*/ )*+ ( [^\x00-\x23\x25-\x2f\x3a-\x40\x5b-\x5e\x60\x7b-\x7f]++ )")
_MOST_CHOICES = 16
_MOST_DECIDERS = 100


class Choice:
    """One thing that a name may be. `file` and `line` say where that was settled; if no file did, `why` says what."""

    def __init__(self, why: str = "", file: str = "", line: int = 0) -> None:
        self.why = why
        self.file = file
        self.line = line


class Undefined(Choice):
    pass


class Opaque(Choice):
    """Defined, to a value that hlview cannot see. It is `least` or more, and `usual` with today's compilers.

    Where another macro turns out as a key of `least_beside`, that gives the bound instead.
    """

    def __init__(
        self,
        why: str,
        least: int | None = None,
        usual: int | None = None,
        is_only_least: bool = False,
        least_beside: dict[Choice, int] | None = None,
    ) -> None:
        super().__init__(why)
        self.least = least
        self.usual = usual
        self.is_only_least = is_only_least
        self.least_beside = least_beside or {}


class Macro(Choice):
    """`text` is all that follows the name. Most macros are never used, so it is read only on demand."""

    def __init__(self, name: str, text: str, why: str = "", file: str = "", line: int = 0) -> None:
        super().__init__(why, file, line)
        self.name = name
        self.text = text
        self.takes_arguments = text.startswith("(")

    @cached_property
    def _parts(self) -> tuple[list[str], list[Token]]:
        tokens = tokens_of(self.text)
        if not self.takes_arguments:
            return [], tokens
        texts = [token.text for token in tokens]
        end = texts.index(")") if ")" in texts else len(texts)
        return "".join(texts[1:end]).split(",") if end > 1 else [], tokens[end + 1 :]

    @cached_property
    def parameters(self) -> list[str]:
        return [name.removesuffix("...") or "__VA_ARGS__" for name in self._parts[0]]

    @cached_property
    def parameter_set(self) -> frozenset[str]:
        return frozenset(self.parameters)

    @cached_property
    def is_variadic(self) -> bool:
        return bool(self._parts[0]) and self._parts[0][-1].endswith("...")

    @cached_property
    def body(self) -> list[Token]:
        return self._parts[1]

    @cached_property
    def definition(self) -> str:
        """On one line, with no comments."""
        head = f"{self.name}({', '.join(self._parts[0])})" if self.takes_arguments else self.name
        return f"{head} {spelling(self.body)}".rstrip()


def parse_macro(text: str, file: str = "", line: int = 0, why: str = "") -> Macro | None:
    """`text` is what follows `#define`."""
    text = spliced(text)
    name = _NAME.match(text)
    return Macro(name[1], text[name.end() :], why, file, line) if name and is_name(name[1]) else None


def first_name(text: str) -> str:
    """The name that an `#ifdef` or `#undef` is about, or nothing."""
    name = _NAME.match(spliced(text))
    return name[1] if name and is_name(name[1]) else ""


class Meaning:
    """All that a name may be at one place, the likeliest first. `deciders` are the unknown macros behind any doubt."""

    __slots__ = ("choices", "deciders")

    def __init__(self, *choices: Choice, deciders: frozenset[str] = frozenset()) -> None:
        self.choices = choices
        self.deciders = deciders

    @property
    def is_defined(self) -> bool | None:
        answers = {not isinstance(choice, Undefined) for choice in self.choices}
        return answers.pop() if len(answers) == 1 else None

    @property
    def is_certain(self) -> bool:
        return len(self.choices) == 1 and not isinstance(self.choices[0], Opaque)

    @property
    def macros(self) -> list[Macro]:
        return [choice for choice in self.choices if isinstance(choice, Macro)]

    def is_like(self, other: Meaning) -> bool:
        return self is other or (self.choices == other.choices and self.deciders == other.deciders)

    def narrowed(self, is_defined: bool) -> Meaning:
        """What is left inside an `#ifdef` or `#ifndef` of the name."""
        left = [choice for choice in self.choices if isinstance(choice, Undefined) != is_defined]
        return Meaning(*left, deciders=self.deciders) if left else self


_TOO_MANY = Opaque("it has too many definitions to follow")


def either_of(deciders: frozenset[str], more: frozenset[str]) -> frozenset[str]:
    """Deciders are only advice, so a long list stops growing."""
    if len(deciders) < len(more):
        deciders, more = more, deciders
    return deciders if len(deciders) > _MOST_DECIDERS else deciders | more


def any_of(meanings: Iterable[Meaning], deciders: frozenset[str] = frozenset()) -> Meaning:
    """The meaning of a name that has one of `meanings`, as `deciders` decide."""
    choices: dict[object, Choice] = {}
    for meaning in meanings:
        deciders = either_of(deciders, meaning.deciders)
        for choice in meaning.choices:
            key = choice.definition if isinstance(choice, Macro) else None if isinstance(choice, Undefined) else choice
            choices.setdefault(key, choice)
    kept = list(choices.values())
    if len(kept) > _MOST_CHOICES:
        kept[_MOST_CHOICES // 2 :] = [_TOO_MANY, *filter(None, [choices.get(None)])]
    is_certain = len(kept) == 1 and not isinstance(kept[0], Opaque)
    return Meaning(*kept, deciders=frozenset() if is_certain else deciders)


def unknown(name: str, why: str) -> Meaning:
    return Meaning(Undefined(why), Opaque(why), deciders=frozenset((name,)))
