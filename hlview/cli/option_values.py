"""Turns options into settings, and reports a wrong value now: not from inside the pager, or after some output."""

from __future__ import annotations

import os

from hlview.base import terminal
from hlview.base.patterns import pattern
from hlview.base.settings import Settings, parse_style
from hlview.config.files import load_settings, merged
from hlview.errors import UsageError
from hlview.structure.preprocessor.given import check_arch, check_defines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hlview.cli.options import Options

_WIDEST = 10_000


def settings_from(options: Options) -> Settings:
    """Options beat the environment and the user's file."""
    stored = load_settings()
    given = Settings()
    _take_input(options, given)
    _take_look(options, given, stored)
    _take_lines(options, given, stored)
    _take_flags(options, given)
    _take_paging(options, given)
    # What was not given must leave the configuration's value alone.
    settings = merged(stored, Settings(**{name: value for name, value in vars(given).items() if _is_given(value)}))
    if options.no_mouse:
        settings.mouse = False
    _check(settings)
    return settings


def _is_given(value: object) -> bool:
    return value is not None and value is not False and value != ()


def _take_input(options: Options, given: Settings) -> None:
    given.language = options.language
    if options.encoding is not None:
        given.encoding = options.encoding
    if options.file_name:
        if len(options.file_name) > 1 and len(options.files or ()) > 1:
            raise UsageError("--file-name takes one name, for all the inputs")
        given.file_name = options.file_name[-1]
    given.languages = dict(map(_mapping, options.map_syntax or ()))


def _mapping(text: str) -> tuple[str, str]:
    from hlview.syntax.languages.registry import language_named

    glob, _, name = text.rpartition(":")
    if not glob:
        raise UsageError(f"--map-syntax takes GLOB:LANGUAGE, not '{text}'")
    return glob, language_named(name).name


def _take_look(options: Options, given: Settings, stored: Settings) -> None:
    if options.theme is not None:
        given.theme = options.theme
    if options.force_colour or options.color:
        given.color = "always" if options.force_colour else str(options.color)
    if options.chop or options.wrap:
        given.wrap = "never" if options.chop else str(options.wrap)
    if options.format:
        given.format = options.format
    if options.terminal_width is not None:
        given.terminal_width = _width(options.terminal_width)
    given.tabs, given.side_by_side = options.tabs, options.side_by_side
    if options.decorations == "never":
        given.style = frozenset()
    elif options.style is not None or options.plain or options.number:
        style = parse_style("plain" if options.style is None else options.style, stored.style)
        given.style = style | ({"numbers"} if options.number else set())


def _width(text: str) -> int:
    """With a sign, it counts from the terminal's."""
    width = int(text) if pattern(r"[-+]?[0-9]{1,9}").fullmatch(text) else 0
    if width and text[0] in "+-":
        width += terminal.nearest_width()
    if not 1 <= width <= _WIDEST:
        raise UsageError(f"--terminal-width must come to a number from 1 to {_WIDEST}, and '{text}' does not")
    return width


def _take_lines(options: Options, given: Settings, stored: Settings) -> None:
    if options.line_range or options.highlight_line:
        from hlview.cli.line_ranges import parse_ranges

        files, encoding = options.files or [], options.encoding or stored.encoding
        given.ranges = parse_ranges(options.line_range or [], files, encoding)
        given.highlighted = parse_ranges(options.highlight_line or [], files, encoding)
    given.kernels = tuple(options.kernel or ())
    given.only = tuple(name.strip() for names in options.only or () for name in names.split(","))
    given.outline, given.hide_inactive = options.outline, options.hide_inactive


def _take_flags(options: Options, given: Settings) -> None:
    given.defines, given.undefines = tuple(options.define or ()), tuple(options.undefine or ())
    given.archs = tuple(dict.fromkeys(options.arch or ()))
    given.arch = options.arch[-1] if options.arch else None
    given.include = tuple(map(os.path.abspath, options.include or ()))
    given.compile_commands, given.exact = options.compile_commands, options.exact
    given.block, given.compiler_flags = options.block, tuple(options.compiler_flag or ())
    if options.compile_timeout:
        given.compile_timeout = options.compile_timeout


def _take_paging(options: Options, given: Settings) -> None:
    if options.no_paging or options.plain > 1:
        given.paging = "never"
    elif options.paging:
        given.paging = options.paging
    given.interactive, given.pager = options.interactive, options.pager
    given.keep_screen, given.lessopen = options.keep_screen, options.lessopen


def _check(settings: Settings) -> None:
    if settings.encoding != Settings.encoding:
        from hlview.source.reader import encoding_named

        encoding_named(settings.encoding)
    if settings.only:
        from hlview.structure.excerpts import feature_kinds

        feature_kinds(settings.only)
    check_defines(settings.defines + settings.undefines)
    for arch in settings.archs:
        check_arch(arch)
    if settings.language is not None:
        from hlview.syntax.languages.registry import language_named

        language_named(settings.language)
    if settings.compile_commands is not None and not os.path.exists(settings.compile_commands):
        raise UsageError(f"--compile-commands: {settings.compile_commands}: No such file or directory")
    if settings.outline and settings.format in ("html", "svg"):
        raise UsageError(f"--outline writes a table or JSON, not {settings.format}")
