"""`NamedTuple` and `Protocol` without `typing`, whose import would add a tenth to a small file's outline."""

from collections import namedtuple

__all__ = ["NamedTuple", "Protocol"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NamedTuple, Protocol
else:

    class _Record(type):
        def __new__(cls, name, _bases, body):
            fields = type(name, (), body).__annotations__
            record = namedtuple(name, fields, defaults=[body[field] for field in fields if field in body])
            for key in body.keys() - fields.keys():
                setattr(record, key, body[key])
            return record

    NamedTuple = type.__new__(_Record, "NamedTuple", (), {})
    Protocol = object  # Only the type checker has a use for one.
