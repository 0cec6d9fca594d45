"""`--callers`: the tree of what calls a function."""

from hlview.base.settings import Settings
from hlview.cli.lookups import Lookup, look_up, subject_of
from hlview.cli.print_calls import call_json, call_row
from hlview.project.callers import callers


def run(subject: str, paths: list[str], settings: Settings) -> int:
    what = subject_of(subject)

    def answer(lookup: Lookup) -> int:
        return lookup.show(
            callers(lookup.codebase, what),
            lambda call: call_row(call, call.file, call.line),
            call_json,
            f"no function '{subject}'",
        )

    return look_up(paths, settings, answer, what)
