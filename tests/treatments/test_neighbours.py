import tracemalloc

import numpy as np
import pytest
from helpers import nearest_by_brute_force

from defecteval.treatments import neighbours


@pytest.mark.parametrize("seed", range(12))
def test_nearest_neighbours_equal_brute_force(seed, monkeypatch):
    monkeypatch.setattr(neighbours, "BLOCK", 16)
    monkeypatch.setattr(neighbours, "SPAN", 33)
    rng = np.random.default_rng(seed)
    shape = (rng.choice([2, 34, 400]), rng.integers(1, 9))
    points = rng.integers(0, 7, shape) / 6 if seed % 2 else rng.random(shape) ** 6
    assert np.array_equal(neighbours.Neighbours(points).nearest_to_another(), nearest_by_brute_force(points))


def test_nearest_neighbours_need_no_quadratic_memory():
    points = np.random.default_rng(0).random((20_000, 4))
    tracemalloc.start()
    neighbours.Neighbours(points).nearest_to_another()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6  # all the distances would take 3.2 GB
