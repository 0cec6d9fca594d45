"""Runs one call of the command, and turns its failures into a line and a status."""

from __future__ import annotations

import os

from hlview.base.ending import ENDING, handle_unless_ignored
from hlview.base.light_imports import signal
from hlview.base.output import OutputError, complain
from hlview.config.files import load_settings
from hlview.errors import HlviewError


def run_as_process(arguments: list[str]) -> int:
    """As `run`, and takes charge of ctrl+c for as long as the process lives."""
    handle_unless_ignored([signal.SIGINT], ENDING.on_signal)
    return run(arguments)


def run(arguments: list[str]) -> int:
    """Returns the exit status."""
    try:
        return ENDING.run(lambda: _answer(arguments))
    except HlviewError as error:
        complain(str(error))
        return error.status
    except OutputError as error:
        if error.args:
            complain(str(error))
        return int(bool(error.args))
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error.strerror))
        return 1
    except MemoryError:
        complain("out of memory")
        return 1


def _answer(arguments: list[str]) -> int:
    has_options = any(argument.startswith("-") and argument != "-" for argument in arguments)
    if not has_options and "_HLVIEW_COMPLETE" not in os.environ:
        from hlview.cli.choose_mode import view

        return view(arguments, load_settings())
    from hlview.cli.command_line import read_options
    from hlview.cli.questions import answer

    options = read_options(arguments)
    return options if isinstance(options, int) else answer(options)
