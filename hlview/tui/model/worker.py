"""The process that scans for the pager.

A thread would not do: a pattern holds Python's lock for as long as it runs, and some Pygments lexers run for seconds.
In come a name and settings, then chunks, then None. Out go the messages below, all pickled.
"""

import gc
import os
import pickle
import sys
from contextlib import suppress

from hlview.errors import HlviewError
from hlview.project.reading import highlighter_for
from hlview.project.stamping import included_macros
from hlview.structure.fact_reader import FactReader

# Each is handled by the `_on_…` method of `Scan` that has its name.
PAINTED = "painted"  # The language's name and title, and the kinds of the next lines.
NOTES = "notes"  # What a diff says about its own lines.
FACTS = "facts"  # What is new among the symbols, regions and includes. They come before their lines' kinds.
NOTICE = "notice"  # Something that the user should know, such as a missing header.
FAILED = "failed"  # Why.


def main() -> None:
    gc.set_threshold(100_000)
    os.nice(3)
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        try:
            _scan()
        except HlviewError as error:
            _send(FAILED, str(error))


def _send(*message: object) -> None:
    sys.stdout.buffer.write(pickle.dumps(message))
    sys.stdout.buffer.flush()


def _scan() -> None:
    name, settings = pickle.load(sys.stdin.buffer)
    highlighter = highlighter_for(name, settings, use_database=True, report=lambda notice: _send(NOTICE, notice))
    reader = FactReader(name, included_macros(name, settings))
    for block in highlighter.spans(iter(lambda: pickle.load(sys.stdin.buffer), None)):
        language = highlighter.language
        if not (language.is_diff or language.is_tool_output):
            _send(FACTS, reader.add(block))
        if notes := getattr(block, "notes", None):
            _send(NOTES, notes)
        _send(PAINTED, language.name, language.title, block.painted())
    _send(FACTS, reader.finish())
