import numpy as np
import pytest
from helpers import run, z
from scipy import stats
from sklearn.naive_bayes import GaussianNB

import defecteval as de


def test_zhang16(sides):
    Z = z(sides[1].X)
    W = (Z @ Z.T).clip(0) * (1 - np.eye(len(Z)))
    D = np.diag((W.sum(axis=1) + 1e-10) ** -0.5)
    v = D @ np.linalg.eigh(np.eye(len(Z)) - D @ W @ D)[1][:, 1]
    v *= 1 if Z[v > 0].sum(axis=1).mean() > Z[v < 0].sum(axis=1).mean() else -1
    scores, flagged = run("Zhang16", *sides)
    assert scores == pytest.approx(v, abs=1e-8) and (flagged == (v > 0)).all()


def test_zhang16_refuses_a_release_past_its_limit(sides, monkeypatch):
    monkeypatch.setenv("DEFECTEVAL_MAX_SPECTRAL_ROWS", "10")
    with pytest.raises(de.InputError, match="over the limit of 10"):
        run("Zhang16", *sides)


def test_cla_and_clami(sides):
    X = sides[1].X
    high = np.median(X, axis=0) < X
    K = high.sum(axis=1)
    label = np.median(list(set(K))) < K
    scores, flagged = run("CLA", *sides)
    assert (stats.rankdata(scores) == stats.rankdata(K)).all() and (flagged == label).all()

    violations = [sum(column != label) for column in high.T]
    metrics = [m for m, count in enumerate(violations) if count == min(violations)]
    rows = [r for r in range(len(X)) if (high[r, metrics] == label[r]).all()]
    expected = GaussianNB().fit(X[rows][:, metrics], label[rows]).predict_proba(X[:, metrics])[:, 1]
    assert run("CLAMI+NaiveBayes", *sides)[0] == pytest.approx(expected)
