"""Reads what `-D`, `-U` and `--arch` give."""

from collections.abc import Iterable

from hlview.base.patterns import pattern
from hlview.errors import UsageError

_NVIDIA = r"(?:sm_?|compute_)?([1-9]\d{1,2})([af]?)"
_AMD = r"gfx[1-9]\d{1,2}[\da-f](?::(?:sramecc|xnack)[-+]){0,2}"


def name_of(define: str) -> str:
    """The macro that `NAME`, `NAME=VALUE` or `NAME(a)=BODY` is about."""
    return define.partition("=")[0].partition("(")[0]


def as_definition(define: str) -> str:
    """What would follow `#define` to say the same."""
    head, equals, value = define.partition("=")
    return f"{head} {value if equals else 1}"


def check_defines(defines: Iterable[str]) -> None:
    for name in map(name_of, defines):
        if not name.isidentifier():
            raise UsageError(f"'{name}' is not a macro name")


def plain_arch(text: str) -> str | None:
    """`sm_90a` or `gfx90a`, however it was spelt."""
    if nvidia := pattern(_NVIDIA).fullmatch(text.lower()):
        return f"sm_{nvidia[1]}{nvidia[2]}"
    return text.lower() if pattern(_AMD).fullmatch(text.lower()) else None


def check_arch(text: str) -> str:
    if arch := plain_arch(text):
        return arch
    raise UsageError(f"'{text}' is not an architecture such as sm_80, sm_90a or gfx90a")
