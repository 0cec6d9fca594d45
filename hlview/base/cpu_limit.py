"""A limit on processor time."""

# What `signal` wraps. Importing that and `threading` would add a sixth to the wait for a first screen.
import _signal  # type: ignore[import-not-found,unused-ignore]


class CpuLimit:
    """Raises TimeoutError in a `with` block, even inside a pattern. Only the main thread can be limited."""

    def __init__(self, seconds: float) -> None:
        self._seconds = max(seconds, 0.001)
        self._applies = True

    def __enter__(self) -> None:
        def expire(*_: object) -> None:
            raise TimeoutError

        try:
            self._handler = _signal.signal(_signal.SIGVTALRM, expire)
            _signal.setitimer(_signal.ITIMER_VIRTUAL, self._seconds)
        except ValueError:
            self._applies = False

    def __exit__(self, *_: object) -> None:
        if self._applies:
            _signal.setitimer(_signal.ITIMER_VIRTUAL, 0)
            _signal.signal(_signal.SIGVTALRM, self._handler)
