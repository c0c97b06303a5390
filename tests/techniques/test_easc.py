import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import GaussianNB

import defecteval as de
from defecteval.data import Training


def test_easc_has_one_order_for_auc_and_another_for_effort(small):
    (split, *_) = splits = de.splits.herbold_method(small)
    train, (test,) = Training.of(split.train), split.test
    p = GaussianNB().fit(train.X, train.y).predict_proba(test.X)[:, 1]
    in_order, by_effort = (
        stats.rankdata(value) + len(p) * (p > 0.5) for value in (p * test.size, p / (test.size + 1))
    )
    found = de.evaluate(splits, {"EASC": de.technique("EASC")}, measures=["auc", "popt"]).iloc[0]
    assert found.auc == pytest.approx(roc_auc_score(test.y, in_order)) and found.tp + found.fp == sum(p > 0.5)
    assert found.popt == pytest.approx(
        de.metrics.measure("popt", test.defects, by_effort, test.size, ranking=True)
    )
