"""Finds the mistakes in a theme's styles, by asking Rich."""

from rich.color import ANSI_COLOR_NAMES, Color, ColorParseError
from rich.errors import StyleSyntaxError
from rich.style import Style

from hlview.errors import UsageError, suggestion
from hlview.render.theme import Theme

_ATTRIBUTES = ("bold", "dim", "italic", "underline", "reverse", "strike", "on", "not", "none")


def check_theme(theme: Theme) -> None:
    """Raises an error that names the first word that is neither a colour nor an attribute."""

    def fail(key: str, problem: str) -> UsageError:
        return UsageError(f"{theme.origins.get(key, theme.name)}: '{key}': {problem}")

    def check_colour(key: str, word: str) -> None:
        try:
            Color.parse(word)
        except (ColorParseError, ValueError):
            raise fail(
                key, f"unknown colour '{word}'{suggestion(word, (*theme.palette, *_ATTRIBUTES, *ANSI_COLOR_NAMES))}"
            ) from None

    for name, colours in theme.palette.items():
        for colour in colours:
            check_colour(f"palette.{name}", colour)
    for section, table in (("styles", theme.styles), ("interface", theme.interface)):
        for name, style in table.items():
            for word in style.split():
                if word not in theme.palette and word not in _ATTRIBUTES:
                    check_colour(f"{section}.{name}", word)
            try:
                Style.parse(" ".join(theme.palette.get(word, (word,))[0] for word in style.split()))
            except StyleSyntaxError as error:
                raise fail(f"{section}.{name}", str(error)) from None
