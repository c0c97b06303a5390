import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

import defecteval as de
from defecteval import files
from defecteval.experiment import jobs, predicting
from defecteval.experiment.fingerprint import fingerprint
from defecteval.learners import C45Classifier

FIVE = ["Amasaki15", "Watanabe08", "CamargoCruz09", "Nam15", "Ma12"]


@pytest.fixture
def splits(small):
    return de.splits.time_aware(small, bucket="1Y")


@pytest.fixture
def jobs_run(monkeypatch):
    calls, work = [], predicting.work
    monkeypatch.setattr(
        predicting, "work", lambda task, *releases: calls.append(task.name) or work(task, *releases)
    )
    return calls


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


def test_the_cache_answers_only_the_same_question(splits, small, jobs_run):
    def computes(splits=splits, learner=None, **options):
        jobs_run.clear()
        de.evaluate(splits, {"tree": learner or C45Classifier()}, **options)
        return bool(jobs_run)

    other_data = de.splits.time_aware(small.map(lambda r: r.take(np.arange(len(r)), X=r.X + 1)), bucket="1Y")
    assert [computes(), computes()] == [True, False]
    assert not computes(threshold=0.4) and not computes(measures=["pf", "popt"])
    assert all(
        [
            computes(learner=C45Classifier(0.1)),
            computes(seed=1),
            computes(
                de.splits.time_aware(small.map(lambda r: replace(r, project=f"{r.project}!")), bucket="1Y")
            ),
            computes(other_data),
        ]
    )


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content[: len(content) // 2],
        lambda content: b"",
        lambda content: content[:-9] + b"x" + content[-8:],
    ],
)
def test_a_damaged_cache_file_is_recomputed(splits, damage, jobs_run):
    first = de.evaluate(splits, {"tree": C45Classifier()})
    for path in (files.cache_folder() / "work").iterdir():
        path.write_bytes(damage(path.read_bytes()))
    jobs_run.clear()
    pd.testing.assert_frame_equal(first, de.evaluate(splits, {"tree": C45Classifier()}))
    assert jobs_run


def test_a_cache_that_cannot_be_written_only_costs_time(splits, tmp_path, monkeypatch, capsys):
    expected = de.evaluate(splits, {"tree": C45Classifier()}, cache=False)
    (tmp_path / "file").touch()
    monkeypatch.setenv("DEFECTEVAL_CACHE", str(tmp_path / "file" / "cache"))
    pd.testing.assert_frame_equal(expected, de.evaluate(splits, {"tree": C45Classifier()}))
    assert capsys.readouterr().err.count("without the cache") == 1


def test_a_technique_edited_in_a_notebook_is_never_served_from_the_cache(splits, monkeypatch):
    def run(column):
        source = f"class Mine(Treatment):\n def prepare(self, train): return train.keep_metrics([{column}])"
        exec(source, scope := {"Treatment": de.treatments.Treatment, "__name__": "__main__"})
        monkeypatch.setattr(sys.modules["__main__"], "Mine", scope["Mine"], raising=False)
        return de.evaluate(splits, {"mine": de.Technique(scope["Mine"](), C45Classifier())})

    assert not run(0).equals(run(5))
    assert fingerprint(lambda x: x, "metrics").key is None


def test_skipped_evaluations_are_listed_with_their_reason(splits):
    class Picky(de.treatments.Treatment):
        def prepare(self, train):
            if len(train.releases) == 1:
                raise de.CannotApply("one release is too few")
            return train

    results = de.evaluate(splits, {"picky": de.Technique(Picky(), GaussianNB()), "plain": GaussianNB()})
    counts, skipped = results.technique.value_counts(), de.skipped(results)
    assert (skipped.reason == "one release is too few").sum() == counts.plain - counts.picky > 0
    assert "its project is in the training set" in set(skipped.reason)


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


def test_weights_are_never_dropped_silently(splits):
    with pytest.raises(de.DefectevalError, match="KNeighborsClassifier.fit takes no sample_weight"):
        de.evaluate(splits, {"knn": de.Technique(de.treatments.Ma12(), KNeighborsClassifier())})


@pytest.mark.parametrize("step", ["prepare", "adapt"])
def test_a_treatment_may_keep_metrics_by_name_and_must_return_its_data(step, splits):
    def run(method):
        return de.evaluate(
            splits,
            {"t": de.Technique(type("Mine", (de.treatments.Treatment,), {step: method})(), C45Classifier())},
        )

    def keep(self, train, *test):
        return (train.keep_metrics(["loc", "cbo"]), *test) if test else train.keep_metrics(["loc", "cbo"])

    pd.testing.assert_frame_equal(
        run(keep), de.evaluate(splits, {"t": de.Technique(None, C45Classifier(), ["loc", "cbo"])})
    )
    with pytest.raises(de.DefectevalError, match=f"Mine.{step} must return"):
        run(lambda *_: None)


def test_a_treatment_cannot_change_shared_data(splits):
    class InPlace(de.treatments.Treatment):
        def adapt(self, train, test):
            test *= 2
            return train, test

    with pytest.raises(de.DefectevalError, match="read-only"):
        de.evaluate(splits, {"bad": de.Technique(InPlace(), C45Classifier())})


def test_a_classifier_without_probabilities_flags_what_it_predicts(small):
    split, svm = (
        de.splits.herbold_method(small)[0],
        make_pipeline(StandardScaler(), LinearSVC(random_state=0)),
    )
    train, row = (
        de.data.Training.of(split.train),
        de.evaluate(de.splits.Splits([split]), {"svm": svm}).iloc[0],
    )
    assert row.tp + row.fp == svm.fit(train.X, train.y).predict(split.test[0].X).sum() > 0
