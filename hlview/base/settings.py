"""Everything that options, the environment and configuration files decide, in one object."""

from __future__ import annotations

import os
from collections.abc import Mapping

from hlview.base.terminal import STDOUT
from hlview.errors import UsageError, suggestion

# First and last line number, both included.
LineRange = tuple[int, int]
NO_END = 1 << 62
MOST_TABS = 32

CHOICES = {
    "color": ("auto", "always", "never"),
    "paging": ("auto", "always", "never"),
    "wrap": ("auto", "never", "character"),
    "format": ("ansi", "json", "html", "svg"),
}
_DECORATIONS = ("numbers", "header", "changes")
# bat's other components are accepted, so that its command lines work, and draw nothing.
_STYLES = {
    "plain": (), "full": _DECORATIONS, "default": _DECORATIONS, "auto": (), "header-filename": ("header",),
    "header-filesize": (), "grid": (), "rule": (), "snip": (), **{name: (name,) for name in _DECORATIONS},
}  # fmt: skip


class Settings:
    """The class attributes are the defaults. A dataclass would add a quarter to start-up."""

    language: str | None = None
    file_name: str | None = None
    encoding = "utf-8"

    format = "ansi"
    color = "auto"
    theme = "auto"
    style: frozenset[str] | None = None
    tabs: int | None = None
    wrap = "auto"
    terminal_width: int | None = None
    highlighted: tuple[LineRange, ...] = ()
    side_by_side = False

    ranges: tuple[LineRange, ...] = ()
    kernels: tuple[str, ...] = ()
    hide_inactive = False
    only: tuple[str, ...] = ()
    outline = False
    lessopen = False

    paging = "auto"
    pager: str | None = None
    interactive = False
    mouse = True
    context = True
    keep_screen = False

    arch: str | None = None
    defines: tuple[str, ...] = ()
    undefines: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    compile_commands: str | None = None
    exact = False

    # For compiling. `archs` has every `--arch`, of which `arch` is the last.
    archs: tuple[str, ...] = ()
    block: int | None = None
    compile_timeout = 300
    compiler_flags: tuple[str, ...] = ()
    # A word's section in the vocabulary, and a file-name pattern's language.
    words: Mapping[str, str] = {}
    languages: Mapping[str, str] = {}

    def __init__(self, **values: object) -> None:
        for name, value in values.items():
            getattr(Settings, name)
            setattr(self, name, value)

    def but(self, **values: object) -> Settings:
        return Settings(**vars(self) | values)

    def shows(self, decoration: str) -> bool:
        return self.style is not None and decoration in self.style


def parse_style(text: str, before: frozenset[str] | None = None) -> frozenset[str]:
    """As in bat, a list in which every name has a sign changes the style `before`, and any other replaces it."""
    chosen = set(before or ()) if all(part.strip().startswith(("+", "-")) for part in text.split(",")) else set()
    for part in text.split(","):
        name = part.strip().lstrip("+-")
        if name == "auto" and os.isatty(STDOUT):
            name = "default"
        if name not in _STYLES:
            raise UsageError(f"unknown style '{name}'{suggestion(name, _STYLES)}")
        chosen = chosen.difference(_STYLES[name]) if part.strip().startswith("-") else chosen.union(_STYLES[name])
    return frozenset(chosen)


def in_ranges(number: int, ranges: tuple[LineRange, ...]) -> bool:
    return bool(ranges) and any(first <= number <= last for first, last in ranges)
