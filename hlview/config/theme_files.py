"""Which themes there are, and where their files lie."""

from __future__ import annotations

import os

from hlview.base.user_folders import config_folder
from hlview.errors import UsageError, suggestion

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
# A wheel has the themes inside the package; a checkout has them beside it.
OWN_FOLDER = os.path.join(
    _PACKAGE if os.path.isdir(os.path.join(_PACKAGE, "themes")) else os.path.dirname(_PACKAGE), "themes"
)


def theme_folders() -> tuple[str, str]:
    return os.path.join(config_folder(), "themes"), OWN_FOLDER


def own_theme_names() -> list[str]:
    """The themes that are files: ours, then the user's."""
    folders = filter(os.path.isdir, reversed(theme_folders()))
    names = (
        file.removesuffix(".toml")
        for folder in folders
        for file in sorted(os.listdir(folder))
        if file.endswith(".toml")
    )
    return list(dict.fromkeys(names))


def theme_names() -> list[str]:
    from pygments.styles import get_all_styles

    return list(dict.fromkeys((*own_theme_names(), *sorted(get_all_styles()))))


def theme_named(name: str) -> str:
    """The theme's own spelling of a name, which may be in any case, and with spaces for hyphens."""
    if name == "auto" or theme_file(name, "", ()):
        return name
    names = ["auto", *theme_names()]
    found = next((each for each in names if each.lower() == name.lower().replace(" ", "-")), None)
    if found is None:
        raise UsageError(f"unknown theme '{name}'{suggestion(name, names) or '; --list-themes shows them all'}")
    return found


def theme_file(name: str, beside: str, heirs: tuple[str, ...]) -> str | None:
    """A user's theme hides ours of the same name, except from itself."""
    paths = [os.path.join(folder, name + ".toml") for folder in theme_folders()]
    if name.endswith(".toml"):
        paths = [os.path.join(beside, os.path.expanduser(name))]
    return next((path for path in paths if path not in heirs and os.path.isfile(path)), None)
