import numpy as np
import pandas as pd
from helpers import tidy

from defecteval import stats


def test_rankscores_under_both_rules_for_ties():
    results = tidy(a=[0.9], b=[0.9], c=[0.1])
    assert stats.pair_ranks(results).rankscore.tolist() == [1, 1, 0]
    assert stats.pair_ranks(results, dense=True).rankscore.tolist() == [1, 1, 0.5]
    assert stats.pair_ranks(results.rename(columns={"auc": "ifa"}))["rank"].tolist() == [2, 2, 1]


def test_reordering_the_techniques_never_changes_a_rank():
    values = dict(zip("abcd", np.random.default_rng(0).integers(0, 3, (4, 20)) / 10, strict=True))
    forward, backward = (
        stats.rankings(tidy(**dict(order))).set_index("technique").sort_index()
        for order in (values.items(), reversed(values.items()))
    )
    pd.testing.assert_frame_equal(forward, backward)


def test_pareto_front():
    goals = pd.DataFrame({"mcc": [0.3, 0.2, 0.2, 0.3, np.nan], "ifa": [5, 1, 2, 5, 3]})
    assert stats.pareto_front(goals).tolist() == [True, True, False, True, False]
