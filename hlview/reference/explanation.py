"""What the help says about one name."""

from typing import NamedTuple


class Explanation(NamedTuple):
    name: str
    language: str
    signature: str  # Empty for names that have none, such as constants.
    summary: str
    counterpart: str  # Such as "OpenCL: barrier(...); PTX: bar.sync", or empty.
