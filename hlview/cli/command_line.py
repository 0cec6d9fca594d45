"""Reads a command line.

Importing Typer takes 50 ms, longer than showing a file. So its definitions are remembered as a table, and a line that
plainly fits them is read here. All else goes to Typer: mistakes, help and completion. A test holds the two equal.
"""

from __future__ import annotations

import os
from types import SimpleNamespace

from hlview.base.cache import PACKAGE, remember

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from hlview.cli.options import Options

    Flags = dict[str, tuple[str, str, tuple[Any, ...]]]

_DEFINITIONS = [f"{PACKAGE}/{name}.py" for name in ("cli/options", "cli/typer_app", "base/settings")]


def read_options(arguments: list[str]) -> Options | int:
    """The options; or an exit status, if the call has been dealt with."""
    if options := read_plain_options(arguments):
        return options
    from hlview.cli.typer_app import parse

    return parse(arguments)


def read_plain_options(arguments: list[str]) -> Options | None:
    if "_HLVIEW_COMPLETE" in os.environ:
        return None
    defaults, flags = remember("options", _table, made_from=_DEFINITIONS)
    values = dict(defaults)
    files: list[str] = []
    try:
        for flag, text in _pairs(arguments, flags, files):
            name, form, allowed = flags[flag]
            values[name] = _value(values[name], text, form, allowed)
            if name == "define" and values["undefine"]:  # As for a compiler, the later of -U and -D wins.
                macro = text.partition("=")[0].partition("(")[0]
                values["undefine"] = [other for other in values["undefine"] if other != macro]
    except (LookupError, ValueError):
        return None
    options: Any = SimpleNamespace(**values | {"files": files or None})
    typed: Options = options
    return typed


def _table() -> tuple[dict[str, Any], Flags]:
    from hlview.cli.typer_app import option_table

    return option_table()


def _pairs(arguments: list[str], flags: Flags, files: list[str]) -> Iterator[tuple[str, str]]:
    """Each flag with its value, while the rest goes to `files`. `getopt` would add a twentieth to the run."""
    waiting = arguments[::-1]
    while waiting and (argument := waiting.pop()) != "--":
        if not argument.startswith("-") or argument == "-":
            files.append(argument)
            continue
        is_long = argument.startswith("--")
        flag, has_rest, rest = argument.partition("=") if is_long else (argument[:2], argument[2:], argument[2:])
        if flags[flag][1] not in ("switch", "count"):
            yield flag, rest if has_rest else waiting.pop()
            continue
        if has_rest and (is_long or rest.startswith("-")):
            raise ValueError
        if has_rest:  # More short flags, as in -fn.
            waiting.append("-" + rest)
        yield flag, ""
    files += reversed(waiting)


def _value(so_far: Any, text: str, form: str, allowed: tuple[Any, ...]) -> object:
    if form in ("switch", "count"):
        return form == "switch" or so_far + 1
    if form == "number":
        return range(allowed[0], allowed[1] + 1).index(int(text)) + allowed[0]
    if allowed and text not in allowed:
        raise ValueError
    return [*(so_far or ()), text] if form == "list" else text
