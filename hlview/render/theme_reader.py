"""Reads themes: TOML files with a palette, inheritance and dotted fallback, or styles from Pygments."""

from __future__ import annotations

import os

from hlview.config.theme_files import OWN_FOLDER, theme_file, theme_names
from hlview.config.toml_files import flattened, read_toml
from hlview.errors import UsageError, suggestion
from hlview.render.theme import INTERFACE, Theme
from hlview.syntax.engine.kinds import CLASSES

_STYLED = sorted({*CLASSES, "asm", "gpu"})
_KEYS = ("description", "inherits", "appearance", "palette", "styles", "interface")
_DEEPEST = 20


def read_theme(name: str) -> Theme:
    theme = Theme(name)
    _apply(theme, name, "", ())
    return theme


def _apply(theme: Theme, name: str, beside: str, heirs: tuple[str, ...]) -> None:
    path = theme_file(name, beside, heirs)
    if path is None:
        from hlview.render.pygments_styles import apply_pygments_style

        if heirs and (theme_file(name, beside, ()) or name not in theme_names()):
            problem = "goes round in a circle" if theme_file(name, beside, ()) else f"unknown theme '{name}'"
            raise UsageError(f"{heirs[-1]}: 'inherits': {problem}")
        apply_pygments_style(theme, name, lambda base: _apply(theme, os.path.join(OWN_FOLDER, base + ".toml"), "", ()))
        return
    data = read_toml(path)
    for key, value in data.items():
        if key not in _KEYS:
            raise UsageError(f"{path}: unknown key '{key}'{suggestion(key, _KEYS)}")
        if key in _KEYS[:3] and not isinstance(value, str):
            raise UsageError(f"{path}: '{key}' must be a string")
    if len(heirs) > _DEEPEST:
        raise UsageError(f"{path}: 'inherits': more than {_DEEPEST} themes deep")
    if "inherits" in data:
        _apply(theme, str(data["inherits"]), os.path.dirname(path), (*heirs, path))
    theme.description = str(data.get("description", ""))
    theme.appearance = str(data.get("appearance", theme.appearance))
    if theme.appearance not in ("dark", "light", "any"):
        raise UsageError(f"{path}: 'appearance' must be dark, light or any")
    _add_palette(theme, path, data.get("palette", {}))
    for section, table, names in (("styles", theme.styles, _STYLED), ("interface", theme.interface, INTERFACE)):
        for key, style in flattened(data.get(section, {}), path, section).items():
            if key not in names:
                raise UsageError(f"{path}: unknown key '{section}.{key}'{suggestion(key, names)}")
            if not isinstance(style, str):
                raise UsageError(f"{path}: '{section}.{key}' must be a string such as \"bold red on black\"")
            table[key], theme.origins[f"{section}.{key}"] = style, path


def _add_palette(theme: Theme, path: str, table: object) -> None:
    for name, value in flattened(table, path, "palette").items():
        colours = value if isinstance(value, list) else [value, value]
        if len(colours) != 2 or not all(isinstance(colour, str) and len(colour.split()) == 1 for colour in colours):
            raise UsageError(f"{path}: 'palette.{name}' must be a colour, or two: for 24 bits and for 256 colours")
        theme.palette[name], theme.origins[f"palette.{name}"] = (str(colours[0]), str(colours[1])), path
