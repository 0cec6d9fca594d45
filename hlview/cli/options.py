"""Acts on a command line, and imports Typer only when it must: that takes longer than showing a small file."""

from __future__ import annotations

import os

from hlview import __version__
from hlview.base import cache
from hlview.base.output import write
from hlview.base.settings import Settings, parse_range, parse_style
from hlview.base.stand_ins import one_line
from hlview.cli.choose_mode import view
from hlview.config.files import config_path, load_settings
from hlview.errors import UsageError
from hlview.source.reader import encoding_named
from hlview.structure.excerpts import feature_kinds
from hlview.structure.preprocessor.branches import known_macros
from hlview.syntax.languages.registry import language_named

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# These options are settings of the same name.
_AS_GIVEN = (
    "language", "file_name", "encoding", "theme", "color", "tabs", "wrap", "terminal_width", "outline",
    "arch", "interactive", "paging", "pager", "lessopen",
)  # fmt: skip


def run(arguments: list[str]) -> int:
    """Returns the exit status."""
    if not any(map(_is_option, arguments)) and "_HLVIEW_COMPLETE" not in os.environ:
        return view(arguments, load_settings())
    options = _parsed(arguments)
    if isinstance(options, int):
        return options
    if options["version"] or options["config_file"]:
        write(f"hlview {__version__}\n" if options["version"] else one_line(config_path()) + "\n")
        return 0
    settings = _settings(options)
    if options["explain"] is not None:
        from hlview.cli.explain import print_explanation

        return print_explanation(options["explain"], settings)
    if options["list_languages"]:
        from hlview.cli.list_languages import list_languages

        return list_languages()
    if options["list_themes"]:
        from hlview.cli.list_themes import list_themes

        return list_themes(settings)
    return view(options["files"] or [], settings)


def _is_option(argument: str) -> bool:
    return argument.startswith("-") and argument != "-"


def _parsed(arguments: list[str]) -> dict[str, Any] | int:
    """An alias or a preview passes the same options with ever new files, so Typer's reading of them is remembered."""
    is_file = [not _is_option(argument) and os.path.exists(argument) for argument in arguments]
    files = [argument for argument, flag in zip(arguments, is_file, strict=True) if flag]
    definitions = os.stat(os.path.join(os.path.dirname(__file__), "arguments.py")).st_mtime_ns
    key = definitions, *(None if flag else argument for argument, flag in zip(arguments, is_file, strict=True))
    if "_HLVIEW_COMPLETE" not in os.environ and (known := cache.recall(key)):
        return {**known, "files": files}
    from hlview.cli.arguments import parse

    options = parse(arguments)
    if isinstance(options, dict) and (options["files"] or []) == files and len(set(files)) == len(files):
        cache.remember(key, lambda: {**options, "files": None})
    return options


def _settings(options: dict[str, Any]) -> Settings:
    values = {name: options[name] for name in _AS_GIVEN} | {
        "format": options["output_format"],
        "ranges": tuple(map(parse_range, options["line_range"] or ())),
        "highlighted": tuple(map(parse_range, options["highlight_line"] or ())),
        "only": tuple(name.strip() for names in options["only"] or () for name in names.split(",")),
        "kernels": tuple(options["kernel"] or ()),
        "defines": tuple(options["define"] or ()),
        "undefines": tuple(options["undefine"] or ()),
    }
    if options["style"] is not None or options["plain"] or options["number"]:
        values["style"] = parse_style("plain" if options["style"] is None else options["style"]) | (
            {"numbers"} if options["number"] else set()
        )
    shorthands = {
        "color": options["force_colour"] and "always",
        "wrap": options["chop"] and "never",
        "paging": (options["no_paging"] or options["plain"] > 1) and "never",
    }
    values |= {name: value for name, value in shorthands.items() if value}
    if options["no_mouse"]:
        values["mouse"] = False
    settings = load_settings(**{name: value for name, value in values.items() if value is not None})
    _check(settings)
    return settings


def _check(settings: Settings) -> None:
    """Reports a wrong value now, and not from inside the pager or after some output."""
    encoding_named(settings.encoding)
    feature_kinds(settings.only)
    known_macros(settings.defines, settings.undefines, settings.arch)
    if settings.language is not None:
        language_named(settings.language)
    if settings.outline and settings.format in ("html", "svg"):
        raise UsageError(f"--outline writes a table or JSON, not {settings.format}")
