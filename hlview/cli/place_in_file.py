"""Reads the place that `--expand` or `--peek` asks about."""

from hlview.base.output import complain
from hlview.base.settings import Settings
from hlview.errors import InputError, UsageError
from hlview.project.macro_view import MacroView
from hlview.source.places import Place, places_named
from hlview.source.reader import Input


def view_of_place(option: str, subject: str, paths: list[str], settings: Settings) -> tuple[MacroView, Place]:
    if paths:
        raise UsageError(f"{option} takes one place and no other file; repeat it for each place")
    if settings.format not in ("ansi", "json"):
        raise UsageError(f"{option} has no {settings.format} format")
    place = places_named([subject])[0]
    if not place.line and ":" in place.path and place.path == subject:
        raise InputError(f"{subject}: no such file or line")
    if not place.line:
        raise UsageError(f"{option} takes a place, such as kernel.cu:26")
    try:
        text = "".join(Input(place.path, settings.encoding).chunks())
    except InputError as error:
        raise InputError(f"{place.path}: {error}") from None
    view = MacroView(place.path, settings, text, report=complain)
    view.check_line(place.line)
    return view, place
