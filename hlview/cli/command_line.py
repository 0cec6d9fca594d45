"""Reads a command line.

Importing Typer takes 50 ms, longer than showing a file. So its definitions are remembered as a table, and `getopt`
reads a line that plainly fits them. All else goes to Typer: mistakes, help and completion. A test holds the two equal.
"""

from __future__ import annotations

import getopt
import os
from types import SimpleNamespace

from hlview.base.cache import remember

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hlview.cli.options import Options

    Flags = dict[str, tuple[str, str, tuple[Any, ...]]]


def read_options(arguments: list[str]) -> Options | int:
    """The options; or an exit status, if the call has been dealt with."""
    if options := read_plain_options(arguments):
        return options
    from hlview.cli.typer_app import parse

    return parse(arguments)


def read_plain_options(arguments: list[str]) -> Options | None:
    if "_HLVIEW_COMPLETE" in os.environ:
        return None
    defaults, flags = remember("options", _table)
    values = dict(defaults)
    try:
        pairs, files = _pairs(arguments, flags)
        for flag, text in pairs:
            name, form, allowed = flags[flag]
            values[name] = _value(values[name], text, form, allowed)
            if name == "define" and values["undefine"]:  # As for a compiler, the later of -U and -D wins.
                macro = text.partition("=")[0].partition("(")[0]
                values["undefine"] = [other for other in values["undefine"] if other != macro]
    except (getopt.GetoptError, ValueError):
        return None
    options: Any = SimpleNamespace(**values | {"files": files or None})
    typed: Options = options
    return typed


def _table() -> tuple[dict[str, Any], Flags]:
    from hlview.cli.typer_app import option_table

    return option_table()


def _pairs(arguments: list[str], flags: Flags) -> tuple[list[tuple[str, str]], list[str]]:
    takes_value = {flag: form not in ("switch", "count") for flag, (_, form, _) in flags.items()}
    short = "".join(flag[1] + ":" * takes for flag, takes in takes_value.items() if len(flag) == 2)
    long = [flag[2:] + "=" * takes for flag, takes in takes_value.items() if len(flag) > 2]
    pairs, files = getopt.gnu_getopt(arguments, short, long)
    # getopt alone would take `--out` for `--outline`, and under POSIXLY_CORRECT an option after a file for a file.
    unknown = {argument.partition("=")[0] for argument in arguments if argument[:2] == "--"} - {*flags, "--"}
    if "POSIXLY_CORRECT" in os.environ or any(flag.startswith(start) for start in unknown for flag in flags):
        raise ValueError
    return pairs, files


def _value(so_far: Any, text: str, form: str, allowed: tuple[Any, ...]) -> object:
    if form in ("switch", "count"):
        return form == "switch" or so_far + 1
    if form == "number":
        return range(allowed[0], allowed[1] + 1).index(int(text)) + allowed[0]
    if allowed and text not in allowed:
        raise ValueError
    return [*(so_far or ()), text] if form == "list" else text
