"""One suite of checks that every named technique passes, and the published benchmark."""

import gc
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, last_tested, run
from sklearn.impute import SimpleImputer
from sklearn.linear_model import PoissonRegressor
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline

import defecteval as de
from defecteval.data import Training
from defecteval.data.rows import Rows
from defecteval.learners import LogLogistic
from defecteval.splits import time_aware
from defecteval.techniques.named import LEARNERS, NAMED
from defecteval.treatments import Amasaki15, CamargoCruz09


@pytest.mark.parametrize("name", ["Logistic", "NaiveBayes", "Forest", "Boosting", "C45"])
def test_named_learners_fill_missing_values_from_the_training_rows_only(name, commits):
    rng = np.random.default_rng(0)
    holed = commits.map(lambda r: replace(r, X=np.where(rng.random(r.X.shape) < 0.1, np.nan, r.X)))
    split = time_aware(holed)[0]
    fewer = replace(split, test=(split.test[0].take(np.arange(20)),))
    whole, part = (
        de.predict(de.splits.Splits([each]), {name: de.technique(name)}).scores().score
        for each in (split, fewer)
    )
    assert whole[:20].to_numpy() == pytest.approx(part.to_numpy())
    if name == "Logistic":
        theirs = make_pipeline(SimpleImputer(strategy="median"), de.learners.LogLogistic())
        assert whole.to_numpy() == pytest.approx(
            de.predict(de.splits.Splits([split]), {"t": theirs}).scores().score
        )


def test_boosting_does_not_depend_on_row_order_where_it_stops_early():
    *train, test = de.simulate(n_projects=2, n_releases=3, n_modules=4000).releases
    rows, boosting = Training.of(train), de.technique("Boosting").set_params(learner__random_state=0)
    assert len(rows) > 10_000
    first, second = (
        run(boosting, each, Rows.of([test]))[0] for each in (rows, rows.take(slice(None, None, -1)))
    )
    assert (first == second).all()


@pytest.mark.parametrize(
    ("name", "auc", "mcc"),
    [("Turhan09+Logistic", 0.705, 0.219), ("Herbold13", 0.669, 0.202), ("Uchigaki12", 0.737, 0.146)],
)
def test_means_on_the_benchmarks_releases(name, auc, mcc, benchmark):
    means = de.stats.means(de.evaluate(benchmark[0], {name: de.technique(name)}, measures=["auc", "mcc"]))
    assert means.loc[name].tolist() == pytest.approx([auc, mcc], abs=0.01)


@pytest.mark.parametrize(
    "treatment",
    [
        de.treatments.Amasaki15(filters=False),
        de.treatments.Watanabe08("each training release"),
        de.treatments.Ma12(0.5),
    ],
)
def test_the_kits_variants_explain_where_we_differ_from_the_benchmark(treatment, benchmark):
    splits, published = benchmark
    learners = {"DT": "C45", "LR": "Logistic", "NB": "NaiveBayes"}
    techniques = {short: de.Technique(treatment, LEARNERS[name]()) for short, name in learners.items()}
    theirs = (
        published[published.approach == type(treatment).__name__].groupby("learner")[["auc", "mcc"]].mean()
    )
    ours = de.stats.means(de.evaluate(splits, techniques, measures=["auc", "mcc"]))
    assert ours.values == pytest.approx(theirs.loc[ours.index].values, abs=0.003)


def documented_vote():
    page = (ROOT / "docs" / "own-technique.md").read_text("utf-8")
    exec(re.search(r"class ReleaseVote.*?\n\n\n", page, re.S)[0], scope := {"de": de, "np": np})
    return scope["ReleaseVote"]()


EVERY = {
    **NAMED,
    "LinesAdded": lambda: de.learners.LinesAdded("amc"),
    "SizeChurn": lambda: de.learners.SizeChurn("cbo"),
    "vote": documented_vote,
    "treated vote": lambda: de.Technique(CamargoCruz09(), documented_vote()),
    "regressor": lambda: de.Technique(Amasaki15(filters=False), PoissonRegressor(solver="newton-cholesky")),
    "search": lambda: GridSearchCV(LogLogistic(), {"C": [0.01, 1]}, cv=GroupKFold(2)),
    "weighted forest": lambda: de.technique("Ma12+Forest"),
    "swapped learner": lambda: de.technique("Ma12", learner=GaussianNB()),
}


def scores(corpus, name, **options):
    table = de.predict(
        last_tested(corpus), {name: EVERY[name]()}, cache=False, on_training=False, **options
    ).scores()
    assert table.test_release.nunique() == 2
    return table.set_index(["test_release", "module"]).score.sort_index()


@pytest.mark.parametrize("name", EVERY)
class TestEveryTechnique:
    def test_no_test_label_changes_a_score(self, name, corpus):
        flipped = corpus.map(
            lambda r: replace(r, defects=1.0 - r.y) if r.project == corpus.projects[-1] else r
        )
        assert scores(corpus, name).equals(scores(flipped, name))

    def test_the_same_seed_gives_the_same_scores_on_any_number_of_workers(self, name, corpus):
        assert scores(corpus, name, seed=3, n_jobs=1).equals(scores(corpus, name, seed=3, n_jobs=2))

    def test_row_order_does_not_matter(self, name, corpus):
        named = corpus.map(lambda r: replace(r, modules=np.arange(len(r)).astype(str)))
        shuffled = named.map(lambda r: r.take(np.random.default_rng(0).permutation(len(r))))
        assert np.allclose(scores(named, name), scores(shuffled, name), atol=1e-6)

    def test_missing_values_are_coped_with(self, name, corpus):
        if name not in (
            "regressor",
            "search",
            "swapped learner",
            "SizeChurn",
        ):  # the user's own; and see its tests
            # One gap per metric, and a metric without any value.
            holed = corpus.map(
                lambda r: replace(r, X=np.where(np.eye(*r.X.shape) + np.eye(1, r.X.shape[1], 1), np.nan, r.X))
            )
            assert len(scores(holed, name)) == len(scores(corpus, name))

    def test_one_test_release_does_not_affect_another(self, name, corpus):
        (split,) = last_tested(corpus)
        alone = de.splits.Splits([replace(split, test=split.test[1:])])
        found = de.predict(alone, {name: EVERY[name]()}, cache=False).scores().set_index("module").score
        assert found.sort_index().equals(scores(corpus, name)[split.test[1].name])

    def test_the_unit_of_size_does_not_matter(self, name, corpus):
        in_thousands = corpus.map(lambda r: replace(r, size=r.size / 1000))
        measures = ["popt", "ce_20", "recall_at_20", "ifa", "mcc"]
        lines, thousands = (
            de.evaluate(last_tested(each), {name: EVERY[name]()}, measures=measures)[measures]
            for each in (corpus, in_thousands)
        )
        pd.testing.assert_frame_equal(lines, thousands, rtol=1e-9)

    def test_an_audit_of_its_scores_gives_the_means_of_its_results(self, name, corpus):
        measures = ["auc", "mcc", "f1", "popt", "ifa"]
        results, kept = de.evaluate(
            last_tested(corpus), {name: EVERY[name]()}, measures=measures, keep_scores=True
        )
        assert de.audit(kept).summary[measures].to_numpy() == pytest.approx(
            de.stats.means(results).to_numpy()
        )


def test_a_technique_gets_sizes_projects_releases_and_dates_but_no_path_to_a_test_label(corpus):
    seen = {}

    class Spy(de.BaseTechnique):
        def fit(self, train):
            seen["train"] = train

        def predict(self, test):
            seen["test"] = test
            return np.zeros(len(test))

    (split,) = last_tested(corpus)
    de.evaluate(last_tested(corpus), {"spy": Spy()})
    for rows, releases in ((seen["train"], split.train), (seen["test"], split.test[-1:])):
        each = [release for release in releases for _ in range(len(release))]
        assert rows.project.tolist() == [r.project for r in each]
        assert [rows.releases[n] for n in rows.release] == [r.name for r in each]
        assert list(rows.date) == [r.date for r in each]
        assert rows.size.tolist() == [size for r in releases for size in r.size]
    assert seen["train"].defects.sum() == sum(r.defects.sum() for r in split.train)
    assert set(vars(seen["test"])) == {
        "X",
        "metrics",
        "releases",
        "projects",
        "release",
        "size",
        "date",
        "module",
    }
    assert not any(isinstance(each, de.Release) for each in gc.get_referents(*vars(seen["test"]).values()))


def test_the_learner_of_a_named_technique_can_be_replaced():
    swapped = de.technique("ma12", learner="logistic")
    assert (type(swapped.steps[0]).__name__, type(swapped.learner.learner)) == (
        "Ma12",
        de.learners.LogisticClassifier,
    )
    assert repr(de.technique("ma12 + logistic")) == repr(swapped)
    with pytest.raises(de.InputError, match="no learner"):
        de.technique("ONE", learner=GaussianNB())
