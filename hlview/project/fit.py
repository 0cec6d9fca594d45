"""Judges how well a symbol fits a use of its name, by the rules of C and C++ as far as they show without types."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import NamedTuple

from hlview.structure.passage import Usage
from hlview.structure.symbols import Symbol, is_within
from hlview.syntax.engine import kinds as k

_PARAMETER_SIGNS = re.compile(r"\.\.\.|->|[=!<>]=|<<|[][(){}<>,=]")
_ANY_COUNT = range(1 << 30)
_NEVER_CALLED = ("enumerator", "namespace", "label")


class Fit(IntEnum):
    NONE = 0
    POSSIBLE = 1  # Only types that we cannot see would tell.
    LIKELY = 2  # It is of the right sort, in a namespace that may be in use.
    EXACT = 3


class Question(NamedTuple):
    usage: Usage
    # Where the name stands. With no file, any definition of the name is an answer.
    file: str = ""
    line: int = 0
    scope: str = ""
    # The records in which to look for it, nearest first; None if it may be a member of any.
    owners: Sequence[str] | None = None
    space: str = ""  # The kind of the function that it stands in.
    used_namespaces: frozenset[str] = frozenset()


class SameNamed(list[Symbol]):
    """A file's symbols of one name. Ask for `by_record` only once it is complete."""

    @cached_property
    def by_record(self) -> dict[str, list[Symbol]]:
        """Under "" are those that may follow any object's dot."""
        found: dict[str, list[Symbol]] = {}
        for symbol in self:
            found.setdefault("" if symbol.kind in ("macro", "enumerator") else _last(symbol.scope), []).append(symbol)
        return found


def candidates(symbols: Sequence[Symbol], question: Question) -> Sequence[Symbol]:
    """Spares `fit` the members of other records, of which one file may have thousands."""
    if not question.usage.is_member or question.owners is None or not isinstance(symbols, SameNamed):
        return symbols
    records = dict.fromkeys(["", *map(_last, question.owners)])
    found = [symbol for record in records for symbol in symbols.by_record.get(record, ())]
    return sorted(found, key=lambda symbol: (symbol.line, symbol.column))


def is_member(symbol: Symbol) -> bool:
    """Outside its class, a qualified name may as well be a namespace's."""
    return symbol.depth > 0 or (bool(symbol.scope) and f"::{symbol.name}" in symbol.signature.partition("(")[0])


def is_constructor(symbol: Symbol) -> bool:
    return symbol.kind != "type" and symbol.kind != "namespace" and _last(symbol.scope) == symbol.name


def fit(symbol: Symbol, question: Question) -> Fit:
    usage = question.usage
    if symbol.kind == "label":
        return Fit.NONE if question.file else Fit.POSSIBLE
    if usage.name == symbol.mangled:
        return Fit.EXACT
    if symbol.kind == "macro":
        return _fit_of_macro(symbol, question)
    if (usage.is_qualifier or usage.is_tag) and symbol.kind not in ("type", "alias", "namespace", "prototype"):
        return Fit.NONE
    found = _fit_of_scope(symbol, question)
    if not question.file:
        return min(found, Fit.LIKELY) if symbol.kind == "namespace" or is_constructor(symbol) else found
    if usage.arguments >= 0 and symbol.kind in _NEVER_CALLED:
        return Fit.NONE
    if symbol.kind == "namespace" and not usage.is_qualifier and usage.kind not in k.NAMESPACE + k.GPU_NAMESPACE:
        return Fit.NONE
    if is_constructor(symbol) and _last("::".join(usage.qualifiers)) != usage.name:
        return min(found, Fit.POSSIBLE)
    if symbol.kind == "type" and symbol.signature.split()[-3::2] == ["typedef", symbol.name]:
        # In `typedef struct S {…} S` the name is there twice, and only the first follows a keyword.
        return found if usage.is_tag == (symbol.line < symbol.end) else min(found, Fit.LIKELY)
    is_callable = symbol.is_function or (symbol.kind == "prototype" and "(" in symbol.signature)
    is_across = (question.space, symbol.kind) in (("kernel", "host"), ("device", "host"), ("host", "device"))
    # A function with no qualifier at all may have got one from a macro that we do not know.
    is_across = is_across and (symbol.kind == "device" or "__host__" in symbol.signature)
    if is_callable and usage.arguments >= 0 and (is_across or not takes(symbol, usage.arguments)):
        return min(found, Fit.LIKELY) if found == Fit.EXACT else min(found, Fit.POSSIBLE)
    return found


def _fit_of_macro(macro: Symbol, question: Question) -> Fit:
    usage = question.usage
    if not question.file:
        return Fit.NONE if usage.qualifiers else Fit.EXACT
    if macro.parameters is not None and usage.arguments < 0 and usage.kind not in k.kinds_of("macro"):
        return Fit.POSSIBLE
    if usage.is_member or usage.qualifiers:
        return Fit.POSSIBLE if not usage.name.isupper() else Fit.LIKELY
    return Fit.EXACT


def _fit_of_scope(symbol: Symbol, question: Question) -> Fit:
    usage, owners = question.usage, question.owners
    scopes = [symbol.scope]
    if symbol.kind == "enumerator":  # It is also a name of the scope around its enumeration.
        scopes.append(symbol.scope.rpartition("::")[0])
    if usage.is_member and not is_member(symbol):
        return Fit.NONE
    if owners and any(_last(scope) == _last(owner) for scope in scopes for owner in owners):
        is_same = any(owner == scope or "::" not in owner or not symbol.depth for scope in scopes for owner in owners)
        return Fit.EXACT if is_same else Fit.LIKELY
    if usage.is_member:
        return Fit.POSSIBLE if owners is None and symbol.kind != "type" else Fit.NONE
    if usage.qualifiers:
        wanted = "::" + "::".join(usage.qualifiers)
        if any(("::" + scope).endswith(wanted) for scope in scopes):
            return Fit.EXACT
        if any(is_within(symbol._replace(scope=scope), usage.qualifiers) for scope in scopes):
            # A macro may have opened the namespace, and a library's folder is named after that.
            is_in_folder = f"/{usage.qualifiers[0]}/" in "/" + symbol.file
            if symbol.scope or is_in_folder:
                return Fit.LIKELY
            return Fit.NONE if usage.qualifiers[0] == "std" else Fit.POSSIBLE
        if question.file and owners is None and is_member(symbol):
            return Fit.POSSIBLE
        # An inline namespace, or one that is in use, may stand between.
        return Fit.POSSIBLE if not is_member(symbol) and wanted + "::" in f"::{symbol.scope}::" else Fit.NONE
    if not question.file or any(encloses(scope, question.scope) for scope in scopes):
        return Fit.EXACT
    if is_member(symbol) and (symbol.kind != "enumerator" or symbol.depth > 1):
        return Fit.POSSIBLE if owners is None else Fit.NONE
    return Fit.EXACT if any(_last(scope) in question.used_namespaces for scope in scopes) else Fit.LIKELY


def encloses(outer: str, inner: str) -> bool:
    return not outer or f"{inner}::".startswith(f"{outer}::")


def takes(function: Symbol, count: int) -> bool:
    """Whether the function may be called with so many arguments."""
    return count in _argument_counts(function.name, function.signature)


@lru_cache(1 << 14)
def _argument_counts(name: str, signature: str) -> range:
    opener = re.search(r"(?<![\w$])\0\s*(?:<[^()]*>)?\s*\(", signature := signature.replace(name, "\0"))
    if opener is None:
        return _ANY_COUNT
    text = signature[opener.end() :].replace("\0", name)
    if re.match(r"\s*(?:void\s*)?\)", text):
        return range(1)
    most, defaults, depth = 1, 0, 0
    for sign in _PARAMETER_SIGNS.finditer(text):
        mark = sign[0]
        if not depth and mark == ")":
            # A macro among the parameters may stand for any number of them.
            has_macro = re.search(r"(?:^|,)\s*[A-Z][A-Z\d_]+\s*(?:[,(]|$)", text[: sign.start()])
            return _ANY_COUNT if has_macro else range(most - defaults, most + 1)
        if not depth and mark == "...":
            return range(most - defaults - 1, _ANY_COUNT.stop)
        depth += (mark in "([{<") - (mark in ")]}>")
        most += mark == "," and not depth
        defaults += mark == "=" and not depth
    return _ANY_COUNT


def _last(scope: str) -> str:
    return scope.rpartition("::")[2]
