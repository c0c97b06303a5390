import numpy as np
import pandas as pd
from helpers import ROOT

import defecteval as de
from defecteval.learners import loo_logistic


def test_the_papers_first_example(r_cases):
    release = r_cases["poi-3.0"][0]
    scores = loo_logistic(release.X, release.y)
    ranges = de.metrics.better_than_random(release.y, scores)
    assert np.round([de.metrics.auc(release.y, scores), ranges[0, 0], ranges[1, 1]], 3).tolist() == [
        0.803,
        0.464,
        0.969,
    ]
    assert ranges[1, 0] - ranges[0, 1] < 1e-5


def test_the_recorded_study_is_full_size():
    card = (
        pd.read_csv(ROOT / "figures" / "scorecard.csv").query("source == 'auc-can-mislead'").set_index("item")
    )
    assert card.ours[["Section 6.1: models", "Section 6.1: pairs"]].tolist() == [9128, 558_348]
    table = card[card.index.str.startswith("Table 4")]
    assert len(table) == 14 and (table.ours.round(1) == table.published).all()
