"""XGBoost, LightGBM and CatBoost themselves (`make test BOOSTERS=1`), and folds that know no later labels."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import predicted, scaled
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegressionCV
from sklearn.model_selection import GridSearchCV, TimeSeriesSplit, TunedThresholdClassifierCV
from sklearn.naive_bayes import GaussianNB

import defecteval as de
from defecteval.data import Training
from defecteval.treatments import Ma12

BOOSTERS = {
    "xgboost": ("XGB", {"n_estimators": 8, "subsample": 0.6}),
    "lightgbm": ("LGBM", {"n_estimators": 8, "subsample": 0.6, "subsample_freq": 1, "verbose": -1}),
    "catboost": (
        "CatBoost",
        {"n_estimators": 8, "verbose": 0, "allow_writing_files": False, "thread_count": 1},
    ),
}


@pytest.fixture(params=BOOSTERS)
def booster(request):
    library, (prefix, settings) = pytest.importorskip(request.param), BOOSTERS[request.param]
    return lambda kind="Classifier", **more: getattr(library, prefix + kind)(**settings, **more)


def scores(splits, technique, **options):
    return predicted(splits, technique, **options).scores().score.to_numpy()


def test_the_seed_reaches_a_booster_and_spares_its_own(booster, splits):
    train, (test,) = Training.of(splits[0].train), splits[0].test
    own = booster(random_state=3).fit(train.X, train.y.astype(int)).predict_proba(test.X)[:, 1]
    assert scores(splits, booster(), seed=3) == pytest.approx(own)
    assert scores(splits, booster(), seed=4) != pytest.approx(own)
    assert scores(splits, booster(random_state=3), seed=4) == pytest.approx(own)


@pytest.mark.parametrize(
    "nested",
    [
        lambda each: GridSearchCV(each, {}, cv=2),
        lambda each: GridSearchCV(scaled(each), {}, cv=de.TimeFolds(2)),
    ],
)
def test_weights_reach_a_booster_inside_a_search(nested, booster, splits):
    search = nested(booster(random_state=0))
    weighted = scores(splits, de.Technique(Ma12(), search))
    assert weighted == pytest.approx(scores(splits, de.Technique(Ma12(), search.estimator)))
    assert weighted != pytest.approx(scores(splits, search))


@pytest.mark.filterwarnings("error:Scoring failed")
def test_a_weighted_search_over_a_pipeline_scores_its_candidates(booster, splits):
    useless, useful = DummyClassifier(strategy="constant", constant=1), booster(random_state=0)
    search = GridSearchCV(scaled(useless), {"last": [useless, useful]}, cv=2)
    chosen, alone = (scores(splits, de.Technique(Ma12(), each)) for each in (search, scaled(useful)))
    assert chosen == pytest.approx(alone)


def test_a_booster_takes_any_names_and_as_a_regressor_learns_counts(booster, small):
    names = ("size [loc]", "a<b", "a b", "a_b", 'say "x"', "{x}", "x,y", "x:y")
    odd, plain = (
        de.splits.herbold_method(c)[:1] for c in (small.map(lambda r: replace(r, metrics=names)), small)
    )
    assert np.array_equal(scores(odd, booster()), scores(plain, booster()))
    assert set(predicted(plain, booster("Regressor")).scores().kind) == {"counts"}


LABELS = []


class Watching(GaussianNB):
    def fit(self, X, y, sample_weight=None):
        LABELS.append(np.asarray(y))
        return super().fit(X, y, sample_weight)


@pytest.mark.parametrize(
    "tuned",
    [
        GridSearchCV(Watching(), {}, cv=de.TimeFolds(2)),
        GridSearchCV(scaled(Watching()), {"last__var_smoothing": [1e-9]}, cv=TimeSeriesSplit(2)),
        scaled(TunedThresholdClassifierCV(Watching(), cv=de.TimeFolds(2))),
        de.Technique(Ma12(), GridSearchCV(Watching(), {}, cv=de.TimeFolds(2), scoring=de.scorer("popt"))),
    ],
)
def test_an_inner_fold_trains_on_the_labels_of_its_own_time(tuned):
    (commits,) = corpus = de.simulate_commits(n_projects=1, n_commits=1500)
    split = de.splits.time_aware(corpus)[-1]
    LABELS.clear()
    predicted([split], clone(tuned))
    *folds, final = sorted(LABELS, key=len)
    assert len(folds) == 2 and np.array_equal(final, commits.known[: len(final)] < split.moment)
    for labels in folds:
        known = commits.known[: len(labels)] < commits.dates[len(labels)]
        assert np.array_equal(labels, known) and labels.sum() < final[: len(labels)].sum()

    LABELS.clear()
    predicted(de.splits.time_aware(corpus, labels="hindsight")[-1:], clone(tuned))
    assert all(np.array_equal(labels, commits.y[: len(labels)]) for labels in LABELS)


def test_folds_that_cannot_have_labels_of_their_own_are_refused():
    splits = de.splits.time_aware(de.simulate_commits(n_projects=1))[-1:]
    with pytest.raises(de.DefectevalError, match="LogisticRegressionCV has one set of labels"):
        predicted(splits, LogisticRegressionCV(cv=de.TimeFolds(2)))
