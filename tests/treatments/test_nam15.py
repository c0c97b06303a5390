import pytest
from helpers import training

import defecteval as de
from defecteval.treatments import Nam15


def test_nam_relabels_and_keeps_the_metric_with_the_fewest_violations():
    X = [[1, 1, 1], [2, 2, 6], [3, 5, 2], [4, 3, 3], [5, 4, 4], [6, 6, 5]]
    # High cells per row: 0 1 1 1 3 3, so the last two rows are defective; each metric has one violation.
    kept = Nam15().prepare(training(X))
    assert (kept.metrics, kept.X[:, 0].tolist(), kept.y.tolist()) == (
        ("m0", "m1", "m2"),
        [1, 5, 6],
        [False, True, True],
    )
    with pytest.raises(de.CannotApply):
        Nam15().prepare(training([[1, 1], [1, 1], [1, 1]]))
