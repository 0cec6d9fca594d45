"""`NamedTuple`, `Protocol` and `Generic` without `typing`, whose import would add a tenth to a small outline.

`collections.namedtuple` would add as much again, to load and to compile each record's constructor. A test holds that
these records behave as its do.
"""

from hlview.base.cache import remember

__all__ = ["Generic", "NamedTuple", "Protocol"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Generic, NamedTuple, Protocol
else:
    from collections import _tuplegetter

    class _Fields(tuple):
        __slots__ = ()
        _make = classmethod(tuple.__new__)

        def _replace(self, /, **changes):
            record = self._make(map(changes.pop, self._fields, self))
            if changes:
                raise ValueError(f"unknown fields: {list(changes)}")
            return record

        def _asdict(self):
            return dict(zip(self._fields, self, strict=True))

        def __getnewargs__(self):
            return tuple(self)

        def __repr__(self):
            return f"{type(self).__name__}({', '.join(map('{}={!r}'.format, self._fields, self))})"

    class _Record(type):
        def __new__(cls, name, _bases, body):
            fields = tuple(type(name, (), body).__annotations__)
            source = "lambda _class, {0}: _new(_class, ({0},))".format(", ".join(fields))
            code = remember(source, lambda: compile(source, "<record>", "eval"), made_from=[__file__])
            new = eval(code, {"_new": tuple.__new__})
            new.__defaults__ = tuple(body[field] for field in fields if field in body)
            getters = {field: _tuplegetter(index, None) for index, field in enumerate(fields)}
            special = {"__slots__": (), "__new__": new, "_fields": fields, "__match_args__": fields}
            return type(name, (_Fields,), body | getters | special)

    NamedTuple = type.__new__(_Record, "NamedTuple", (), {})
    Protocol = object  # Only the type checker has a use for one.

    class Generic:
        def __class_getitem__(cls, _):
            return cls
