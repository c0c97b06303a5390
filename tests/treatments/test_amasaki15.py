import numpy as np
import pytest
from helpers import nearest_by_brute_force

from defecteval.data import Training
from defecteval.treatments import Amasaki15


def test_amasaki_filters_metrics_and_then_rows(small):
    train = Training.of(small.releases[:3])
    logs = np.log1p(train.X)
    scaled = (logs - logs.min(axis=0)) / np.ptp(logs, axis=0)
    metrics = nearest_by_brute_force(scaled.T)
    rows = nearest_by_brute_force(scaled[:, metrics])
    assert 0 < metrics.mean() < 1 and 0 < rows.mean() < 1
    assert pytest.approx(logs[rows][:, metrics]) == Amasaki15().prepare(train).X
    assert pytest.approx(logs) == Amasaki15(filters=False).prepare(train).X
