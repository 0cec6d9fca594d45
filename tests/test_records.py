"""Our quick records are as good as the standard library's."""

import pickle
import typing

import pytest

from hlview.structure.records import NamedTuple


class Ours(NamedTuple):
    name: str
    size: int = 3

    @property
    def double(self):
        return 2 * self.size


class Theirs(typing.NamedTuple):
    name: str
    size: int = 3


@pytest.mark.parametrize("kind", [Ours, Theirs])
def test_a_record_is_a_named_tuple(kind):
    record = kind("a")
    assert record == kind(size=3, name="a") == kind._make(["a", 3]) == ("a", 3) and hash(record) == hash(("a", 3))
    assert (record.name, record._fields, record._asdict()) == ("a", ("name", "size"), {"name": "a", "size": 3})
    assert repr(record._replace(size=4)) == f"{kind.__name__}(name='a', size=4)"
    assert type(copy := pickle.loads(pickle.dumps(record))) is kind and copy == record
    for mistake in (kind, lambda: record._replace(other=1), lambda: setattr(record, "other", 1)):
        with pytest.raises((TypeError, ValueError, AttributeError)):
            mistake()


def test_a_record_keeps_its_methods():
    assert Ours("a").double == 6
