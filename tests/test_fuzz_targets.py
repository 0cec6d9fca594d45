"""Each target of `python -m tests.fuzz` on seeded bytes, with no need of atheris."""

import random

import pytest

from tests.fuzz.targets import TARGETS


@pytest.mark.parametrize("target", TARGETS, ids=lambda target: target.__name__)
def test_seeded_bytes(target):
    chance = random.Random(1)
    for _ in range(100):
        target(bytes(chance.randrange(chance.choice([0, 128, 128]), 256) for _ in range(chance.randrange(80))))
