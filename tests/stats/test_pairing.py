"""Results can be filtered and joined, and a comparison pairs only equal work."""

import numpy as np
import pandas as pd
import pytest
from helpers import named

import defecteval as de
from defecteval import stats


@pytest.fixture(scope="module")
def corpus():
    return de.simulate(n_projects=6, n_releases=3, n_modules=80)


def evaluated(splits, *names, **options):
    return de.evaluate(splits, named(names), measures=["auc", "popt"], cache=False, **options)


@pytest.mark.parametrize("window", [3, 7])
def test_filtered_results_are_those_of_the_filtered_design(window, corpus):
    every = evaluated(de.splits.time_aware(corpus, "CC", bucket="1Y"), "Logistic", "ManualDown")
    alone = evaluated(
        de.splits.time_aware(corpus, "CC", bucket="1Y", windows=[window]), "Logistic", "ManualDown"
    )
    filtered = every[every.window == window]
    pd.testing.assert_frame_equal(filtered.reset_index(drop=True), alone)
    assert len(stats.side_by_side(filtered, "auc")) == filtered.test_release.nunique()
    pd.testing.assert_frame_equal(stats.stability(filtered), stats.stability(alone))


def test_no_release_of_jureczko_is_lost_in_a_late_window(public):
    results = evaluated(de.splits.time_aware(public("jureczko")), "ManualDown")
    for window in (9, 19):
        own = results[results.window == window]
        assert len(stats.side_by_side(own, "auc")) == own.test_release.nunique() > 0


def test_repeats_are_those_of_the_splits_in_any_order_of_the_rows(corpus):
    splits = de.splits.time_aware(corpus, bucket="1Y")
    results = evaluated(splits, "ManualDown").sample(frac=1, random_state=0)
    expected = [split.labels["repeated"] for split in splits for _ in split.test]
    assert stats.repeated(results).sort_index().tolist() == expected and 0 < sum(expected) < len(expected)


def test_other_training_sets_under_the_same_labels_are_refused(corpus):
    fewer = corpus.select(lambda release: release is not corpus.releases[-1])
    whole, part = (evaluated(de.splits.herbold_method(each), "Logistic") for each in (corpus, fewer))
    joined = pd.concat([whole, part.assign(technique="Again")])
    for call in (
        stats.compare,
        stats.side_by_side,
        stats.scott_knott,
        stats.wins,
        stats.friedman,
        de.leaderboard,
    ):
        with pytest.raises(
            de.InputError, match=r"do not pair.*Logistic has training set.*training rows.*among="
        ):
            call(joined, "auc")
    kept = stats.shared(joined)
    assert (
        set(kept.test_project) == {corpus.releases[-1].project} and stats.compare(kept).difference.eq(0).all()
    )


def test_equal_work_pairs_whatever_its_labels(corpus):
    first, second = (evaluated(de.splits.next_version(corpus), name) for name in ("Logistic", "ManualDown"))
    renumbered = second.assign(split=second.split[::-1].to_numpy(), configuration="mine")
    expected = stats.compare(pd.concat([first, second]))
    pd.testing.assert_frame_equal(stats.compare(pd.concat([first, renumbered])), expected)


def test_other_test_rows_and_other_releases_are_refused(corpus):
    splits = de.splits.next_version(corpus)
    cut = [de.splits.Split(s.labels, s.train, (s.test[0].take(np.arange(50)),)) for s in splits]
    with pytest.raises(de.InputError, match="50 test rows"):
        stats.compare(pd.concat([evaluated(splits, "Logistic"), evaluated(cut, "ManualDown")]))
    with pytest.raises(de.InputError, match="no evaluation is shared.*Logistic on simulated-A-2"):
        stats.compare(pd.concat([evaluated(splits[:2], "Logistic"), evaluated(splits[2:], "ManualDown")]))


def test_a_measure_that_one_side_lacks_is_undefined(corpus):
    with pytest.warns(de.UndefinedMeasureWarning):
        results = de.evaluate(
            de.splits.next_version(corpus), named(["Logistic", "CLA"]), measures=["threshold_share"]
        )
    assert stats.compare(results).verdict.tolist() == ["undefined"]


def test_a_technique_that_ran_once_pairs_with_every_seed(corpus):
    splits = de.splits.next_version(corpus)
    by_hand = pd.concat([evaluated(splits, "Forest", seed=seed) for seed in range(3)], ignore_index=True)
    pd.testing.assert_frame_equal(evaluated(splits, "Forest", seeds=3), by_hand)
    for baseline in (once := evaluated(splits, "ManualDown")), once.drop(columns="seed"):
        results = pd.concat([by_hand, baseline])
        means = stats.means(results).auc
        assert stats.compare(results, "auc").difference[0] == pytest.approx(means.Forest - means.ManualDown)
    spread = stats.summary(results, "auc").set_index("technique")
    assert spread.seeds.tolist() == [3, 1]
    assert spread.seed_sd.Forest == pytest.approx(by_hand.groupby("seed").auc.mean().std())
    assert evaluated(splits[:1], "Forest", seeds=[7, 4]).seed.tolist() == [7, 4]
    with pytest.raises(de.InputError, match="seeds"):
        evaluated(splits, "Forest", seeds=0)


def test_designs_are_compared_technique_by_technique_on_the_same_releases(corpus):
    designs = {"own": de.splits.next_version(corpus), "others": de.splits.herbold_method(corpus)}
    results = pd.concat(evaluated(s, "Logistic", "Ma12").assign(design=name) for name, s in designs.items())
    wide = results.pivot(index=["technique", "test_release"], columns="design", values="auc").dropna()
    gaps = (wide.own - wide.others).groupby("technique").mean()
    each = stats.compare(results, "auc", among="design", by="technique")
    assert each.set_index("technique").difference.to_dict() == pytest.approx(gaps.to_dict())
    assert each.design.tolist() == ["own", "own"]
    assert stats.compare(results, "auc", among="design").difference[0] == pytest.approx(gaps.mean())
    assert stats.compare(results, "auc", among="design", technique="Ma12").difference[0] == pytest.approx(
        gaps.Ma12
    )
    assert stats.side_by_side(results, "auc", among="design").mean().to_dict() == pytest.approx(
        wide.mean().to_dict()
    )
    assert set(stats.scott_knott(results, "auc", among="design").index) == set(designs)
    with pytest.raises(de.InputError, match="no column 'plan'"):
        stats.compare(results, among="plan")
