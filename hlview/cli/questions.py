"""Sends a call with options to its mode. Each mode is imported only when it is asked for."""

from __future__ import annotations

from hlview import __version__
from hlview.base.output import write
from hlview.base.settings import Settings
from hlview.base.stand_ins import one_line
from hlview.base.stored_code import use_stored_libraries
from hlview.cli.option_values import settings_from
from hlview.config.files import config_path
from hlview.errors import UsageError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Literal

    from hlview.cli.options import Options

    # From what it is asked about, the files and the settings, to the exit status.
    Mode = Callable[[str, list[str], Settings], int]
    Question = Literal[
        "--explain", "--definition", "--references", "--peek", "--calls", "--callers", "--search", "--symbols",
        "--expand", "--resources", "--asm", "--compare", "--list-languages", "--list-themes",
    ]  # fmt: skip


def answer(options: Options) -> int:
    """Returns the exit status."""
    if options.version or options.config_file:
        write(f"hlview {__version__}\n" if options.version else one_line(config_path()) + "\n")
        return 0
    asked = _questions(options)
    flags = [str(flag) for flag, _ in asked] + ["--outline"] * options.outline
    if len(flags) > 1:
        raise UsageError(f"{flags[0]} and {flags[1]} ask two things; ask one at a time")
    settings = settings_from(options)
    if settings.format == "svg":
        use_stored_libraries()
    if not asked:
        from hlview.cli.choose_mode import view

        return view(options.files or [], settings)
    flag, subject = asked[0]
    return _mode(flag)(subject, options.files or [], settings)


def _questions(options: Options) -> list[tuple[Question, str]]:
    """Each mode that is asked for: its flag, and what it is asked about."""
    modes: dict[Question, list[str] | None] = {
        "--explain": options.explain,
        "--definition": options.definition,
        "--references": options.references,
        "--peek": options.peek,
        "--calls": options.calls,
        "--callers": options.callers,
        "--search": options.search,
        "--symbols": options.symbols,
        "--expand": options.expand,
        "--resources": [""] * options.resources,
        "--asm": [str(options.asm)] if options.asm else None,
        "--compare": [""] * options.compare,
        "--list-languages": [""] * options.list_languages,
        "--list-themes": [""] * options.list_themes,
    }
    return [(flag, subject) for flag, subjects in modes.items() for subject in subjects or ()]


def _mode(flag: Question) -> Mode:
    run: Mode
    match flag:
        case "--explain":
            from hlview.cli.explain import run
        case "--definition":
            from hlview.cli.print_definitions import run
        case "--references":
            from hlview.cli.print_references import run
        case "--peek":
            from hlview.cli.print_peek import run
        case "--calls":
            from hlview.cli.print_calls import run
        case "--callers":
            from hlview.cli.print_callers import run
        case "--search":
            from hlview.cli.print_matches import run
        case "--symbols":
            from hlview.cli.print_symbols import run
        case "--expand":
            from hlview.cli.print_expansion import run
        case "--resources":
            from hlview.cli.print_resources import run
        case "--asm":
            from hlview.cli.print_assembly import run
        case "--compare":
            from hlview.cli.compare_files import run
        case "--list-languages":
            from hlview.cli.list_languages import run
        case "--list-themes":
            from hlview.cli.list_themes import run
    return run
