import numpy as np
import pytest
from helpers import release, sides

import defecteval as de
from defecteval.splits import leaks


def test_herbold_method_trains_on_all_other_projects(small):
    splits = de.splits.herbold_method(small)
    found = leaks(splits)
    assert [len(split.train) for split in splits] == [9] * 12
    assert found.future.any() and not found.same_project.any()


def test_counts_of_versions_projects_and_folds():
    corpus = de.simulate(n_projects=3, n_releases=5)
    one = corpus.select(lambda r: r.project == "simulated-A")
    assert len(de.splits.next_version(one)) == 4
    assert len(de.splits.follow_up(one)) == 10
    assert len(de.splits.k_fold(one.select(lambda r: r.version == "1"))) == 90
    couples = de.stats.pair_means(
        de.evaluate(de.splits.cross_project(corpus), {"size": de.learners.ManualDown()})
    )
    assert len(couples) == 3 * 2


def test_version_order_comes_from_dates():
    dates = {"a-1.9": "2001-01-01", "a-1.10": "2002-01-01", "a-0.1": "2003-01-01", "a-0.2": "2003-01-01"}
    corpus = de.Corpus("c", [release(name, date) for name, date in dates.items()])
    assert sides(de.splits.next_version(corpus)) == ["a-1.9 a-1.10", "a-1.10 a-0.1", "a-1.10 a-0.2"]
    assert len(de.splits.follow_up(corpus)) == 5


def test_folds_are_stratified_partitions_that_ignore_other_releases(small):
    target = small.releases[3]
    folds = [split for split in de.splits.k_fold(small, repeats=2) if split.test[0] is target]
    alone = de.splits.k_fold(de.Corpus("one", [target]), repeats=2)
    assert all(np.array_equal(a.test_rows, b.test_rows) for a, b in zip(folds, alone, strict=True))
    assert sorted(np.concatenate([fold.test_rows for fold in folds[:3]])) == list(range(len(target)))
    assert np.ptp([target.y[fold.test_rows].sum() for fold in folds]) <= 1
    assert all(sorted([*fold.train_rows, *fold.test_rows]) == list(range(len(target))) for fold in folds)
    assert not np.array_equal(folds[0].test_rows, folds[3].test_rows)


def test_the_bootstrap_tests_exactly_the_rows_that_it_did_not_draw(small):
    splits = de.splits.bootstrap(small, repeats=5)
    for split in splits:
        (release,) = split.test
        assert len(split.train_rows) == len(release)
        assert set(split.test_rows) == set(range(len(release))) - set(split.train_rows)
    assert np.mean([len(s.test_rows) / len(s.train_rows) for s in splits]) == pytest.approx(
        1 / np.e, abs=0.02
    )

    first, X, y = splits[0], splits[0].test[0].X, splits[0].test[0].y
    scores = (
        de.learners.LogLogistic()
        .fit(X[first.train_rows], y[first.train_rows])
        .predict_proba(X[first.test_rows])
    )
    results, kept = de.evaluate(splits, {"Logistic": de.technique("Logistic")}, keep_scores=True)
    assert results.auc[0] == pytest.approx(de.metrics.auc(y[first.test_rows], scores[:, 1]))
    assert de.audit(kept).summary.auc.iloc[0] == pytest.approx(de.stats.means(results).auc.iloc[0])
