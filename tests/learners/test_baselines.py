import pytest

import defecteval as de
from defecteval.splits import time_aware


def test_lines_added_is_the_order_of_that_metric(commits):
    splits = time_aware(commits)
    found = de.evaluate(splits, {"la": de.technique("LinesAdded")}).auc
    assert found.tolist() == pytest.approx([de.metrics.auc(s.test[0].y, s.test[0].X[:, 0]) for s in splits])
