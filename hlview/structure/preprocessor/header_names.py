"""Reads which header an `#include` names."""

from __future__ import annotations

from hlview.base.patterns import pattern
from hlview.structure.preprocessor.macros import Macro, Opaque
from hlview.structure.preprocessor.tokens import spelling, spliced, tokens_of
from hlview.structure.records import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hlview.structure.preprocessor.conditions import MeaningOf

_LITERAL = pattern(r'(?:(?u:\s)|/\*(?s:.*?)\*/)*+(?:\\?"([^"\n\0]+?)\\?"|<([^>\n\0]+)>)')
_FILE_NAME = pattern(r'(?u:(?<![\w./+-])[\w./+-]+\.\w+(?=["\s)]*$))')
_MOST_TOKENS = 2000
_MOST_WAYS = 16


class HeaderName(NamedTuple):
    """`path` is empty if it cannot be told. Where `is_partial`, unknown macros may stand for its first folders."""

    written: str
    path: str
    is_angled: bool = False
    is_next: bool = False
    is_partial: bool = False
    is_in_doubt: bool = False


def header_names(directive: str, operand: str, meaning_of: MeaningOf) -> list[HeaderName]:
    """One for each way in which its macros may be defined, the likeliest first."""
    is_next = directive == "include_next"
    if literal := _LITERAL.match(spliced(operand)):
        path = literal[1] or literal[2]
        return [HeaderName(f'"{path}"' if literal[1] else f"<{path}>", path, not literal[1], is_next)]
    names: list[HeaderName] = []
    waiting: list[dict[str, Macro]] = [{}]
    while waiting and len(names) < _MOST_WAYS:
        names.append(_computed(operand, meaning_of, waiting.pop(), waiting)._replace(is_next=is_next))
    return [names[0]._replace(is_in_doubt=True)] if waiting else list(dict.fromkeys(names))


def _computed(
    operand: str, meaning_of: MeaningOf, chosen: dict[str, Macro], others: list[dict[str, Macro]]
) -> HeaderName:
    """Adds to `others` each choice of definitions that it passes by."""
    from hlview.structure.preprocessor.expander import ExpansionError, expand

    written = spelling(tokens_of(operand))
    overridable = set()

    def lookup(name: str) -> Macro | None:
        meaning = meaning_of(name)
        if meaning.macros and name not in chosen:
            others.extend(chosen | {name: macro} for macro in meaning.macros[1:])
            chosen[name] = meaning.macros[0]
        if meaning.macros and any(isinstance(choice, Opaque) for choice in meaning.choices):
            overridable.add(name)
        return chosen.get(name)

    try:
        text = expand(operand, lookup, _MOST_TOKENS)
    except ExpansionError:
        return HeaderName(written, "")
    literal = _LITERAL.match(text)
    # A host program may define the macro that quotes the name, as in `QUOTED(FOLDER/common.h)`.
    file_name = _FILE_NAME.search(text[-1000:])
    path = (literal[1] or literal[2]) if literal else file_name[0] if file_name else ""
    return HeaderName(written, path, bool(literal and literal[2]), is_partial=True, is_in_doubt=bool(overridable))
