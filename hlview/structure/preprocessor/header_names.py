"""Reads which header an `#include` names."""

import re
from typing import NamedTuple

from hlview.structure.preprocessor.conditions import MeaningOf
from hlview.structure.preprocessor.expander import ExpansionError, expand
from hlview.structure.preprocessor.macros import Macro, Opaque
from hlview.structure.preprocessor.tokens import spelling, spliced, tokens_of

_LITERAL = re.compile(r'(?:\s|/\*.*?\*/)*+(?:\\?"([^"\n\0]+?)\\?"|<([^>\n\0]+)>)', re.DOTALL)
_FILE_NAME = re.compile(r'(?<![\w./+-])[\w./+-]+\.\w+(?=["\s)]*$)')
_MOST_TOKENS = 2000


class HeaderName(NamedTuple):
    """`path` is empty if it cannot be told. Where `is_partial`, unknown macros may stand for its first folders."""

    written: str
    path: str
    is_angled: bool = False
    is_next: bool = False
    is_partial: bool = False
    is_in_doubt: bool = False


def header_name(directive: str, operand: str, meaning_of: MeaningOf) -> HeaderName:
    is_next = directive == "include_next"
    if literal := _LITERAL.match(spliced(operand)):
        path = literal[1] or literal[2]
        return HeaderName(f'"{path}"' if literal[1] else f"<{path}>", path, not literal[1], is_next)
    written = spelling(tokens_of(operand))
    in_doubt: list[str] = []

    def lookup(name: str) -> Macro | None:
        meaning = meaning_of(name)
        if len(meaning.macros) > 1 or (meaning.macros and any(type(each) is Opaque for each in meaning.choices)):
            in_doubt.append(name)
        return next(iter(meaning.macros), None)

    try:
        text = expand(operand, lookup, _MOST_TOKENS)
    except ExpansionError:
        return HeaderName(written, "")
    if literal := _LITERAL.match(text):
        return HeaderName(written, literal[1] or literal[2], not literal[1], is_next, True, bool(in_doubt))
    # A host program may define the macro that quotes the name, as in `QUOTED(FOLDER/common.h)`.
    file_name = _FILE_NAME.search(text[-1000:])
    return HeaderName(written, file_name[0] if file_name else "", False, is_next, True, bool(in_doubt))
