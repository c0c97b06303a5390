import numpy as np
import pytest
from helpers import TEST_ROWS, training, treated

import defecteval as de
from defecteval.data import Training
from defecteval.treatments import CamargoCruz09, Watanabe08


@pytest.mark.parametrize("lower", [False, True])
def test_camargo_cruz_aligns_the_medians_of_logs(lower):
    train, test = treated(CamargoCruz09(lower), training([[1, 4, 0], [3, 8, 0], [9, 9, 1], [50, 2, 7]]))
    method = "lower" if lower else "linear"
    assert test == pytest.approx(np.log1p(TEST_ROWS))
    assert np.quantile(train.X, 0.5, axis=0, method=method) == pytest.approx(
        np.quantile(test, 0.5, axis=0, method=method)
    )


@pytest.mark.parametrize("treatment", [CamargoCruz09(), Watanabe08("training")])
def test_moving_a_shift_to_the_test_side_gives_the_same_tree_scores(treatment, small):
    prepared = treatment.prepare(Training.of(small.releases[:6]))
    test = small.releases[-1].X * [1, 1, 1, 1, 0, 1, 1, 1]
    ways = (treatment.adapt(prepared, test), treatment.adapt_test_side(prepared, test))
    direct, moved = (de.learners.C45Classifier().fit(train.X, train.y).predict_proba(X) for train, X in ways)
    assert direct == pytest.approx(moved) and len(np.unique(direct)) > 2
