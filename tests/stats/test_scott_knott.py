import numpy as np
import pandas as pd
import pytest

import defecteval as de


def test_scott_knott_gives_the_groups_of_the_r_package(reference):
    published = pd.read_csv(reference / "herbold_benchmark.csv").query("approach != 'CV'")
    cases = pd.read_csv(reference / "scott_knott.csv").groupby(["learner", "measure"])
    assert len(cases) == 4
    for (learner, measure), expected in cases:
        own = published[published.learner == learner].rename(columns={"approach": "technique"})
        assert (
            de.stats.scott_knott(own, measure).to_dict() == expected.set_index("approach")["rank"].to_dict()
        )


@pytest.mark.parametrize(("measure", "ranks"), [("auc", [3, 2, 2, 1]), ("ifa", [1, 2, 2, 3])])
def test_scott_knott_and_wins_on_a_worked_example(measure, ranks):
    shifts = {"low": 0, "a": 50, "b": 51, "high": 70}
    rows = [(name, f"r{n}", f"p{n % 5}", n + shift) for name, shift in shifts.items() for n in range(40)]
    results = pd.DataFrame(rows, columns=["technique", "test_release", "test_project", measure])
    for table in (results, results[::-1]):
        assert de.stats.scott_knott(table, measure)[list(shifts)].tolist() == ranks
    counts = de.stats.wins(results, technique="a", margin=1).set_index("against")[["win", "tie", "loss"]]
    ahead, behind = ("low", "high") if measure == "auc" else ("high", "low")
    assert counts.loc[[ahead, "b", behind]].values.tolist() == (40 * np.eye(3)).tolist()
