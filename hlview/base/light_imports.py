"""What `signal` and `hashlib` pass on from modules that Python has built in. Importing either would take 3 ms."""

__all__ = ["blake2b", "signal"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal
    from hashlib import blake2b
else:
    import _signal as signal  # The same functions and numbers, without the enumerations.

    def blake2b(*arguments, **options):
        from _blake2 import blake2b

        return blake2b(*arguments, **options)
