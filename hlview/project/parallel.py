"""Does the same work for many items on every core, and gives the results in order.

`concurrent.futures` takes longer to import than a small job does, and its workers outlive a parent that is killed.
"""

from __future__ import annotations

import os
import pickle
import select
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence

from hlview.base import cache
from hlview.base.forks import Fork, usable_cores
from hlview.errors import HlviewError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeVar

    Item = TypeVar("Item")
    Result = TypeVar("Result")

_MOST_WORKERS = 16
# How many results may wait behind a slow one.
_MOST_AHEAD = 1024
_SIZE_BYTES = 8


def in_order(
    work: Callable[[Item], Result], items: Sequence[Item], is_much: bool = True, most_ahead: int = _MOST_AHEAD
) -> Generator[Result, None, None]:
    """Like `map`. The workers are forks, so `work` may be a closure, but what it changes stays in the worker."""
    if not is_much or len(items) < 3 or usable_cores() < 2:
        yield from map(work, items)
        return
    yield work(items[0])  # The workers then inherit the patterns and words that this has loaded.
    yield from from_workers(lambda index: work(items[index]), range(1, len(items)), most_ahead, at_hand=2)


def from_workers(
    work: Callable[[Item], Result], items: Iterable[Item], most_ahead: int, at_hand: int = 1
) -> Iterator[Result]:
    """The same for items that are yet to come, which are pickled. Only small ones may be several `at_hand` for each.

    No more than `most_ahead` are taken before the result of the first is.
    """
    workers = _Workers(work, at_hand)
    try:
        given = wanted = 0
        for item in items:
            if not workers.are_at_hand():
                yield work(item)
                continue
            while given - wanted >= most_ahead or not workers.give(given, item):
                workers.await_results()
                while wanted in workers.results:
                    yield workers.result(wanted)
                    wanted += 1
            given += 1
        for index in range(wanted, given):
            yield workers.result(index)
        workers.dismiss()
    finally:
        workers.end()


class _Workers:
    """Each starts when an item finds the others busy."""

    def __init__(self, work: Callable[[Any], Any], at_hand: int) -> None:
        self.results: dict[int, Any] = {}
        self._work, self._at_hand = work, at_hand
        self._most = min(usable_cores(), _MOST_WORKERS) if usable_cores() > 1 else 0
        self._forks: list[Fork] = []
        self._requests: dict[int, int] = {}  # By the pipe that a worker answers on, the one that it listens to.
        self._idle: list[int] = []
        self._poll = select.poll()

    def are_at_hand(self) -> bool:
        """Starts one more if that would help. A user at the limit of processes has to do with those there are."""
        if len(self._forks) < self._most and not (self._idle and self._at_hand == 1):
            try:
                self._start()
            except OSError:
                self._most = len(self._forks)
        return bool(self._forks)

    def give(self, index: int, item: object) -> bool:
        if not self._idle:
            return False
        try:
            _send(self._requests[self._idle.pop()], (index, item))
        except OSError:
            raise _stopped() from None
        return True

    def await_results(self) -> None:
        for answers, _ in self._poll.poll():
            try:
                self.results.update([_received(answers)])
            except (EOFError, OSError):
                raise _stopped() from None
            self._idle.append(answers)

    def result(self, index: int) -> Any:
        while index not in self.results:
            self.await_results()
        if isinstance(result := self.results.pop(index), HlviewError):
            raise result
        return result

    def dismiss(self) -> None:
        """Lets each save the patterns that only workers need, or those would be compiled anew in every run."""
        for answers, requests in self._requests.items():
            try:
                _send(requests, None)
                os.read(answers, 1)
            except OSError:
                continue

    def end(self) -> None:
        self._close_pipes()
        for fork in self._forks:
            fork.end()

    def _start(self) -> None:
        (its_requests, requests), (answers, its_answers) = os.pipe(), os.pipe()
        self._requests[answers] = requests
        try:
            self._forks.append(Fork(lambda: self._serve(its_requests, its_answers)))
        finally:
            os.close(its_requests)
            os.close(its_answers)
        self._poll.register(answers, select.POLLIN)
        self._idle += [answers] * self._at_hand

    def _serve(self, requests: int, answers: int) -> None:
        """Runs in a worker, until it is dismissed or the parent has gone."""
        self._close_pipes()
        while request := _received(requests):
            index, item = request
            try:
                result = self._work(item)
            except HlviewError as error:
                result = error
            _send(answers, (index, result))
        cache.save()
        os.write(answers, b".")

    def _close_pipes(self) -> None:
        for descriptor in (*self._requests, *self._requests.values()):
            os.close(descriptor)


def _stopped() -> HlviewError:
    return HlviewError("a process that was reading the files has stopped, so this is not all")


def _send(descriptor: int, message: object) -> None:
    data = pickle.dumps(message)
    with open(descriptor, "wb", closefd=False) as pipe:
        pipe.writelines((len(data).to_bytes(_SIZE_BYTES), data))


def _received(descriptor: int) -> Any:
    return pickle.loads(_read(descriptor, int.from_bytes(_read(descriptor, _SIZE_BYTES))))


def _read(descriptor: int, size: int) -> bytearray:
    data, done = bytearray(size), 0
    while done < size:
        if not (count := os.readv(descriptor, [memoryview(data)[done:]])):
            raise EOFError
        done += count
    return data
