import numpy as np
import pandas as pd
import pytest
from helpers import named
from sklearn import metrics as sk
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import defecteval as de
from defecteval.experiment import jobs
from defecteval.learners import C45Classifier

FIVE = ["Amasaki15", "Watanabe08", "CamargoCruz09", "Nam15", "Ma12"]


@pytest.mark.parametrize("learner", [C45Classifier(), make_pipeline(StandardScaler(), LogisticRegression())])
@pytest.mark.parametrize("name", FIVE)
def test_equals_one_plain_fit_per_evaluation(name, learner, small):
    splits, treatment = (
        de.splits.time_aware(small, "CC", bucket="1Y", windows=[2]),
        getattr(de.treatments, name)(),
    )
    expected = []
    for split in splits:
        for test in split.test:
            prepared = treatment.prepare(de.data.Training.of(split.train))
            train, X = treatment.adapt(prepared, test.with_metrics(prepared.metrics).X)
            weight = (
                "sample_weight" if isinstance(learner, C45Classifier) else "logisticregression__sample_weight"
            )
            score = clone(learner).fit(train.X, train.y, **{weight: train.weights}).predict_proba(X)[:, 1]
            expected.append(
                (
                    sk.f1_score(test.y, score > 0.5),
                    sk.roc_auc_score(test.y, score),
                    sk.matthews_corrcoef(test.y, score > 0.5),
                )
            )
    results = de.evaluate(splits, {name: de.Technique(treatment, learner)})
    assert results[["f1", "auc", "mcc"]].to_numpy() == pytest.approx(np.array(expected))


@pytest.mark.parametrize("name", FIVE[:4])
def test_fits_once_per_distinct_training_set(name, splits, monkeypatch):
    fits, fit = [], C45Classifier.fit
    monkeypatch.setattr(C45Classifier, "fit", lambda *arguments: fits.append(1) or fit(*arguments))
    results = de.evaluate(splits, {name: de.technique(name)})
    assert len(fits) == len({split.train for split in splits}) < len(results) / 5


def test_results_do_not_depend_on_workers_or_on_the_cache(splits, monkeypatch):
    techniques = {
        "forest": de.Technique(
            [de.treatments.Undersample(), de.treatments.CamargoCruz09()], RandomForestClassifier(3)
        )
    }
    techniques |= {"Ma12": de.technique("Ma12")}
    alone = de.evaluate(splits, techniques, n_jobs=1, cache=False)
    pd.testing.assert_frame_equal(alone, de.evaluate(splits, techniques, n_jobs=2, cache=False))
    monkeypatch.setattr(jobs, "WORTH_PROCESSES", 0)
    for _ in ("in processes", "from the cache"):
        pd.testing.assert_frame_equal(alone, de.evaluate(splits, techniques, n_jobs=2))
    assert not alone.equals(de.evaluate(splits, techniques, seed=1, n_jobs=1))


def test_a_model_that_raises_on_one_split_is_named(splits, small):
    class Fragile(GaussianNB):
        def predict_proba(self, X):
            if len(X) == len(small.releases[-1]):
                raise RuntimeError("out of luck")
            return super().predict_proba(X)

    with pytest.raises(
        de.DefectevalError,
        match="mine failed when trained on simulated.*tested on simulated.*RuntimeError: out of luck",
    ):
        de.evaluate(splits, {"mine": Fragile()})


def test_missing_values_reach_only_learners_that_accept_them(small):
    holed = de.splits.herbold_method(
        small.map(
            lambda r: r.take(np.arange(len(r)), X=np.where((r.X > 300) & (np.arange(8) == 4), np.nan, r.X))
        )
    )
    assert len(de.evaluate(holed, {"imputed": make_pipeline(SimpleImputer(), GaussianNB())})) == len(small)
    for learner in (GaussianNB(), de.learners.LogLogistic()):
        with pytest.raises(de.DefectevalError, match="missing in loc.*imputer"):
            de.evaluate(holed, {"plain": learner})


def test_infinite_values_name_the_release_and_the_column(small):
    endless = small.map(lambda r: r.take(np.arange(len(r)), X=np.where(np.arange(8) == 2, np.inf, r.X)))
    with pytest.raises(de.InputError, match="'rfc' of simulated-.*infinite"):
        de.evaluate(de.splits.herbold_method(endless), {"Watanabe08": de.technique("Watanabe08")})


def test_a_design_past_the_limits_is_refused_before_any_work(small, monkeypatch):
    rng = np.random.default_rng(0)
    dates = pd.Timestamp("2005") + pd.to_timedelta(rng.integers(0, 3650, 20_000), "D")
    commits = pd.DataFrame(
        {
            "project": rng.choice(list("abcde"), 20_000),
            "date": dates,
            "la": 1,
            "bug": rng.integers(0, 2, 20_000),
        }
    )
    with pytest.raises(de.InputError, match="longer buckets.*DEFECTEVAL_MAX_EVALUATIONS"):
        de.splits.time_aware(
            de.load_corpus(commits),
            de.splits.CONFIGURATIONS,
            bucket="1M",
            projects="mixed",
            labels="hindsight",
        )
    monkeypatch.setenv("DEFECTEVAL_MAX_SCORES", "1000")
    with pytest.raises(de.InputError, match="DEFECTEVAL_MAX_SCORES"):
        de.evaluate(de.splits.time_aware(small), named())
