import pytest
from helpers import tidy

from defecteval import stats


def test_stability_is_of_pair_means_and_counts_a_repeat_once():
    results = tidy(a=[0.2, 0.4, 0.5, 0.5]).assign(split=[1, 1, 2, 3], repeated=[False, False, False, True])
    once, again = (stats.stability(results, repeats=repeats).iloc[0] for repeats in (False, True))
    assert (once.pairs, once["mean"], once.sd, once.stable, once.strays) == (
        2,
        pytest.approx(0.4),
        pytest.approx(0.02**0.5),
        False,
        1,
    )
    assert again.pairs == 3 and stats.stability(results, limit=0.2).stable[0]
