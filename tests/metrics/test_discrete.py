import numpy as np
import pytest

from defecteval import metrics as m


def test_mcc_of_large_counts_does_not_overflow():
    assert m.Confusion(*np.array([[3], [1], [3], [1]]) * 10**6).mcc == pytest.approx([0.5])
