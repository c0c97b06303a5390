"""Each test of the protocol can both confirm and refute, on simulated results of 32 projects."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from defecteval.entering.benchmark import LEARNERS, TRAINED, TREATMENTS
from studies import confirmation

MEASURES = ["auc", "mcc_top_20", "popt", "popt_binary", "f1", "mcc", "g"]


def simulated(effect, **factors):
    """Each measure is its release's level, plus the effect, plus noise."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(product(range(96), *factors.values()), columns=["release", *factors])
    level = rng.normal(0.6, 0.05, 96)[table.release] + effect(table)
    return table.assign(
        test_project=(table.release // 3).astype(str),
        test_release=table.release.astype(str),
        training_set=table.get("split", 0),
        **{measure: level + rng.normal(0, 0.02, len(table)) for measure in MEASURES},
    )


def over_time(holds):
    table = simulated(lambda _: 0, technique="AB", configuration=["CC"], window=[1], split=range(12))
    return table.assign(f1=table.f1 + np.sin(table.split) * (0.12 if holds else 0.02))


def designs(holds):
    gains = {"the past": 0, "any date": 0.04, "twin": 0 if holds else 0.04}
    return simulated(lambda table: table.design.map(gains), technique="AB", design=gains)


def ages(holds):
    table = simulated(
        lambda own: (own.configuration == "old") * (-0.02 if holds else -0.12),
        configuration=["old", "recent"],
    )
    return table.assign(age=np.where(table.configuration == "old", 9, 2))


def models(holds):
    table, rng = simulated(lambda _: 0.25, model=range(6)), np.random.default_rng(0)
    return table.assign(
        passes=rng.random(len(table)) < (0.02 if holds else 0.3), worth_using=rng.random(len(table)) < 0.8
    )


def leading(name, by):
    def make(holds):
        lead = by[0] if holds else by[1]
        return simulated(
            lambda table: lead * (table.technique == name), technique=[*TRAINED[-5:], "Size", "SizeChurn"]
        )

    return make


def crossed(holds):
    names = [f"{treatment}+{learner}" for treatment, learner in product(TREATMENTS, LEARNERS)]
    part = "C45" if holds else "Nam"
    return simulated(lambda table: 0.08 * table.technique.str.contains(part), technique=names)


@pytest.mark.parametrize(("holds", "verdict"), [(True, "confirmed"), (False, "refuted")])
@pytest.mark.parametrize(
    ("test", "make"),
    [
        (confirmation.instability, over_time),
        (confirmation.the_past, designs),
        (confirmation.ageing, ages),
        (confirmation.thresholds, models),
        (confirmation.over_size, leading("Forest", (0, 0.04))),
        (confirmation.churn_helps, leading("SizeChurn", (0.02, -0.02))),
        (confirmation.over_size_churn, leading("Forest", (0, 0.04))),
        (confirmation.learner_or_treatment, crossed),
    ],
)
def test_each_test_can_pass_and_fail(test, make, holds, verdict):
    assert confirmation.verdict_of(confirmation.judged(test(make(holds))).verdict) == verdict


def test_a_lead_at_the_margin_stays_open():
    claims = confirmation.over_size(leading("Forest", (0.02, 0))(True))
    assert confirmation.judged(claims).verdict.tolist() == ["open"]
