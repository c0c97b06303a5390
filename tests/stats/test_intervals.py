import numpy as np
import pandas as pd
import pytest
from simulations import intervals

import defecteval as de
from defecteval import stats


def test_intervals_cover_the_truth_when_projects_differ():
    rng, projects = np.random.default_rng(0), np.repeat(np.arange(12), 5)
    samples = rng.normal(size=(300, 12))[:, projects] + 0.3 * rng.normal(size=(300, 60))
    by_project = [stats.project_interval(values, projects) for values in samples]
    assert 0.91 < np.mean([low < 0 < high for _, low, high in by_project]) < 0.99
    assert np.isnan(stats.project_interval([1, 2], ["only", "only"]).low)


@pytest.mark.parametrize("spread", [0, 0.4])
@pytest.mark.parametrize("n_projects", [2, 3, 6, 13])
def test_the_interval_covers_the_truth(n_projects, spread):
    # Three standard errors below 0.95. `make bench ONLY=intervals` measures it closely.
    assert intervals.coverage(n_projects, spread, studies=100) >= 0.885


@pytest.mark.parametrize("spread", [0, 0.4])
@pytest.mark.parametrize("n_projects", [2, 6])
def test_the_interval_of_a_difference_covers_the_truth(n_projects, spread):
    assert intervals.paired_coverage(n_projects, spread, studies=100) >= 0.885


def test_nearly_equal_rankings_are_equivalent():
    results = de.evaluate(
        de.splits.next_version(de.simulate()), {"a": de.technique("ManualUp")}, measures=["popt"]
    )
    twin = results.assign(technique="b", popt=results.popt + np.resize([0.001, -0.001, 0], len(results)))
    found = de.stats.compare(pd.concat([results, twin])).iloc[0]
    assert found.verdict == "equivalent" and found.high - found.low < 0.002
