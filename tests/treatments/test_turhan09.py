import numpy as np
import pytest
from helpers import run
from scipy.spatial.distance import cdist
from sklearn.naive_bayes import GaussianNB

import defecteval as de
from defecteval.learners import NaiveBayes


@pytest.mark.parametrize(("k", "grain"), [(10, 1), (1, 1), (10, 60), (900, 1)])
def test_turhan09(k, grain, sides):
    train, test = (rows.replace(X=rows.X // grain) for rows in sides)  # coarse metrics tie often
    ours, theirs = np.log1p(test.X), np.log1p(train.X)
    distance = cdist(ours, theirs)
    near = (distance <= np.sort(distance)[:, [min(k, len(train)) - 1]] + 1e-12).any(axis=0)
    expected = GaussianNB().fit(theirs[near], train.y[near]).predict_proba(ours)[:, 1]
    technique = de.Technique(de.treatments.Turhan09(k), NaiveBayes())
    assert run(technique, train, test)[0] == pytest.approx(expected, abs=1e-6)
