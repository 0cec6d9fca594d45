"""A theme by its name. Unless the user has themes, it comes from the start-up cache, already checked."""

import os

from hlview.base import terminal
from hlview.base.cache import PACKAGE, remember
from hlview.config.theme_files import OWN_FOLDER, theme_folders, theme_named
from hlview.render.theme import Theme

_READERS = "render/theme", "render/theme_reader", "render/pygments_styles", "config/toml_files"
_MADE_FROM = [OWN_FOLDER, *(f"{PACKAGE}/{name}.py" for name in _READERS)]


def automatic_theme_name(background: str | None, depth: str) -> str:
    return "ansi" if depth == terminal.SIXTEEN else background or "neutral"


def load_theme(name: str) -> Theme:
    name = theme_named(name)
    # Any theme of the user's may hide one that ours inherits.
    if name.endswith(".toml") or os.path.isdir(theme_folders()[0]):
        return _read(name)
    theme = Theme(name)
    vars(theme).update(remember("theme " + name, lambda: vars(_read(name)), _MADE_FROM))
    return theme


def _read(name: str) -> Theme:
    from hlview.render.theme_reader import read_theme

    return read_theme(name)
