"""The keys of a configuration file, and the checks of their values."""

import os
from collections.abc import Callable

from hlview.base.settings import CHOICES, MOST_TABS, Settings, parse_style
from hlview.config.theme_files import theme_named
from hlview.config.toml_files import flattened, read_toml
from hlview.errors import UsageError, suggestion
from hlview.source.reader import encoding_named
from hlview.structure.preprocessor.given import check_arch, check_defines
from hlview.syntax.languages.registry import language_named

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    T = TypeVar("T")

# A project's file comes with its source, from anyone. So it says what words mean, and nothing about what to run.
_PROJECT_KEYS = ("words", "qualifiers", "defines", "arch", "include", "languages")
_USER_KEYS = (
    "theme", "style", "color", "tabs", "wrap", "paging", "pager", "mouse", "context", "keep_screen", "encoding",
    "compiler_flags", "compile_timeout", *_PROJECT_KEYS,
)  # fmt: skip
_SECTION_OF_CLASS = {
    **{
        name: name
        for name in ("keyword", "type", "type.builtin", "constant", "macro", "attribute", "gpu.qualifier", "gpu.index")
    },
    **{f"gpu.memory{space}": f"gpu.memory{space}" for space in ("", ".global", ".shared", ".constant", ".private")},
    **{name: name + "()" for name in ("function.builtin", "function.api", "gpu.sync", "gpu.warp", "gpu.atomic")},
}
_SECTION_OF_QUALIFIER = {name: name + "-qualifier" for name in ("kernel", "device", "host", "host-device")}


def settings_in(path: str, is_of_project: bool) -> Settings:
    allowed = _PROJECT_KEYS if is_of_project else _USER_KEYS
    values: dict[str, object] = {}
    words: dict[str, str] = {}
    for key, value in read_toml(path).items():
        if key not in allowed:
            hint = (
                f"; a project's file takes only {', '.join(allowed)}" if key in _USER_KEYS else suggestion(key, allowed)
            )
            raise UsageError(f"{path}: unknown key '{key}'{hint}")
        if key in ("words", "qualifiers"):
            sections = _SECTION_OF_CLASS if key == "words" else _SECTION_OF_QUALIFIER
            for name, members in flattened(value, path, key).items():
                if name not in sections:
                    raise UsageError(f"{path}: unknown key '{key}.{name}'{suggestion(name, sections)}")
                words |= dict.fromkeys(_checked(path, f"{key}.{name}", members, _names), sections[name])
        elif key == "languages":
            patterns = flattened(value, path, key)
            values[key] = {glob: _checked(path, f"{key}.{glob}", name, _language) for glob, name in patterns.items()}
        elif key == "include":
            folders = _checked(path, key, value, _texts)
            values[key] = tuple(os.path.abspath(os.path.join(os.path.dirname(path), folder)) for folder in folders)
        else:
            values[key] = _checked(path, key, value, _READERS[key])
    return Settings(**values, words=words)


def _checked(path: str, key: str, value: object, read: Callable[[object], "T"]) -> "T":
    try:
        return read(value)
    except UsageError as error:
        raise UsageError(f"{path}: '{key}': {error}") from None


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise UsageError("must be a string")
    return value


def _texts(value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(item, str) and "\0" not in item for item in value):
        raise UsageError("must be a list of strings")
    return tuple(value)


def _names(value: object) -> tuple[str, ...]:
    for name in _texts(value):
        if not name.isidentifier():
            raise UsageError(f"'{name}' is not a name")
    return _texts(value)


def _one_of(key: str) -> Callable[[object], object]:
    def read(value: object) -> object:
        if value not in CHOICES[key]:
            raise UsageError(f"must be one of {', '.join(CHOICES[key])}")
        return value

    return read


def _flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise UsageError("must be true or false")
    return value


def _number(least: int, most: int) -> Callable[[object], object]:
    def read(value: object) -> object:
        if type(value) is not int or not least <= value <= most:
            raise UsageError(f"must be a number from {least} to {most}")
        return value

    return read


def _encoding(value: object) -> str:
    encoding_named(_text(value))
    return _text(value)


def _language(value: object) -> str:
    return language_named(_text(value)).name


def _theme(value: object) -> str:
    return theme_named(_text(value))


def _defines(value: object) -> tuple[str, ...]:
    check_defines(_texts(value))
    return _texts(value)


def _arch(value: object) -> str:
    check_arch(_text(value))
    return _text(value)


_READERS: dict[str, Callable[[object], object]] = {
    "theme": _theme, "style": lambda value: parse_style(_text(value)), "tabs": _number(0, MOST_TABS), "pager": _text,
    "mouse": _flag, "context": _flag, "keep_screen": _flag, "compiler_flags": _texts,
    "compile_timeout": _number(1, 86_400),
    "encoding": _encoding, "defines": _defines, "arch": _arch, **{key: _one_of(key) for key in CHOICES},
}  # fmt: skip
