import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

from defecteval.learners import NaiveBayes


@pytest.mark.parametrize("weighted", [False, True])
def test_naive_bayes_is_scikit_learns(weighted, sides):
    train, test = sides
    weights = np.random.default_rng(0).random(len(train)) if weighted else None
    ours, theirs = (
        model.fit(train.X, train.y, weights).predict_proba(test.X) for model in (NaiveBayes(), GaussianNB())
    )
    assert ours == pytest.approx(theirs, abs=1e-9)
