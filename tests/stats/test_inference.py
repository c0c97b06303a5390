import numpy as np
import pytest
import scikit_posthocs
from helpers import tidy
from scipy import stats as scipy
from statsmodels.stats.multitest import multipletests

from defecteval import stats


@pytest.mark.parametrize("seed", range(8))
def test_agreement_with_scipy_and_statsmodels(seed):
    rng = np.random.default_rng(seed)
    a, b, c = rng.normal(size=(3, rng.choice([8, 70]))) + [[0], [0.4], [0.1]]
    assert stats.signed_rank(a, b) == pytest.approx(scipy.wilcoxon(a, b).pvalue)
    assert stats.rank_sum(a, b[1:]) == pytest.approx(scipy.mannwhitneyu(a, b[1:]).pvalue)
    p = rng.random(9) ** 3
    assert stats.benjamini_hochberg(p) == pytest.approx(multipletests(p, method="fdr_bh")[1])
    a, b, c = a.round(), b.round(), c.round()
    assert stats.cliffs_delta(a, b[1:]).delta == pytest.approx(
        2 * scipy.mannwhitneyu(a, b[1:]).statistic / len(a) / len(b[1:]) - 1
    )
    test = stats.friedman(tidy(a=a, b=b, c=c), "auc", per="release")
    assert test[:2] == pytest.approx(tuple(scipy.friedmanchisquare(a, b, c)))
    gaps = np.abs(np.subtract.outer(*[test.mean_ranks[["a", "b", "c"]].to_numpy()] * 2))
    assert np.array_equal(
        gaps > test.critical_difference,
        scikit_posthocs.posthoc_nemenyi_friedman(np.column_stack([a, b, c])) < 0.05,
    )


def test_identical_samples_near_ties_and_undefined_p_values():
    a = np.arange(30) / 10
    assert (
        stats.signed_rank(a, a)
        == stats.signed_rank(a + 0.1 + 0.2, a + 0.3)
        == stats.rank_sum([1, 1], [1, 1])
        == 1
    )
    assert stats.cliffs_delta([0.1 + 0.2] * 3, [0.3] * 3) == (0, 0, 0, "negligible")
    assert stats.friedman(tidy(a=a + 0.1 + 0.2, b=a + 0.3), "auc").p == 1
    assert stats.benjamini_hochberg([0.01, np.nan, 0.04]) == pytest.approx([0.02, np.nan, 0.04], nan_ok=True)
    table = stats.compare(tidy(base=a, same=a, better=a + 1, undefined=a * np.nan), against="base").set_index(
        "technique"
    )
    assert table.outcome.tolist() == ["tie", "win", "tie"]
    assert np.isnan(table.p_adjusted.undefined) and table.p_adjusted.better == pytest.approx(
        2 * table.p.better
    )


def test_cliffs_interval_follows_its_definition():
    rng = np.random.default_rng(0)
    a, b = rng.integers(2, 9, 14), rng.integers(0, 8, 11)
    signs = np.sign(np.subtract.outer(a, b))
    d, z = signs.mean(), scipy.norm.ppf(0.975)
    variance = (
        10 * signs.mean(1).var(ddof=1) + 13 * signs.mean(0).var(ddof=1) + ((signs - d) ** 2).sum() / 130
    ) / 154
    ends = [
        (d - d**3 + sign * z * np.sqrt(variance * ((1 - d * d) ** 2 + z * z * variance)))
        / (1 - d * d + z * z * variance)
        for sign in (-1, 1)
    ]
    assert stats.cliffs_delta(a, b)[:3] == pytest.approx((d, *ends))
    assert [stats.cliffs_delta([1] * n + [0] * (100 - n), [0]).size for n in (14, 15, 33, 48)] == [
        "negligible",
        "small",
        "medium",
        "large",
    ]


@pytest.mark.parametrize("ties", [0, 9, 100])
def test_equal_pairs_add_no_evidence(ties):
    for gains in ([1, 2, 3, 4, 5], [1, 1, 1, 1, 1]):
        assert stats.signed_rank(gains + [0] * ties, [0] * (5 + ties)) == 0.0625
    assert stats.rank_sum([1, 1, 1], [0, 0, 0]) == pytest.approx(0.1)


@pytest.mark.parametrize("seed", range(4))
def test_with_tied_gaps_the_p_is_that_of_all_sign_flips(seed):
    gaps = np.random.default_rng(seed).choice([-2, -1, 1, 1, 2, 3], 9)
    exact = scipy.wilcoxon(gaps, method=scipy.PermutationMethod(2**9)).pvalue
    assert stats.signed_rank(gaps, 0 * gaps) == pytest.approx(exact)
