import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.power import TTestPower

import defecteval as de


def comparison(gaps):
    found = de.stats.estimate(gaps, np.arange(len(gaps)))
    return de.stats.judged(pd.DataFrame([{"measure": "auc", "difference": found.mean, **found._asdict()}]))


def share_found(gain, sd, n, level=0.05):
    draws = np.random.default_rng(1).normal(gain, sd, (4000, n))
    return (stats.ttest_1samp(draws, 0, axis=1).pvalue < level).mean()


@pytest.mark.parametrize("n", [3, 9, 32])
def test_the_detectable_difference_is_found_in_four_cases_of_five(n):
    gaps = np.random.default_rng(n).normal(0, 0.05, n)
    alone = comparison(gaps)
    assert share_found(alone.detectable[0], gaps.std(ddof=1), n) == pytest.approx(0.8, abs=0.025)
    among_ten = de.stats.judged(pd.concat([alone.drop(columns="p_adjusted")] * 10, ignore_index=True))
    assert share_found(among_ten.detectable[0], gaps.std(ddof=1), n, 0.005) == pytest.approx(0.8, abs=0.025)


@pytest.mark.parametrize("gain", [0.01, 0.02, 0.05])
def test_the_projects_needed_are_statsmodels_and_are_enough(gain):
    gaps = np.random.default_rng(0).normal(0, 0.05, 9)
    needed, sd = de.stats.projects_needed(comparison(gaps), gain).item(), gaps.std(ddof=1)
    assert needed == np.ceil(TTestPower().solve_power(gain / sd, alpha=0.05, power=0.8))
    assert 0.775 < share_found(gain, sd, needed) < 0.87
