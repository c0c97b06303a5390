import numpy as np

from defecteval.metrics import rankings


def test_size_baselines():
    size = np.array([150, 40, 130, 10, 140, 120, 110, 100, 100, 100], dtype=float)
    down, up, one = (rank(size) for rank in (rankings.manual_down, rankings.manual_up, rankings.one))
    assert sorted(size[down > 0.5]) == [110, 120, 130, 140, 150] and sorted(size[up > 0.5]) == [
        10,
        40,
        100,
        100,
        100,
    ]
    assert size[np.argsort(-one)].tolist() == [140, 130, 120, 110, 100, 100, 100, 40, 10, 150]
    assert sorted(size[one > 0.5]) == [130, 140] and down[7] == down[8] == down[9]
