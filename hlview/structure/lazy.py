"""`cached_property` without `functools`, whose import would add a tenth to a small file's outline."""

__all__ = ["cached_property"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from functools import cached_property
else:

    class cached_property:
        def __init__(self, compute):
            self._compute = compute

        def __get__(self, instance, _):
            value = vars(instance)[self._compute.__name__] = self._compute(instance)
            return value
