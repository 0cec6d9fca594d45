"""Chooses the theme and the colour depth for a run."""

from collections.abc import Callable

from hlview.base import terminal
from hlview.base.settings import Settings
from hlview.config.theme_files import theme_named
from hlview.render.look import Look
from hlview.render.themes import automatic_theme_name, load_theme


def look_for(settings: Settings, background: Callable[[], str | None]) -> Look:
    """`background` is called only if the theme depends on it."""
    is_document = settings.format in ("html", "svg")
    depth = terminal.TRUE_COLOUR if is_document else terminal.colour_depth()
    has_colour = settings.color != "never" if is_document else terminal.wants_colour(settings.color)
    if theme_named(settings.theme) != "auto":
        look = Look(load_theme(settings.theme), depth)  # Even without colour, so that a mistake is always reported.
        return look if has_colour else Look(None, depth)
    if not has_colour or settings.format == "json":
        return Look(None, depth)
    return Look(load_theme("dark" if is_document else automatic_theme_name(background(), depth)), depth)
