import numpy as np
import pytest
from helpers import tied_scores

import defecteval as de


def test_roc_markers_sit_at_their_thresholds(saved):
    y, score, _ = tied_scores(5)
    points = [
        tuple(line.get_xydata()[0])
        for line in de.plots.roc(y, score, highlight=False).lines
        if len(line.get_xdata()) == 1
    ]
    thresholds = np.arange(1, 10) / 10
    assert points == [((score[~y] > t).mean(), (score[y] > t).mean()) for t in thresholds] + [
        (1 - t, 1 - t) for t in thresholds
    ]


def test_head_to_head_bars_cover_the_thresholds_at_which_each_model_wins(saved):
    # From 0.7 to 0.9, B finds a defect without a false alarm and A finds none. From 0.2 to 0.3, A is perfect.
    y, scores = [1, 1, 0, 0], {"A": [0.4, 0.3, 0.2, 0.1], "B": [0.9, 0.6, 0.7, 0.1]}
    bars = {
        each.get_label(): [tuple(path.get_extents().intervalx.round(9)) for path in each.get_paths()]
        for each in de.plots.rates(y, scores, head_to_head=True).collections
    }
    assert bars == {"A wins": [(0.2, 0.3)], "B wins": [(0.7, 0.9)]}
    with pytest.raises(de.InputError, match="two models, got 1"):
        de.plots.rates(y, scores["A"], head_to_head=True)
