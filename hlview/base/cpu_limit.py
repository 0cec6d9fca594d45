"""A limit on processor time."""

from hlview.base.light_imports import signal


class CpuLimit:
    """Raises TimeoutError in a `with` block, even inside a pattern. Only the main thread can be limited."""

    def __init__(self, seconds: float) -> None:
        self._seconds = max(seconds, 0.001)
        self._applies = True

    def __enter__(self) -> None:
        def expire(*_: object) -> None:
            raise TimeoutError

        try:
            self._handler = signal.signal(signal.SIGVTALRM, expire)
            signal.setitimer(signal.ITIMER_VIRTUAL, self._seconds)
        except ValueError:
            self._applies = False

    def __exit__(self, *_: object) -> None:
        if self._applies:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            signal.signal(signal.SIGVTALRM, self._handler)
