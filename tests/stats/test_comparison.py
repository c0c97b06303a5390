"""The one average, and the one rule for "better"."""

import numpy as np
import pandas as pd
import pytest
from helpers import tidy
from scipy import stats as scipy
from statsmodels.stats.multitest import multipletests

import defecteval as de
from defecteval import stats


def test_comparisons_pair_by_evaluation_and_respect_direction():
    a = np.arange(12.0)
    results = tidy("ifa", low=a, high=a + 1).drop(index=23).sample(frac=1, random_state=0)
    table = stats.compare(results, against="high", per="release")
    assert table.iloc[0][["n", "difference", "outcome"]].tolist() == [11, -1, "win"]
    assert stats.compare(results, technique="high").iloc[0][["n", "outcome"]].tolist() == [
        6,
        "loss",
    ]
    assert stats.win_tie_loss(
        stats.compare(results.assign(half=results.split > 1), against="high", by="half", per="release")
    ).iloc[0].tolist()[3:] == [1, 1, 0]
    with pytest.raises(de.InputError, match="no 'auc'"):
        stats.compare(results, "auc")


@pytest.mark.parametrize("seed", range(5))
def test_with_equal_projects_it_is_the_paired_t_test_with_holms_correction(seed):
    rng = np.random.default_rng(seed)
    base, *others = rng.normal(size=(4, 16)) + [[0], [0.2], [1], [-2]]
    table = stats.compare(tidy(base=base, **dict(zip("abc", others, strict=True))), against="base")
    theirs = [scipy.ttest_1samp((each - base).reshape(8, 2).mean(axis=1), 0) for each in others]
    assert table.p.tolist() == pytest.approx([test.pvalue for test in theirs])
    assert table[["low", "high"]].to_numpy() == pytest.approx(
        np.array([test.confidence_interval() for test in theirs])
    )
    assert table.p_adjusted.tolist() == pytest.approx(multipletests(table.p, method="holm")[1])
    assert table.verdict.isin(["better", "worse"]).equals(table.p_adjusted < 0.05)


def test_each_verdict():
    rng = np.random.default_rng(0)
    base, noise = rng.random(14), np.repeat([1, -1, 2, -2, 1, -1, 0], 2)
    results = tidy(
        base=base,
        up=base + 0.3 + noise / 100,
        down=base - 0.3,
        same=base + noise / 1000,
        wide=base + noise / 5,
    )
    assert stats.compare(results, against="base").verdict.tolist() == [
        "better",
        "worse",
        "equivalent",
        "unclear",
    ]
    assert stats.compare(results, against="base", margin=0.001).verdict[2] == "unclear"
    assert stats.compare(results[results.split < 6], against="base").verdict[3] == "too few projects to tell"
    assert set(stats.compare(results[results.split < 1], against="base").verdict) == {
        "too few projects to tell"
    }


def test_seven_projects_and_five_models_tell_a_perfect_model_from_a_coin():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"project": np.repeat(list("abcdefg"), 60), "bug": rng.integers(0, 2, 420)})
    table = table.assign(
        perfect=0.8 * table.bug + 0.1 * rng.random(420), **{f"coin{n}": rng.random(420) for n in range(4)}
    )
    assert set(de.audit(table).comparisons.verdict) == {"worse"}


def test_a_difference_is_that_of_the_two_means_and_a_training_set_counts_once(small):
    techniques = {name: de.technique(name) for name in ("Ma12", "Nam15", "ManualDown")}
    results = de.evaluate(de.splits.time_aware(small), techniques)
    means = stats.means(results)
    for row in stats.compare(results).itertuples():
        assert row.difference == pytest.approx(
            means[row.measure][row.technique] - means[row.measure][row.against]
        )
    once = results.drop_duplicates(["technique", "training_set", "test_release"])
    assert len(once) < len(results) / 3
    assert means.auc.to_dict() == pytest.approx(
        once.groupby(["technique", "test_release"]).auc.mean().groupby("technique").mean().to_dict()
    )
