"""Sends a call with options to its mode. Each mode is imported only when it is asked for."""

from __future__ import annotations

from hlview import __version__
from hlview.base.output import write
from hlview.base.settings import Settings
from hlview.base.stand_ins import one_line
from hlview.cli.choose_mode import view
from hlview.cli.option_values import settings_from
from hlview.config.files import config_path
from hlview.errors import UsageError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hlview.cli.options import Options


def answer(options: Options) -> int:
    """Returns the exit status."""
    if options.version or options.config_file:
        write(f"hlview {__version__}\n" if options.version else one_line(config_path()) + "\n")
        return 0
    asked = _questions(options)
    flags = [flag for flag, _, _ in asked] + ["--outline"] * options.outline
    if len(flags) > 1:
        raise UsageError(f"{flags[0]} and {flags[1]} ask two things; ask one at a time")
    settings = settings_from(options)
    if not asked:
        return view(options.files or [], settings)
    _, module, subject = asked[0]
    return _run_mode(module, subject, options.files or [], settings)


def _questions(options: Options) -> list[tuple[str, str, str]]:
    """Each mode that is asked for: its flag, its file in this folder, and what it is asked about."""
    modes = {
        "--explain": ("explain", options.explain),
        "--definition": ("print_definitions", options.definition),
        "--references": ("print_references", options.references),
        "--peek": ("print_peek", options.peek),
        "--calls": ("print_calls", options.calls),
        "--callers": ("print_callers", options.callers),
        "--search": ("print_matches", options.search),
        "--symbols": ("print_symbols", options.symbols),
        "--expand": ("print_expansion", options.expand),
        "--resources": ("print_resources", [""] * options.resources),
        "--asm": ("print_assembly", [str(options.asm)] if options.asm else None),
        "--compare": ("compare_files", [""] * options.compare),
        "--list-languages": ("list_languages", [""] * options.list_languages),
        "--list-themes": ("list_themes", [""] * options.list_themes),
    }
    return [(flag, module, subject) for flag, (module, subjects) in modes.items() for subject in subjects or ()]


def _run_mode(module: str, subject: str, paths: list[str], settings: Settings) -> int:
    from importlib import import_module

    mode = import_module(f"hlview.cli.{module}")
    status: int = mode.run(subject, paths, settings)
    return status
