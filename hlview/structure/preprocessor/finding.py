"""What the preprocessor asks of whoever knows where a project's files are."""

from hlview.structure.preprocessor.header_names import HeaderName
from hlview.structure.preprocessor.headers import Header
from hlview.structure.records import NamedTuple, Protocol


class Library(NamedTuple):
    """A header of a toolkit or of the system, which need not be read. Its own macros start with `prefixes`."""

    prefixes: tuple[str, ...] = ()


class Missing(NamedTuple):
    why: str


class Headers(Protocol):
    def open(self, name: HeaderName, includer: str, line: int) -> Header | Library | Missing: ...

    def has(self, name: HeaderName, includer: str) -> bool | None: ...

    def report(self, includer: str, line: int, why: str) -> None: ...
