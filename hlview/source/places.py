"""Reads the arguments that name a file and a place in it: `k.cu:26:3`, `k.cu(26)`, `+26`, `+/pattern`."""

from __future__ import annotations

import os

from hlview.base.patterns import pattern as pattern_of
from hlview.base.settings import NO_END

_PLACE = r"((?s:.)+?)(?::(\d{1,12})(?::(\d{1,12}))?:?|\((\d{1,12})(?:,(\d{1,12}))?\):?)"


class Place:
    """`line` and `column` count from 1, and are 0 where not given."""

    def __init__(self, path: str, line: int = 0, column: int = 0, pattern: str = "") -> None:
        self.path = path
        self.line = line
        self.column = column
        self.pattern = pattern


def make_a_list(places: list[Place]) -> bool:
    """Several lines of files are shown as a search's hits are."""
    return sum(bool(place.line) for place in places) > 1 and all(os.path.isfile(place.path) for place in places)


def places_named(arguments: list[str]) -> list[Place]:
    """A file that really has the name always wins. With no file, standard input is meant."""
    places = []
    line, pattern = 0, ""
    for argument in arguments:
        if argument == "-" or os.path.lexists(argument):
            places.append(Place(argument))
        elif argument.startswith("+/"):
            pattern = argument[2:]
        elif start := pattern_of(r"\+(?:(\d{1,12})g?|G)").fullmatch(argument):
            line = int(start[1] or NO_END)
        elif (match := pattern_of(_PLACE).fullmatch(argument)) and os.path.lexists(match[1]):
            places.append(Place(match[1], int(match[2] or match[4]), int(match[3] or match[5] or 0)))
        else:
            places.append(Place(argument))
    places = places or [Place("-")]
    places[0].line, places[0].pattern = line or places[0].line, pattern
    return places
