"""Finds the few directives that bear on far-off lines, so that all the others need not be scanned for a hunk."""

from __future__ import annotations

from collections.abc import Iterator

from hlview.base.memo import Memo
from hlview.base.patterns import pattern
from hlview.syntax.c import lexer

_ANY = rf"""{lexer.COMMENT} | " (?<=R") (?P<delimiter> {lexer.RAW_DELIMITER} ) \( (?s: .*? \) (?P=delimiter) " | .*+ )
    | {lexer.QUOTED[3:-1]} | \# (?P<directive> (?: [^\n/"\\]++ | {lexer.COMMENT} | {lexer.QUOTED} | \\\n? | / )*+ )"""
_CONDITIONAL = r"[ \t]*+ (?: (if) | (endif) | el )"
# Without flags, only a condition that has no names in it can be known.
_LITERAL = r"\# [ \t]*+ (?:el)?if [ \t(!~+-]++ (?: \d | true | false )"
# A macro that holds a statement or a value's definition is no qualifier.
_SHORT_DEFINITION = r"\# [ \t]*+ define [ \t]++ \w (?: [^\n{;=\[\\/]++ | \\\n | /(?![/*]) )*+ (?= [\n/] )"
_QUALIFIER = r"""(?<![a-z]_) (?<![a-z])
    (?: global | local | constant | kernel | private | shared | device | host | managed ) (?! _?[a-z] )
    | (?: KERNEL | DEVICE | GLOBAL | _AS | _FUNCTION ) (?![A-Z])"""
_MOST_DEFINITIONS = 200


def _name_if_qualifier(definition: str) -> str:
    return _name_of(definition) if pattern(_QUALIFIER).search(definition) else ""


def _name_of(definition: str) -> str:
    return str(pattern(r"define [ \t]++ (\w++)").findall(definition)[0])


_qualifier_names = Memo(_name_if_qualifier, 1 << 21)


def directives_in(text: str) -> str:
    """All of them, a line each."""
    return "".join(["#" + found[1] + "\n" for found in pattern(_ANY).findall(text) if found[1]])


def qualifier_macros(text: str, end: int) -> list[tuple[str, str]]:
    """The name and the definition of each macro before `end` that may stand for a qualifier, in order."""
    definitions = pattern(_SHORT_DEFINITION).findall(text, 0, end)
    names = set(filter(None, map(_qualifier_names.__getitem__, definitions)))
    if not names:
        return []
    found = []
    words_in = pattern(r"\w++").findall
    for definition in definitions:
        if _qualifier_names[definition] or not names.isdisjoint(words_in(definition)):
            found.append((_name_of(definition), definition + "\n"))
            names.add(found[-1][0])
    return found[:_MOST_DEFINITIONS]


def has_literal_condition(text: str) -> bool:
    return pattern(_LITERAL).search(text) is not None


def under_literal_conditions(text: str) -> Iterator[tuple[int, int]]:
    """The stretches from each such condition to its `#endif`, in which there may be dead branches."""
    end = 0
    while literal := pattern(_LITERAL).search(text, end):
        depth, end = 0, len(text)
        for found in pattern(_ANY).finditer(text, literal.end()):
            if found["directive"] and (conditional := pattern(_CONDITIONAL).match(found["directive"])):
                depth += bool(conditional[1]) - bool(conditional[2])
                if depth < 0:
                    end = found.end()
                    break
        yield literal.start(), end
