import numpy as np
from sklearn.svm import LinearSVC

import defecteval as de


def test_platt_scaling_gives_probabilities_in_the_same_order(small):
    X, y = np.log1p(small.releases[0].X), small.releases[0].y
    scaled = de.learners.platt_scaled(LinearSVC(random_state=0)).fit(X, y).predict_proba(X)[:, 1]
    assert de.metrics.auc(y, scaled) == de.metrics.auc(
        y, LinearSVC(random_state=0).fit(X, y).decision_function(X)
    )
    assert 0 < scaled.min() < scaled.max() < 1
