"""What the help says about one name."""

from hlview.structure.records import NamedTuple

SEPARATOR = "; "


class Explanation(NamedTuple):
    name: str
    language: str
    signature: str  # A line for each form. Empty for names that have none, such as constants.
    summary: str
    counterpart: str  # Such as "OpenCL: barrier(...); PTX: bar.sync", or empty.

    @property
    def counterparts(self) -> list[str]:
        return self.counterpart.split(SEPARATOR) if self.counterpart else []
