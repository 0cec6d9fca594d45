"""Work that is shared between forks."""

import os
import signal

import pytest

from hlview.errors import HlviewError, InputError
from hlview.project.parallel import from_workers


def test_items_larger_than_a_pipe_come_back_in_order():
    items = [str(number) * 200_000 for number in range(7)]
    assert list(from_workers(str.encode, iter(items), most_ahead=3)) == list(map(str.encode, items))


def test_an_error_comes_after_the_results_before_it():
    def work(number):
        if number == 2:
            raise InputError("bad")
        return number

    results = from_workers(work, range(5), most_ahead=5)
    assert (next(results), next(results)) == (0, 1)
    with pytest.raises(InputError, match="bad"):
        next(results)


def test_a_killed_worker_is_reported():
    with pytest.raises(HlviewError, match="has stopped"):
        list(from_workers(lambda _: os.kill(os.getpid(), signal.SIGKILL), range(5), most_ahead=5))
