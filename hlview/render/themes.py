"""Reads themes: TOML files with a palette, inheritance and dotted fallback, or styles from Pygments."""

from __future__ import annotations

import os

from hlview.base import terminal
from hlview.config.theme_files import OWN_FOLDER, own_theme_names, theme_file, theme_named, theme_names
from hlview.config.toml_files import flattened, read_toml
from hlview.errors import UsageError, suggestion
from hlview.syntax.engine.kinds import CLASSES

INTERFACE = (
    "canvas", "gutter", "gutter.current", "header", "highlight", "added", "added.sign", "added.word", "removed",
    "removed.sign", "removed.word", "modified.sign", "status", "status.accent", "status.error", "panel",
    "panel.selected", "match", "match.current", "selection", "cursor", "bracket",
)  # fmt: skip
_STYLED = sorted({*CLASSES, "asm", "gpu"})
_KEYS = ("description", "inherits", "appearance", "palette", "styles", "interface")
_ATTRIBUTES = ("bold", "dim", "italic", "underline", "reverse", "strike", "on", "not", "none")
_DEEPEST = 20


class Theme:
    """`styles` maps classes, and `interface` the names in INTERFACE, to styles in Rich's words."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.description = ""
        self.appearance = "any"  # The background that it is made for: dark, light or any.
        self.has_own_canvas = False
        self.styles: dict[str, str] = {}
        self.interface: dict[str, str] = {}
        # A colour at 24 bits, and at 256 colours.
        self.palette: dict[str, tuple[str, str]] = {}
        # The file that set each entry, for messages.
        self.origins: dict[str, str] = {}

    def resolved(self, depth: str) -> tuple[dict[str, str], dict[str, str]]:
        """A style for every class and for every part of the interface, with the palette's names replaced."""
        palette = {name: colours[depth != terminal.TRUE_COLOUR] for name, colours in self.palette.items()}

        def resolve(table: dict[str, str], name: str) -> str:
            while name and name not in table:
                name = name.rpartition(".")[0]
            return " ".join(palette.get(word, word) for word in table.get(name, "").split())

        return {name: resolve(self.styles, name) for name in CLASSES}, {
            name: resolve(self.interface, name) for name in INTERFACE
        }

    def check(self) -> None:
        """Raises an error that names the first word that is neither a colour nor an attribute."""
        from rich.color import ANSI_COLOR_NAMES, Color, ColorParseError
        from rich.errors import StyleSyntaxError
        from rich.style import Style

        def fail(key: str, problem: str) -> UsageError:
            return UsageError(f"{self.origins.get(key, self.name)}: '{key}': {problem}")

        def check_colour(key: str, word: str) -> None:
            try:
                Color.parse(word)
            except (ColorParseError, ValueError):
                raise fail(
                    key, f"unknown colour '{word}'{suggestion(word, (*self.palette, *_ATTRIBUTES, *ANSI_COLOR_NAMES))}"
                ) from None

        for name, colours in self.palette.items():
            for colour in colours:
                check_colour(f"palette.{name}", colour)
        for section, table in (("styles", self.styles), ("interface", self.interface)):
            for name, style in table.items():
                for word in style.split():
                    if word not in self.palette and word not in _ATTRIBUTES:
                        check_colour(f"{section}.{name}", word)
                try:
                    Style.parse(" ".join(self.palette.get(word, (word,))[0] for word in style.split()))
                except StyleSyntaxError as error:
                    raise fail(f"{section}.{name}", str(error)) from None


def automatic_theme_name(background: str | None, depth: str) -> str:
    return "ansi" if depth == terminal.SIXTEEN else background or "neutral"


__all__ = ["own_theme_names", "theme_names"]


def load_theme(name: str) -> Theme:
    name = theme_named(name)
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
