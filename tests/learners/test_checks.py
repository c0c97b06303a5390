import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

import defecteval as de
from defecteval.learners import ForestClassifier, LogisticClassifier, NaiveBayes, loo_forest, loo_logistic


@pytest.mark.parametrize("learn", [loo_forest, loo_logistic])
def test_bad_input_and_the_size_limit(learn, monkeypatch):
    with pytest.raises(de.InputError, match="'loc'.*missing"):
        learn(pd.DataFrame({"loc": [1, np.nan, 3]}), [0, 1, 0])
    with pytest.raises(de.InputError, match="one row for each"):
        learn([[1], [2]], [0, 1, 0])
    with pytest.raises(de.InputError, match="DEFECTEVAL_MAX_LOO_ROWS"):
        learn(np.zeros((50_001, 1)), np.arange(50_001) % 2)
    monkeypatch.setenv("DEFECTEVAL_MAX_LOO_ROWS", "60000")
    assert learn(np.zeros((50_001, 1)), np.arange(50_001) < 9, *[1] * (learn is loo_forest)).max() < 0.01


@parametrize_with_checks(
    [LogisticClassifier(), NaiveBayes(), ForestClassifier(10)],
    expected_failed_checks=lambda model: (
        {"check_sample_weight_equivalence_on_dense_data": "it draws rows"}
        if type(model) is ForestClassifier
        else {}
    ),
)
def test_the_learners_are_scikit_learn_estimators(estimator, check):
    check(estimator)
