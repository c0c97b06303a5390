import pytest
from helpers import Spy, predicted, scaled
from sklearn.model_selection import GridSearchCV, KFold, cross_validate

import defecteval as de
from defecteval import metrics as m
from defecteval.data import Training
from defecteval.metrics.table import Measure
from defecteval.treatments import Amasaki15


def test_scorers_tune_for_effort(small):
    release, folds = small.releases[0], KFold(3)
    X, y, model = release.frame(), release.y, de.learners.LogLogistic()
    scoring = {
        "popt": de.scorer("popt", size="loc"),
        "ifa": de.scorer("ifa", size=4),
        "auc": de.scorer("auc"),
        "theirs": "roc_auc",
    }
    scores = cross_validate(model, X, y, cv=folds, scoring=scoring)
    train, test = next(folds.split(X))
    curve = m.AlbergCurve(
        y[test], model.fit(X.iloc[train], y[train]).predict_proba(X.iloc[test])[:, 1], release.size[test]
    )
    assert (scores["test_popt"][0], scores["test_ifa"][0]) == (curve.popt(), -curve.ifa())
    assert scores["test_auc"] == pytest.approx(scores["test_theirs"])
    search = GridSearchCV(model, {"C": [1e-4, 1.0]}, scoring=scoring["popt"], cv=folds).fit(X, y)
    assert search.cv_results_["mean_test_score"][1] == pytest.approx(scores["test_popt"].mean())
    with pytest.raises(de.InputError, match="size="):
        de.scorer("popt")(model, X, y)


@pytest.mark.parametrize("size", [None, "loc", 4])
def test_a_scorer_sees_true_sizes_after_any_treatment(size, splits, monkeypatch):
    seen = []
    monkeypatch.setattr(Measure, "of", lambda measure, scored: seen.extend(scored.size) or 0)
    search = scaled(GridSearchCV(Spy(), {}, cv=2, scoring=de.scorer("popt", size=size)))
    predicted(splits, de.Technique(Amasaki15(), search))
    assert sorted(seen) == sorted(Amasaki15().prepare(Training.of(splits[0].train)).size)
    assert set(seen) <= {size for release in splits[0].train for size in release.size}
