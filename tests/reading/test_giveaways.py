import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import refusal

import defecteval as de

LEAKS = {
    "noisy": lambda t, rng: {"x": (t.bug > 0) ^ (rng.random(len(t)) < 0.04)},
    "coded": lambda t, rng: {"x": np.where(t.bug > 0, 2, 7)},
    "empty when clean": lambda t, rng: {"x": np.where(t.bug > 0, rng.random(len(t)), np.nan)},
    "-1 when clean": lambda t, rng: {"x": np.where(t.bug > 0, rng.integers(0, 90, len(t)), -1)},
    "0 when defective": lambda t, rng: {"x": np.where(t.bug > 0, 0, rng.random(len(t)))},
    "jittered": lambda t, rng: {"x": (t.bug > 0) + rng.normal(0, 0.1, len(t))},
    "by severity": lambda t, rng: dict(zip("abc", rng.multinomial(t.bug, [0.4, 0.3, 0.3]).T, strict=True)),
    "one part alone": lambda t, rng: {"majorbugs": rng.binomial(t.bug, 0.4)},
    "a difference": lambda t, rng: {"a": (other := rng.poisson(3, len(t))), "b": other + t.bug},
}


@pytest.mark.parametrize("kind", LEAKS)
def test_whatever_gives_the_label_away_is_named(kind, table):
    columns = LEAKS[kind](table, np.random.default_rng(1))
    assert f"--ignore {','.join(columns)} " in refusal(de.read_release, table.assign(**columns))


@pytest.mark.parametrize(("rows", "columns"), [(6, 5), (12, 40), (40, 2000), (300, 1000)])
def test_chance_agreement_is_no_giveaway(rows, columns):
    from defecteval.reading.giveaways import giveaways

    for seed in range(20):
        rng = np.random.default_rng(seed)
        X = rng.poisson(rng.choice([0.01, 0.1, 1], columns), (rows, columns)).astype(float)
        assert not giveaways(X, 1.0 * (rng.random(rows) < 0.35), np.zeros(columns, bool))


@pytest.mark.parametrize("name", ["jureczko", "nasa", "jira"])
def test_no_public_column_is_taken_for_a_giveaway(name, public):
    from defecteval.reading.giveaways import giveaways

    for release in public(name):
        assert not giveaways(release.X, release.defects, np.zeros(len(release.metrics), bool)), release.name


def test_no_commit_file_has_its_days_to_the_fix_as_a_metric():
    paths = sorted(Path(os.environ.get("DEFECTEVAL_DATA", "absent"), "commits").glob("*.csv"))
    if not paths:
        pytest.skip("the commits are not on this machine")
    for path in paths:
        renamed = pd.read_csv(path).rename(columns={"days_to_first_fix": "x"})
        assert "--ignore x " in refusal(de.read_release, renamed)
