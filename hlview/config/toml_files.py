"""Reads the TOML files that hold themes and configuration."""

import os

from hlview.base.cache import remember
from hlview.errors import InputError, UsageError
from hlview.source.reader import Input

_LARGEST = 1 << 20
# A file with one of these keys is parsed each time, so that the cache never holds its values.
_MAY_HOLD_SECRETS = ("defines", "compiler_flags", "pager =", "pager=")


def read_toml(path: str) -> dict[str, object]:
    if os.path.getsize(path) > _LARGEST:
        raise UsageError(f"{path}: larger than the limit of {_LARGEST >> 20} MB")
    try:
        text = "".join(Input(path).chunks())
    except InputError as error:
        raise UsageError(f"{path}: {error}") from None
    if any(key in text for key in _MAY_HOLD_SECRETS):
        return _parse(text, path)
    return remember("toml:" + text, lambda: _parse(text, path), made_from=[__file__])


def _parse(text: str, path: str) -> dict[str, object]:
    import tomllib

    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise UsageError(f"{path}: {error}") from None
    except RecursionError:
        raise UsageError(f"{path}: nested too deeply") from None


def flattened(table: object, path: str, key: str) -> dict[str, object]:
    """A table's entries, with `a.b = 1` read the same as `"a.b" = 1`."""
    if not isinstance(table, dict):
        raise UsageError(f"{path}: '{key}' must be a table")
    flat: dict[str, object] = {}
    waiting: list[tuple[str, object]] = list(reversed(table.items()))
    while waiting:
        name, value = waiting.pop()
        if isinstance(value, dict):
            waiting += [(f"{name}.{inner}", item) for inner, item in reversed(value.items())]
        else:
            flat[name] = value
    return flat
