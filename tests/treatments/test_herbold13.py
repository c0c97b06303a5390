import numpy as np
import pytest
from helpers import logistic, run
from sklearn.preprocessing import minmax_scale

import defecteval as de
from defecteval.learners import LogisticClassifier


@pytest.mark.parametrize(("keep", "n"), [(2, 2), (0.5, 3), (30, 6)])
def test_herbold13(keep, n, sides):
    train, test = sides
    scaled = [minmax_scale(X) for X in (*(train.X[train.release == r] for r in range(6)), test.X)]
    described = minmax_scale([[*X.mean(axis=0), *X.std(axis=0, ddof=1)] for X in scaled])
    nearest = np.isin(train.release, np.linalg.norm(described[:-1] - described[-1], axis=1).argsort()[:n])
    model = logistic().set_params(logisticregression__class_weight="balanced")
    expected = model.fit(np.vstack(scaled[:-1])[nearest], train.y[nearest]).predict_proba(scaled[-1])[:, 1]
    technique = de.Technique(de.treatments.Herbold13(keep), LogisticClassifier(5e7))
    assert run(technique, train, test)[0] == pytest.approx(expected, abs=1e-5)
